// The live history, newest first, with each entry's explanation and the slider into the past.

import { button, byId, fill, h } from "../parts/dom.js";
import { explanation } from "../parts/explanation.js";
import { logLine } from "../parts/line.js";
import { openAmend } from "./amending.js";
import { reviewCorrection } from "./corrections.js";
import { closeDialog, openDialog, reporting } from "./dialogs.js";
import { redraw } from "./focus.js";
import { actionButton } from "./forms.js";
import { actsFor, isCorrection, isGm, loadEarlier, may, query, state, travel } from "./state.js";

const PERMANENT = /^(start-campaign|seal|reveal|disclose)$/;
const SLIDER_REST = 120; // milliseconds
const MOST_ANNOUNCED = 5;
const nodes = new WeakMap();

/** A player's own latest entry, if it rolled no die: the only one that they may undo. */
function playersUndoable() {
  const own = state.lines.findLast((line) => line.by === state.me.name && !line.undone && !isCorrection(line));
  return own && !own.rolls.length ? own : null;
}

function correctionButtons(line) {
  const { entry } = line;
  const review = (label, command, title = label) => button(label, reporting(() => reviewCorrection(`${title} #${entry}`, command)));
  const inForce = !line.undone && !PERMANENT.test(line.action);
  const ruled = inForce && !isCorrection(line) && line.status === "done";
  const spender = state.sheets.get(line.character);
  const latestRoll = state.lines.findLast((each) => each.rolls.length && !each.undone);
  const canSpend = ruled && line.rolls.length > 0 && spender && actsFor(spender.id) && (isGm() || latestRoll?.entry === entry);
  const showSheets = reporting(async () => {
    await travel(entry);
    closeDialog();
    showView("party");
  });
  return h("div.row",
    button("Sheets then", showSheets),
    inForce && may("undo") && (isGm() || playersUndoable()?.entry === entry) && review("Undo", { action: "undo", entry }),
    ruled && may("amend") && may(line.command.action) && button("Amend", () => openAmend(line)),
    canSpend && may("spend") && Object.values(spender.pools).some(({ current }) => current > 0) &&
      actionButton("spend", { given: { character: spender.id, entry }, values: { use: "reroll" }, label: "Spend luck" }),
    entry < state.head && may("rewind") && review("Rewind", { action: "rewind", to: entry }, "Rewind to"),
    may("disclose") && (line.secret || line.rolls.some((roll) => roll.hidden)) && actionButton("disclose", { given: { entry } }),
  );
}

async function openEntry(line) {
  const explained = await query(`entries/${line.entry}/explain`);
  openDialog(`Entry #${line.entry}`, h("p.lede", line.text), correctionButtons(line), explanation(explained));
}

function nodeOf(line) {
  if (!nodes.has(line)) {
    const died = line.events.some(({ type }) => type === "Died");
    nodes.set(line, logLine({ ...line, died, correction: isCorrection(line) }, reporting(() => openEntry(line))));
  }
  return nodes.get(line);
}

/** A pause that a later entry tells in full. A line that came by the stream lacks `continued_in`. */
function isAnswered(line) {
  const waits = state.paused.some(({ entry }) => entry === line.entry);
  return Boolean(line.continued_in) || (line.status === "pending" && !line.undone && !waits);
}

function drawSlider() {
  const slider = byId("slider");
  const wasAtTheEnd = slider.value === slider.max;
  slider.max = state.head;
  if (document.activeElement !== slider || (wasAtTheEnd && !state.past)) slider.value = state.past?.party.head ?? state.head;
  labelSlider();
}

function labelSlider() {
  const slider = byId("slider");
  const now = slider.value === slider.max;
  byId("moment").textContent = now ? "Now" : `#${slider.value}`;
  slider.setAttribute("aria-valuetext", now ? "now" : `entry ${slider.value}`);
}

export function drawHistory() {
  const last = state.lines.at(-1);
  redraw(byId("history-tools"),
    may("undo") && (isGm() || playersUndoable()) && actionButton("undo", { atOnce: true, given: isGm() ? {} : { entry: playersUndoable().entry } }),
    may("redo") && /^(undo|rewind|redo)$/.test(last.action) && actionButton("redo", { atOnce: true }),
  );
  redraw(byId("lines"), state.lines.map(nodeOf).reverse());
  for (const line of state.lines) {
    nodeOf(line).classList.toggle("future", line.entry > (state.past?.party.head ?? state.head));
    nodeOf(line).hidden = isAnswered(line) && !line.note;
  }
  redraw(byId("earlier"), state.lines[0].entry > 1 && button("Earlier entries", reporting(loadEarlier), { "data-key": "earlier" }));
  fill(byId("latest"), last.text);
  drawSlider();
}

/** Tell a screen reader of a new entry. */
export function announce(line) {
  const news = byId("news");
  news.append(h("p", line.pending?.prompt ?? line.text));
  if (news.childElementCount > MOST_ANNOUNCED) news.firstChild.remove();
}

/** On a narrow screen, the party and the history take turns. */
function showView(view) {
  byId("table").dataset.view = view;
  scrollTo(0, 0);
  for (const tab of byId("dock").querySelectorAll("button")) tab.setAttribute("aria-pressed", tab.dataset.view === view);
}

export function wireHistory() {
  const slider = byId("slider");
  let timer;
  slider.addEventListener("input", () => {
    labelSlider();
    clearTimeout(timer);
    timer = setTimeout(reporting(() => travel(slider.value === slider.max ? null : slider.valueAsNumber)), SLIDER_REST);
  });
  for (const tab of byId("dock").querySelectorAll("button")) tab.addEventListener("click", () => showView(tab.dataset.view));
}
