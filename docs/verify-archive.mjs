#!/usr/bin/env node
// Checks a scvmledger archive as archive.md specifies it, with nothing but Node 18 or later.
//
//   node verify-archive.mjs FILE [ENTRY:HASH]...
//
// Prints one line of JSON. Exits with 0 if the archive is valid, 1 if it is not, and 2 for wrong usage.

import { createHash, createHmac } from "node:crypto";
import { createReadStream } from "node:fs";

const SEALING = ["start-campaign", "seal", "reveal"];

const digest = (data) => createHash("sha256").update(data).digest("hex");

function check(condition, problem) {
  if (!condition) throw new Error(problem);
}

// `place.line` follows the reading, so that a problem can say where it is.
async function* linesOf(path, place) {
  const decoder = new TextDecoder("utf-8", { fatal: true }); // it drops a byte-order mark
  let begun = "";
  place.line = 1;
  for await (const chunk of createReadStream(path)) {
    const [first, ...others] = decoder.decode(chunk, { stream: true }).split("\n");
    begun += first;
    for (const next of others) {
      if (begun.trim()) yield JSON.parse(begun);
      begun = next;
      place.line += 1;
    }
  }
  begun += decoder.decode();
  if (begun.trim()) yield JSON.parse(begun);
}

function entryOf(line) {
  const shown = JSON.parse(line.public);
  const hidden = JSON.parse(line.gm ?? "{}");
  return { ...shown, ...hidden, ruling: { ...shown.ruling, ...hidden.ruling } };
}

// Each ruling in an entry, with its action number.
function rulingsOf(entry) {
  const revised = (entry.revisions ?? []).filter((revision) => revision.ruling);
  return [[entry.entry, entry.ruling], ...revised.map((revision) => [revision.entry, revision.ruling])];
}

function hashOf(line, previous) {
  const parts = ["gm", "personal"].map((name) => {
    const [part, withheld] = [line[name], line[`${name}_digest`]];
    check(!(part && withheld), `the ${name} part is both given and withheld`);
    return withheld ?? digest(part ?? "");
  });
  return digest(previous + digest(line.public) + parts.join(""));
}

// The first pass: the lines, the packs, the chain and the seals. It gathers the revealed seeds.
async function checkChain(path, receipts, place) {
  const packs = new Set();
  const seeds = new Map(); // by seal; null until revealed
  const found = { entries: 0, hash: "0".repeat(64), withheld: 0 };
  let header, end;
  for await (const line of linesOf(path, place)) {
    check(!end, "something follows the closing line");
    if (!header) {
      header = line;
      check(line.type === "header" && line.format === "scvmledger-archive", "this is not an archive's header");
      check(line.version === 1, `this is version ${line.version}, and only version 1 is known here`);
    } else if (line.type === "pack") {
      check(line.hash === `sha256:${digest(line.content)}`, "a pack does not match its hash");
      packs.add(line.hash);
    } else if (line.type === "entry") {
      const number = ++found.entries;
      check(line.hash === hashOf(line, found.hash), `entry ${number} does not match its hash`);
      const entry = entryOf(line);
      check(line.entry === number && entry.entry === number, `entry ${number} is out of its place`);
      check(entry.format === 1, `entry ${number} is in a format that is not known here`);
      checkPacks(entry, packs);
      checkSeals(entry, seeds);
      for (const receipt of receipts.filter((each) => each.entry === number)) {
        check(line.hash.startsWith(receipt.hash), `entry ${number} does not match its receipt`);
      }
      found.hash = line.hash;
      found.withheld += line.gm_digest || line.personal_digest ? 1 : 0;
    } else {
      check(line.type === "end", "this is not a pack, an entry or the closing line");
      end = line;
    }
  }
  check(end && found.entries, "the file is cut off");
  check(end.entries === found.entries && header.entries === found.entries, "the count of entries is wrong");
  check(end.hash === found.hash, "the closing hash is not the last entry's");
  check(receipts.every((each) => each.entry <= found.entries), "the file ends before a receipt's entry");
  return { found, seeds };
}

function checkPacks(entry, packs) {
  for (const event of rulingsOf(entry).flatMap(([, ruling]) => ruling.events ?? [])) {
    if (event.type !== "PacksChanged") continue;
    check(event.packs.every((hash) => packs.has(hash)), `entry ${entry.entry} names a pack that is missing`);
  }
}

function checkSeals({ entry, action, data = {} }, seeds) {
  for (const hex of data.seeds ?? []) {
    const seed = Buffer.from(hex, "hex");
    check(seeds.has(digest(seed)), `a seed revealed in entry ${entry} matches no earlier seal`);
    seeds.set(digest(seed), seed);
  }
  check(SEALING.includes(action) === "seal" in data, `entry ${entry} has a seal it should not, or lacks one`);
  if (!("seal" in data)) return;
  check(!seeds.has(data.seal), `entry ${entry} repeats a seal`);
  seeds.set(data.seal, null);
}

// The second pass: every roll, now that the seeds are known.
async function checkDice(path, seeds, place) {
  const rolls = { proven: 0, unrevealed: 0, table: 0 };
  let previous, seed;
  for await (const line of linesOf(path, place)) {
    if (line.type !== "entry") continue;
    const entry = entryOf(line);
    for (const [action, ruling] of rulingsOf(entry)) {
      const positions = new Map();
      for (const roll of ruling.rolls ?? []) {
        const label = JSON.stringify([roll.character ?? "", roll.name, Boolean(roll.hidden)]);
        const position = positions.get(label) ?? 0;
        positions.set(label, position + roll.sides.length);
        if (roll.entry === entry.entry) rolls[checkRoll(roll, { entry, previous, action, position, seed })] += 1;
      }
    }
    previous = line.hash;
    if (entry.data?.seal) seed = seeds.get(entry.data.seal);
  }
  return rolls;
}

function checkRoll(roll, { entry, previous, action, position, seed }) {
  const which = `the ${roll.name} roll in entry ${entry.entry}`;
  const possible = (face, die) => Number.isInteger(face) && face >= 1 && face <= roll.sides[die];
  check(roll.faces.length === roll.sides.length && roll.faces.every(possible), `${which} has impossible faces`);
  if (roll.source === "table") return "table";
  if (!seed) return "unrevealed";
  roll.sides.forEach((sides, die) => {
    const values = [entry.entry, previous, action, roll.character ?? "", roll.name, sides, position + die];
    values.push(roll.hidden ? entry.salt : "", entry.request?.nonce ?? "");
    const number = BigInt(`0x${createHmac("sha256", seed).update(values.join("\n")).digest("hex")}`);
    check(roll.faces[die] === Number(number % BigInt(sides)) + 1, `${which} is not what the seed gives`);
  });
  return "proven";
}

async function main(path, ...typed) {
  const matches = typed.map((text) => /^([1-9]\d*):([0-9a-f]{16,64})$/.exec(text.toLowerCase()));
  if (!path || matches.includes(null)) {
    console.error("Usage: node verify-archive.mjs FILE [ENTRY:HASH]...  (at least 16 digits of each hash)");
    return 2;
  }
  const receipts = matches.map(([, entry, hash]) => ({ entry: Number(entry), hash }));
  const place = {};
  try {
    const { found, seeds } = await checkChain(path, receipts, place);
    console.log(JSON.stringify({ valid: true, ...found, rolls: await checkDice(path, seeds, place) }));
    return 0;
  } catch (error) {
    console.log(JSON.stringify({ valid: false, line: place.line, problem: error.message }));
    return 1;
  }
}

process.exitCode = await main(...process.argv.slice(2));
