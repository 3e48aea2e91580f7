// The evidence for one entry. Any part may be missing: the chronicle carries less than the server gives.

import { h, stamp, table } from "./dom.js";
import { die } from "./line.js";
import { calendarDate, numeral, plain, sinceDawn, titled } from "./words.js";

const MOST_DICE_DRAWN = 24;
const MOST_REVISIONS = 100;
const PROOFS = {
  proven: ["lucky", (roll) => `drawn, and recomputed from the seed revealed in #${roll.revealed_in}`],
  sealed: [null, () => "drawn from a seed that is still secret"],
  orphaned: [null, () => "drawn from a seed that stayed in another ledger"],
  typed: [null, () => "rolled at the table"],
  false: ["grim", () => "not what its seed gives: the store was tampered with"],
};

function evidence(heading, items, draw) {
  return items?.length > 0 && h("section", h("h4", heading), draw(items));
}

function listOf(draw) {
  return (items) => h("ul.stack.tight", items.map((item) => h("li", draw(item))));
}

function rollRow(roll, names) {
  const [tone, source] = PROOFS[roll.proof];
  const faces = roll.faces.length > MOST_DICE_DRAWN ? roll.faces.join(" ") : roll.faces.map((face, index) => die(roll.sides[index], face));
  const about = [names[roll.character], roll.replaces && `in place of ${roll.replaces}`, roll.hidden && "hidden from players"];
  return [
    [h("b", titled(roll.name)), ` ${roll.expression}`, h("div.aside", about.filter(Boolean).join(", "))],
    h("div.row", faces, (roll.faces.length > 1 || roll.faces[0] !== roll.total) && h("b", `= ${numeral(roll.total)}`)),
    [stamp(roll.proof, tone), " ", h("span.aside", source(roll))],
  ];
}

function sumRow({ label, terms, total }) {
  const sign = (term, index) => (term.times ? "× " : term.value < 0 ? "− " : index ? "+ " : "");
  return [
    h("span.label", label),
    h("ol.sum",
      terms.map((term, index) => h("li", h("b", sign(term, index), Math.abs(term.value)), " ", h("small", term.source))),
      terms.length > 1 && h("li.total", h("b", `= ${numeral(total)}`)),
    ),
  ];
}

function choiceMade({ question, character, options, answer, given }, names) {
  const how = given ? "chosen" : "recommended, as nobody chose";
  return [names[character] && `${names[character]}, `, `${question}: `, h("b", answer), h("span.aside", ` ${how}, from ${options.join(", ")}`)];
}

function chances(odds) {
  const percent = (fraction) => {
    const [top, bottom = 1] = fraction.split("/");
    return `${Number(((100 * top) / bottom).toFixed(2))}%`;
  };
  return h("ol.sum", Object.entries(odds).map(([result, chance]) => h("li", h("b", percent(chance)), " ", h("small", `${result} ${chance}`))));
}

function revision({ entry, change, text, was, would, skipped }) {
  return [
    stamp(titled(change), change === "undone" && "grim"), ` #${entry} ${text}`,
    would && h("p.aside", was && was !== "done" && `Was: ${was}. `, `With the correction: ${would}.`),
    skipped.map((each) => h("p.aside", `Cannot apply: ${each}`)),
  ];
}

/** What a correction did to earlier entries. */
export function revisions(revised) {
  const others = revised.length - MOST_REVISIONS;
  return [listOf(revision)(revised.slice(0, MOST_REVISIONS)), others > 0 && h("p.aside", `And ${numeral(others)} more.`)];
}

export function changesTable(changes) {
  const row = ({ name, field, before, after }) => [name ?? "The table", fieldName(field), plain(before), h("b", plain(after))];
  return h("div.changes", table(["Who", "What", "Before", "After"], changes.map(row)));
}

function fieldName(path) {
  return titled(path.replace(/\.current$/, "").replace(/^(pools|conditions|clock|abilities|inventory)\./, "").replace(/@[\d.]*\d/, ""));
}

function touch({ entry, change, by, note, because }) {
  return [stamp(titled(change)), ` in #${entry}`, by && ` by ${by}`, note && `: “${note}”`, because && h("p.aside", because)];
}

function goingIn({ name, status, hp, pools, armor, effects }) {
  const luck = Object.values(pools).map((pool) => `${pool.current} ${pool.name.toLowerCase()}`);
  const said = [hp ? `${hp.current}/${hp.max} HP` : status, ...luck, armor?.die && `armor −${armor.die}`, ...effects.map((effect) => effect.name)];
  return [h("b", name), ` ${said.filter(Boolean).join(", ")}`];
}

function record({ by, via, at, played_at: playedAt, day, minutes, receipt }) {
  const who = by ? ` by ${by}${via ? `, through ${via}` : ""}` : "";
  return h("section",
    h("h4", "Receipt"),
    h("p", `Day ${day}, ${sinceDawn(minutes ?? 0)}. `, playedAt && `Played ${calendarDate(playedAt, true)}. `, `Recorded ${calendarDate(at, true)}${who}.`),
    h("code", receipt),
  );
}

export function explanation(told) {
  const names = told.names ?? {};
  const numbered = ({ entry, by, text }) => [h("b", `#${entry} `), text, by && h("span.aside", ` — ${by}`)];
  const unused = Object.entries({ ...told.unused_dice, ...told.unused_answers });
  return h("div.explanation.stack",
    evidence("Dice", told.rolls, (rolls) => table(["Roll", "Faces", "Source"], rolls.map((roll) => rollRow(roll, names)))),
    evidence("Arithmetic", told.arithmetic, (sums) => h("div.sums", sums.map(sumRow))),
    evidence("Choices", told.choices, listOf((choice) => choiceMade(choice, names))),
    evidence("Given, and not used", unused, listOf(([name, value]) => `${name}: ${plain(value)}`)),
    evidence("Going in", told.sheets, (sheets) => [listOf(goingIn)(sheets), h("p.aside", told.state.text)]),
    told.odds && h("section", h("h4", "The odds going in"), chances(told.odds)),
    told.odds_as_answered && h("section", h("h4", "The odds with these answers"), chances(told.odds_as_answered)),
    evidence("What changed", told.changes, changesTable),
    evidence("Earlier entries", told.revised, revisions),
    evidence("Corrections", told.corrections, listOf(touch)),
    evidence("Its rulings", told.rulings, listOf((ruling) => [ruling.current && [stamp("Stands"), " "], numbered(ruling)])),
    evidence("Step by step", told.parts, listOf(numbered)),
    evidence("Tried before, and undone", told.tried_before, listOf(numbered)),
    record(told),
  );
}
