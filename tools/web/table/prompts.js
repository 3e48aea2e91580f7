// Paused actions: a question to answer or dice to type in, for whoever may.

import { button, byId, h } from "../parts/dom.js";
import { addressed, titled } from "../parts/words.js";
import { form, reporting, submitButton } from "./dialogs.js";
import { bookmark } from "./focus.js";
import { ownEntry, send } from "./sending.js";
import { actsFor, isGm, may, mayGive, state } from "./state.js";

const MOST_BOXES = 12;
const cards = new Map();
let drawnFor = null;
let offered = 0;
let restoreFocus = null;

function isHidden({ rolls }) {
  return rolls.some((roll) => roll.hidden);
}

/** A player answers for their characters, and may let the ledger roll what their own action waits for. */
function isMine({ pending, by, secret }) {
  if (isGm()) return true;
  return may("answer") && !secret && (pending.character && !isHidden(pending) ? actsFor(pending.character) : by === state.me.name);
}

function question({ entry, pending }) {
  const key = addressed(pending.character, pending.question);
  const answer = (option) => reporting(() => send({ action: "answer", entry, answers: { [key]: option } }));
  const label = (option) => pending.labels[option] ?? titled(option);
  return h("div.row", pending.options.map((option, index) => button(label(option), answer(option), { class: index === 0 && "strong" })));
}

function faceBoxes({ name, expression, sides }) {
  if (sides.length > MOST_BOXES) {
    return [h("input.entry-box", { required: true, "aria-label": `${name}: the ${sides.length} faces of ${expression}` })];
  }
  const label = (size, index) => `${name} d${size}${sides.length > 1 ? `, die ${index + 1}` : ""}`;
  return sides.map((size, index) =>
    h("input.entry-box.face", { type: "number", min: 1, max: size, required: true, placeholder: `d${size}`, "aria-label": label(size, index) }));
}

function dice({ entry, pending, names }) {
  const draw = state.party.settings.dice !== "table" && button("Let the ledger roll", reporting(() => send({ action: "answer", entry })));
  if (!mayGive("dice") || (isHidden(pending) && !isGm())) return draw ? h("div.row", draw) : h("p.aside", "The GM types these in.");
  const rolls = pending.rolls.map((roll) => ({ ...roll, boxes: faceBoxes(roll) }));
  const rows = rolls.map(({ character, name, expression, boxes }) =>
    h("div.row", h("span.label", names[character] && `${names[character]}: `, `${name} ${expression}`), boxes));
  return form(rows, [submitButton("Enter the dice", "strong"), draw], () => {
    const faces = {};
    for (const { character, name, boxes } of rolls) {
      const typed = boxes.flatMap((box) => box.value.match(/\d+/g) ?? []);
      (faces[addressed(character, name)] ??= []).push(...typed.map(Number));
    }
    return send({ action: "answer", entry, dice: faces });
  });
}

function card(line) {
  const { pending, names, entry } = line;
  const mine = isMine(line);
  const whom = (!isHidden(pending) && names[pending.character]) || "the GM";
  const heading = mine ? (pending.question ? titled(pending.question) : "Roll") : `Waiting for ${whom}`;
  return h("div.prompt", { class: !mine && "waiting", role: "group", "aria-label": `${heading}, entry ${entry}` },
    h("h2", heading),
    h("div.stack.tight", h("p.lede", pending.prompt ?? line.text), mine && (pending.question ? question(line) : dice(line))),
  );
}

/** A card is made once, so that what is being typed in it survives other people's entries. */
export function drawPrompts() {
  const holder = byId("prompts");
  const hadFocus = holder.contains(document.activeElement);
  const seat = JSON.stringify(state.me);
  for (const [entry, node] of cards) {
    if (seat === drawnFor && state.paused.some((line) => line.entry === entry)) continue;
    node.remove();
    cards.delete(entry);
  }
  drawnFor = seat;
  for (const line of state.paused) if (!cards.has(line.entry)) cards.set(line.entry, holder.appendChild(card(line)));
  if (hadFocus && !holder.contains(document.activeElement)) restoreFocus?.();
  offerFocus();
}

/** Move to the prompt that this page's own command brought up. Other people's never take the focus. */
export function offerFocus() {
  const control = cards.get(ownEntry)?.querySelector("input, button");
  if (!control || offered === ownEntry || document.querySelector("dialog")) return;
  offered = ownEntry;
  if (!byId("prompts").contains(document.activeElement)) restoreFocus = bookmark();
  control.focus();
}
