// The sheets, each with the actions that this seat may take for it.

import { button, byId, h } from "../parts/dom.js";
import { sheetCard } from "../parts/sheet.js";
import { reporting } from "./dialogs.js";
import { redraw } from "./focus.js";
import { actionButton, actionTitle, openAction, openMenu } from "./forms.js";
import { actsFor, isGm, loadSheet, may, roster, state } from "./state.js";

const AT_HAND = /^(use-power|use-decoction)$/;
const NOT_A_BLOW = /^(join-combat|leave-combat|initiative|morale|reaction)$/;

function openActions(sheet) {
  const given = { character: sheet.id };
  const offer = (name) => {
    const left = sheet.actions.find(({ action }) => action === name)?.uses_left;
    return actionButton(name, { given, label: left == null ? null : `${actionTitle(name, sheet)} (${left} left)` });
  };
  const groups = sheet.groups.filter((group) => group.of === "actions");
  openMenu(sheet.name, groups.map(({ name, members }) => [name, members.filter(may).map(offer)]));
}

function buttonsFor(sheet) {
  const given = { character: sheet.id };
  const offers = sheet.actions.filter(({ action }) => may(action));
  const offered = (name) => offers.some(({ action }) => action === name);
  const owed = sheet.follow_ups.filter(may);
  const creature = sheet.kind === "creature";
  const usual = creature
    ? ["take-damage"].filter(offered)
    : offers.filter(({ action, group }) => AT_HAND.test(action) || (group === "combat" && !NOT_A_BLOW.test(action))).map(({ action }) => action);
  const buttons = [
    owed.map((name) => actionButton(name, { given, tone: "grim" })),
    creature && sheet.status !== "dead" && may("defend") && actionButton("defend", { given: { attacker: sheet.id }, label: "Strike", tone: "strong" }),
    usual.filter((name) => !owed.includes(name)).map((name) => actionButton(name, { given, tone: !creature && "strong" })),
    offers.length > 0 && button("More…", () => openActions(sheet), { "data-key": "more", "aria-label": `More actions for ${sheet.name}` }),
  ];
  return h("div.row", buttons);
}

function card(sheet, view) {
  const mine = view === state && actsFor(sheet.id);
  const tests = mine && may("test") && sheet.actions.some(({ action }) => action === "test");
  const node = sheetCard(sheet, {
    ontest: tests && ((ability) => openAction("test", { character: sheet.id, ability })),
    extra: mine && buttonsFor(sheet),
  });
  node.classList.add(sheet.kind === "creature" ? "night" : "paper");
  node.classList.toggle("acting", view.party.clock.turn === sheet.id);
  return node;
}

function graveyard(dead) {
  const graves = dead.map(({ id, name }) => button(name, reporting(() => loadSheet(id)), { "data-key": id }));
  return h("details.graves", h("summary", { "data-key": "graves" }, `The fallen (${dead.length})`), h("div.row", graves));
}

export function drawParty() {
  const view = state.past ?? state;
  const everyone = roster(view);
  const loaded = everyone.filter(({ id }) => view.sheets.has(id));
  const dead = everyone.filter(({ id }) => !view.sheets.has(id));
  const rank = ({ id, status }) => (status === "dead" ? 2 : isGm() || actsFor(id) ? 0 : 1);
  const side = (name, label, sheets) =>
    sheets.length > 0 && [h("h2.unseen", label), h(`div.${name}`, sheets.sort((a, b) => rank(a) - rank(b)).map((sheet) => card(sheet, view)))];
  redraw(byId("sheets"),
    everyone.length === 0 && h("p.nobody", "Nobody has come to die here yet."),
    side("party", "Characters", loaded.filter(({ kind }) => kind !== "creature")),
    side("foes", "Creatures", loaded.filter(({ kind }) => kind === "creature")),
    dead.length > 0 && graveyard(dead),
  );
}
