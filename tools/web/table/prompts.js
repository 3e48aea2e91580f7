// Paused actions: a question to answer or dice to type in, for whoever may.

import { button, byId, h } from "../parts/dom.js";
import { titled } from "../parts/words.js";
import { form, reporting, submitButton } from "./dialogs.js";
import { bookmark } from "./focus.js";
import { ownEntry, send } from "./sending.js";
import { actsFor, isGm, may, mayGive, state } from "./state.js";

const MOST_BOXES = 12;
const cards = new Map();
let offered = 0;
let restoreFocus = null;

function isMine({ pending }) {
  const rollers = pending.rolls.map((roll) => roll.character);
  const asked = pending.character ?? rollers[0];
  return may("answer") && (isGm() || (!pending.rolls.some((roll) => roll.hidden) && actsFor(asked)));
}

function question({ entry, pending }) {
  const answer = (option) => reporting(() => send({ action: "answer", entry, answers: { [pending.question]: option } }));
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
  if (!mayGive("dice")) return draw ? h("div.row", draw) : h("p.aside", "The GM types these in.");
  const rolls = pending.rolls.map((roll) => ({ ...roll, boxes: faceBoxes(roll) }));
  const rows = rolls.map(({ character, name, expression, boxes }) =>
    h("div.row", h("span.label", names[character] && `${names[character]}: `, `${name} ${expression}`), boxes));
  return form(rows, [submitButton("Enter the dice", "strong"), draw], () => {
    const faces = rolls.flatMap(({ boxes }) => boxes.flatMap((box) => box.value.match(/\d+/g) ?? []));
    return send({ action: "answer", entry, dice: faces.map(Number) });
  });
}

function card(line) {
  const { pending, names, entry } = line;
  const mine = isMine(line);
  const whom = names[pending.character] ?? "the GM";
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
  for (const [entry, node] of cards) {
    if (state.paused.some((line) => line.entry === entry)) continue;
    node.remove();
    cards.delete(entry);
  }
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
