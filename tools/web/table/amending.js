// The form that amends an entry: its action's own fields as they were, its dice and its answers.

import { h } from "../parts/dom.js";
import { addressed, titled } from "../parts/words.js";
import { reviewCorrection } from "./corrections.js";
import { form, openDialog, submitButton } from "./dialogs.js";
import { field, valuesOf } from "./fields.js";
import { actionFields } from "./forms.js";

function labelOf(line, character, name) {
  return character && character !== line.character ? `${line.names[character] ?? character}: ${name}` : name;
}

function diceFields(line) {
  const rolls = new Map();
  for (const roll of line.rolls) {
    const key = addressed(roll.character, roll.name);
    rolls.set(key, { ...roll, faces: [...(rolls.get(key)?.faces ?? []), ...roll.faces] });
  }
  const faces = { type: "array", items: { type: "integer" } };
  return Object.fromEntries([...rolls].map(([key, roll]) =>
    [key, field(`${labelOf(line, roll.character, roll.name)} (${roll.expression})`, faces, {}, { value: roll.faces })]));
}

function answerFields(line) {
  return Object.fromEntries(line.choices.map(({ character, question, options, answer }) =>
    [addressed(character, question), field(labelOf(line, character, question), { enum: options }, {}, { required: true, value: answer })]));
}

/** Gives a function that says which of these fields have been changed since now. A blanked one is null. */
function tracked(fields) {
  const before = valuesOf(fields);
  return () => {
    const now = valuesOf(fields);
    const changed = Object.keys(fields).filter((name) => JSON.stringify(before[name]) !== JSON.stringify(now[name]));
    return Object.fromEntries(changed.map((name) => [name, now[name] ?? null]));
  };
}

export function openAmend(line) {
  const title = `Amend #${line.entry}`;
  const { fields, usual, rare } = actionFields(line.command.action, {}, line.command);
  const parts = { dice: diceFields(line), answers: answerFields(line) };
  const changedParameters = tracked(fields);
  const changedParts = Object.entries(parts).map(([name, each]) => [name, tracked(each)]);
  const sections = Object.entries(parts).map(([name, each]) =>
    Object.keys(each).length > 0 && h("fieldset.field", h("legend.label", titled(name)), h("div.fields.narrow", Object.values(each).map(({ node }) => node))));
  openDialog(title, form([h("p.lede", line.text), usual, sections, rare], submitButton("Preview"), () => {
    const others = changedParts.map(([name, changed]) => [name, changed()]).filter(([, changes]) => Object.keys(changes).length);
    const set = { ...changedParameters(), ...Object.fromEntries(others) };
    if (!Object.keys(set).length) throw new Error("Change a field first.");
    return reviewCorrection(title, { action: "amend", entry: line.entry, set });
  }));
}
