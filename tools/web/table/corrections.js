// A correction is previewed before it is sent, with the choice of what becomes of later entries.

import { fill, h } from "../parts/dom.js";
import { changesTable, revisions } from "../parts/explanation.js";
import { titled } from "../parts/words.js";
import { form, openDialog, refusalNote, submitButton } from "./dialogs.js";
import { field } from "./fields.js";
import { preview, send } from "./sending.js";
import { isGm, mayGive } from "./state.js";

const LATER = {
  keep: "Their first rulings stand, as far as the sheets allow.",
  replay: "They are ruled again with the same dice, and undone if now impossible.",
  undo: "They are undone too.",
};

function previewOf(outcome) {
  const others = outcome.revised.filter(({ text, would }) => would || !outcome.text.includes(text));
  const unfinished = outcome.status === "pending";
  return [
    h("p.lede", outcome.text),
    unfinished && h("p.aside", "A preview never rolls, so it stops at this die."),
    outcome.changes.length > 0 ? changesTable(outcome.changes) : !unfinished && h("p.aside", "No sheet changes."),
    others.length > 0 && revisions(others),
  ];
}

export async function reviewCorrection(title, command) {
  let later = null;
  // Left to its default, a preview is refused where later entries are affected, and shows less.
  const previewed = () => preview(command, { later: later ?? "replay" });
  let seen = await previewed();
  const shown = h("div.stack.preview", { "aria-live": "polite" });
  const why = field("why", { type: "string", description: "The history keeps this, with your name." }, {}, { value: command.note });
  const choose = (choice) => {
    later = choice;
    refresh().catch((error) => fill(shown, refusalNote(error)));
  };
  const choice = h("fieldset.field.later", { hidden: true, disabled: true },
    h("legend.label", "Later entries are affected"),
    Object.entries(LATER).map(([name, meaning]) =>
      h("label.flag", h("input", { type: "radio", name: "later", required: true, onchange: () => choose(name) }), h("span", h("b", titled(name)), `: ${meaning}`))),
    h("p.aside", "The preview follows your choice, and shows a replay until you make one."),
  );
  const offerChoice = () => isGm() && Object.assign(choice, { hidden: false, disabled: false });
  const show = () => {
    fill(shown, previewOf(seen));
    if (seen.revised.some(({ would }) => would)) offerChoice();
  };
  const refresh = async () => {
    const asked = later;
    const outcome = await previewed();
    if (asked !== later) return;
    seen = outcome;
    show();
  };
  show();
  const close = openDialog(title, form([choice, shown, mayGive("note") && why.node], submitButton("Confirm"), async () => {
    try {
      await send(command, { later, note: why.read(), expect: seen.entry - 1 });
      close();
    } catch (error) {
      if (error.code === "affects-later") offerChoice();
      if (error.code === "conflict") {
        await refresh();
        error.hint = "The preview is now up to date. Confirm again if it still suits.";
      }
      throw error;
    }
  }));
}
