// What the page knows of the campaign, and how each entry of the stream moves that on.

import { get } from "./api.js";

const PAGE = 60;
const LONGEST_PAGE = 1000;

export const state = {
  path: "", // of the campaign's routes
  me: null,
  actions: new Map(), // those that this token may send
  names: {},
  head: 0,
  party: null,
  sheets: new Map(),
  lines: [], // oldest first, up to `head` with no gap
  mostLines: 5 * PAGE,
  paused: [],
  past: null, // `{party, line, sheets}` at the slider's entry
  connection: "Connecting",
};

const watchers = [];

export function watch(watcher) {
  watchers.push(watcher);
}

export function change(fields, line = null) {
  Object.assign(state, fields);
  for (const watcher of watchers) watcher(line);
}

export function query(route, parameters) {
  return get(`${state.path}/${route}`, parameters);
}

export function isGm() {
  return state.me.characters === null;
}

export function actsFor(id) {
  return isGm() || state.me.characters.includes(id);
}

export function may(action) {
  return state.actions.has(action);
}

export function mayGive(option) {
  return option === "dice" ? state.me.dice : state.me.options.includes(option);
}

/** Everyone in play, each by their sheet where it is loaded. */
export function roster({ party, sheets } = state) {
  return party.characters.map((summary) => sheets.get(summary.id) ?? summary);
}

/** The long dead are left unloaded, since an old campaign has hundreds. */
async function sheetsOf(party, at) {
  const wanted = party.characters.filter(({ id, status, follow_ups }) => status !== "dead" || follow_ups.length || state.sheets.has(id));
  const sheets = await Promise.all(wanted.map(({ id }) => query(`characters/${id}/sheet`, { at })));
  return new Map(sheets.map((sheet) => [sheet.id, sheet]));
}

async function vocabulary() {
  const [actions, names] = await Promise.all([query("actions"), query("names")]);
  return { actions: new Map(actions.map((action) => [action.name, action])), names };
}

async function linesBetween(first, last) {
  const page = await query("log", { after: first - 1, before: last + 1, limit: LONGEST_PAGE });
  return page.length < LONGEST_PAGE ? page : [...page, ...(await linesBetween(first + LONGEST_PAGE, last))];
}

export async function load(campaign) {
  state.path = `campaigns/${campaign}`;
  const party = await query("party");
  const { head } = party;
  const [me, words, sheets, lines, paused] = await Promise.all([
    query("me"),
    vocabulary(),
    sheetsOf(party, head),
    linesBetween(Math.max(1, head - PAGE + 1), head),
    query("paused"),
  ]);
  change({ me, ...words, head, party, sheets, lines, paused });
}

/** The GM may hand a player another character at any time, and no entry tells of it. */
export async function reloadSeat() {
  const me = await query("me");
  if (JSON.stringify(me) !== JSON.stringify(state.me)) change({ me });
}

export async function loadEarlier() {
  const { entry: first } = state.lines[0];
  const page = await linesBetween(Math.max(1, first - PAGE), first - 1);
  if (state.lines[0].entry === first) change({ lines: [...page, ...state.lines], mostLines: state.mostLines + PAGE });
}

export async function loadSheet(id) {
  const view = state.past ?? state;
  view.sheets.set(id, await query(`characters/${id}/sheet`, { at: state.past?.party.head }));
  change({});
}

let wantedEntry = null;

/** Show the sheets as they stood after an entry, or with null as they are now. The latest wish wins. */
export async function travel(at) {
  wantedEntry = at;
  const [party, [line]] = at ? await Promise.all([query("party", { at }), linesBetween(at, at)]) : [null, []];
  const past = party && { party, line, sheets: await sheetsOf(party, at) };
  if (wantedEntry === at) change({ past });
}

export function isCorrection(line) {
  return line.revised.length > 0 || line.events.some(({ type }) => type.endsWith("Corrected")) || /^(undo|redo|rewind|amend)$/.test(line.action);
}

function differ(before, after, pick) {
  return JSON.stringify(pick(before)) !== JSON.stringify(pick(after));
}

/** Take in the next entry. Nothing changes until all that it calls for has been fetched. */
export async function advance(update) {
  const { entry, line } = update;
  const disclosure = line.action === "disclose";
  const party = disclosure ? await query("party", { at: entry }) : (update.party ?? state.party);
  const changed = (pick) => differ(state.party, party, pick);
  const next = { head: entry, party };
  // Timers and the actions on offer follow the clock and the fight, with no event on the sheet.
  const allStale = disclosure || changed(({ clock, order, packs, settings }) => [clock.day, clock.minutes, order, packs, settings]);
  next.sheets = allStale ? await sheetsOf(party, entry) : new Map([...state.sheets, ...update.sheets.map((sheet) => [sheet.id, sheet])]);
  if (changed(({ packs, settings }) => [packs, settings])) Object.assign(next, await vocabulary());
  const pausesChanged = String(update.paused) !== String(state.paused.map((each) => each.entry));
  if (pausesChanged) next.paused = update.paused.length ? await query("paused") : [];
  const linked = line.events.some(({ type }) => type === "CompanionLinked");
  if (!isGm() && (linked || update.party || isCorrection(line))) next.me = await query("me");
  const rewritten = disclosure || isCorrection(line);
  const lines = rewritten ? await linesBetween(state.lines[0].entry, entry) : [...state.lines, line];
  change({ ...next, lines: lines.slice(-state.mostLines) }, line);
}
