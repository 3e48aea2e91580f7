// What a form offers for a parameter that names something: from the party, a sheet or the packs.

import { roster, state } from "./state.js";

const ITEM_TYPES = { weapon: "weapon", scroll: "scroll", decoction: "decoction" };
const FROM_THE_PACKS = /^(gain|buy|add-character|import-characters|apply)$/;
const AIMED_AT_THE_OTHER_SIDE = /^(attack\.target|defend\.attacker|.*\.enemies)$/;

/** Where two share a name, their ids tell them apart. */
function distinct(things) {
  const shared = (name) => things.filter((thing) => thing.name === name).length > 1;
  return things.map(({ id, name }) => ({ id, name: shared(name) ? `${name} (${id})` : name }));
}

function characters(action, parameter, actor) {
  if (action === "return") return { options: distinct(Object.entries(state.party.retired).map(([id, name]) => ({ id, name }))) };
  const present = roster().filter(({ id, status }) => status !== "dead" || (parameter === "character" && state.sheets.has(id)));
  if (!AIMED_AT_THE_OTHER_SIDE.test(`${action}.${parameter}`)) {
    const mine = ({ id, kind }) => (state.me.characters?.includes(id) ?? true) && (action !== "defend" || kind !== "creature");
    return { options: distinct(parameter === "character" ? present.filter(mine) : present) };
  }
  const others = present.filter(({ id }) => id !== actor?.id);
  const foes = others.filter(({ kind }) => kind === "creature");
  const likely = foes.find(({ id }) => action === "defend" && id === state.party.clock.turn) ?? (foes.length === 1 ? foes[0] : null);
  return { options: distinct([...foes, ...others.filter((each) => !foes.includes(each))]), likely: likely?.id };
}

function carried(action, parameter, { inventory }) {
  const type = ITEM_TYPES[parameter];
  const fits = (item) => (!type || item.type === type) && (!/equip$/.test(action) || item.equipped === (action === "unequip"));
  const items = inventory.filter(fits);
  const ready = type === "weapon" ? items.filter((item) => item.equipped && !item.broken) : items;
  const unarmed = type === "weapon" ? state.names.item.filter(({ id }) => id.endsWith(".unarmed")) : [];
  return { options: distinct([...items, ...unarmed]), likely: type ? ready[0]?.id : undefined };
}

function rollNames(entry) {
  const line = state.lines.findLast((each) => (entry ? each.entry === entry : each.rolls.length && !each.undone));
  return line && { options: [...new Set(line.rolls.map(({ name }) => name))].map((name) => ({ id: name, name })) };
}

function fromSheet(action, parameter, kind, sheet) {
  const named = (ids) => ({ options: ids.map((id) => ({ id, name: id })) });
  if (kind === "item") return carried(action, parameter, sheet);
  if (kind === "follow-up") return named(sheet.follow_ups);
  if (kind === "effect") return { options: sheet.effects, open: true };
  if (parameter === "with" && sheet.opt_ins.length) return named(sheet.opt_ins);
  return null;
}

/** The `choices` function of a form for `action`, where `given` holds what is already settled. */
export function choicesFor(action, given) {
  const sheet = state.sheets.get(given.character);
  return (parameter, kind) => {
    if (kind === "character") return characters(action, parameter, sheet);
    if (parameter === "pools") return { options: state.names.pool };
    if (action === "spend" && parameter === "roll") return rollNames(given.entry);
    if (action === "spend" && parameter === "use") return { options: [{ name: "reroll" }, { name: "cancel" }], open: true };
    const own = sheet && !FROM_THE_PACKS.test(action) && fromSheet(action, parameter, kind, sheet);
    return own || (state.names[kind] && { options: state.names[kind], open: kind !== "class" && kind !== "table" });
  };
}
