// An action's form, made from its JSON Schema: the usual parameters first, and the rest folded away.

import { button, h } from "../parts/dom.js";
import { titled } from "../parts/words.js";
import { choicesFor } from "./choices.js";
import { reviewCorrection } from "./corrections.js";
import { form, openDialog, reporting, submitButton } from "./dialogs.js";
import { field, valuesOf } from "./fields.js";
import { send } from "./sending.js";
import { mayGive, state } from "./state.js";

const OPTIONS = {
  dice: { type: "string", description: "Faces that you rolled yourself. The ledger rolls the rest." },
  note: { type: "string" },
  secret: { type: "boolean", description: "Only the GM sees the entry until it is disclosed." },
  before: { type: "integer", description: "Put it into the past, before this entry." },
  played_at: { type: "string", format: "date-time", description: "When it happened, if not now." },
};
const RARE = new Set([
  ...Object.keys(OPTIONS),
  ..."grace with modifiers unaided id ids notes favors features extra_load conditions effects counters spent".split(" "),
  ..."follow_ups links packs drop language combatants sides applier times".split(" "),
]);
const FOR_PROGRAMS = /^(.*refs|foreign)$/;
const REVIEWED = /^(undo|redo|rewind|amend)$/;
const TITLES = { "turn-boundary": "Next turn", "create-character": "Roll a character", "add-character": "Enter a character", advance: "Pass time" };

export function actionTitle(name, sheet) {
  return TITLES[name] ?? sheet?.actions.find(({ action }) => action === name)?.name ?? titled(name);
}

/** The fields of an action, but for those in `given`. `values` fills them in. */
export function actionFields(name, given, values = {}, extra = {}) {
  const { schema } = state.actions.get(name);
  // Values that name their action are a past command's, in which nothing is to be guessed.
  const context = { root: schema, choices: choicesFor(name, { ...values, ...given }), guesses: !values.action };
  const required = (parameter) => Boolean(schema.required?.includes(parameter));
  const wanted = Object.entries({ ...schema.properties, ...extra }).filter(([parameter]) => !(parameter in given || FOR_PROGRAMS.test(parameter)));
  const fields = Object.fromEntries(
    wanted.map(([parameter, each]) => [parameter, field(parameter, each, context, { required: required(parameter), value: values[parameter] })]),
  );
  const names = Object.keys(fields);
  const rank = (parameter) => (required(parameter) ? 0 : schema.properties[parameter]?.["x-names"] ? 1 : 2);
  const usual = names.filter((parameter) => required(parameter) || !RARE.has(parameter) || (parameter === "secret" && name === "add-creature"));
  const nodes = (some) => h("div.fields", some.map((parameter) => fields[parameter].node));
  const rare = names.filter((parameter) => !usual.includes(parameter));
  return {
    fields,
    usual: usual.length > 0 && nodes(usual.sort((a, b) => rank(a) - rank(b))),
    rare: rare.length > 0 && h("details", h("summary", "More options"), nodes(rare)),
  };
}

async function carryOut(command, title) {
  if (REVIEWED.test(command.action) || command.before) return reviewCorrection(title, command);
  try {
    return await send(command);
  } catch (error) {
    if (error.code !== "affects-later") throw error;
    return reviewCorrection(title, command);
  }
}

export function openAction(name, given = {}, values = {}) {
  const sheet = state.sheets.get(given.character);
  const deed = [actionTitle(name, sheet), given.ability].filter(Boolean).join(" ");
  const against = given.attacker ? ` against ${state.sheets.get(given.attacker).name}` : "";
  const title = sheet ? `${sheet.name}: ${deed}` : `${deed}${against}`;
  const options = Object.entries(OPTIONS).filter(([option]) => mayGive(option) && !REVIEWED.test(name));
  const { fields, usual, rare } = actionFields(name, given, values, Object.fromEntries(options));
  const summary = h("p.aside", state.actions.get(name).summary.replaceAll("`", ""));
  const close = openDialog(title, form([summary, usual, rare], submitButton(deed), async () => {
    await carryOut({ action: name, ...given, ...valuesOf(fields) }, title);
    close();
  }));
}

/** A button that opens the action's form, or with `atOnce` sends it as it is. */
export function actionButton(name, { given = {}, values, label, tone, atOnce = false } = {}) {
  const text = label ?? actionTitle(name, state.sheets.get(given.character));
  const onclick = atOnce ? reporting(() => carryOut({ action: name, ...given }, text)) : () => openAction(name, given, values);
  return button(text, onclick, { class: tone, "data-key": name, title: state.actions.get(name).summary });
}

/** `groups` are pairs of a heading and its buttons. */
export function openMenu(title, groups) {
  const filledGroups = groups.filter(([, buttons]) => buttons.length);
  openDialog(title, filledGroups.map(([heading, buttons]) => h("section.stack.tight", h("h3.label", heading), h("div.row", buttons))));
}
