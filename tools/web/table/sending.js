// Sending commands with this seat's habits: its prompts, a nonce, and a key that makes a retry safe.

import { post, randomText } from "./api.js";
import { mayGive, state } from "./state.js";

const HABITS = { choices: true, dice: false };
const NEVER_PAUSED = /^(answer|undo|redo|rewind|amend|spend|reveal|disclose)$/;
let unanswered = null;

/** The entry of the last command sent from this page. */
export let ownEntry = 0;

export function asks(what) {
  return JSON.parse(localStorage.getItem(`ask-${what}`)) ?? HABITS[what];
}

export function setAsks(what, wanted) {
  localStorage.setItem(`ask-${what}`, wanted);
}

function allowed(options) {
  return Object.fromEntries(Object.entries(options).filter(([name, value]) => value != null && mayGive(name)));
}

export function preview(command, options) {
  return post(`${state.path}/commands`, { ...command, ...allowed(options), preview: true });
}

/** Those `options` that the token may not give are left out. */
export async function send(command, options = {}) {
  const ask = Object.keys(HABITS).filter((what) => asks(what) && (what !== "dice" || mayGive("dice")));
  const pauses = ask.length && !command.before && !NEVER_PAUSED.test(command.action);
  const body = { ...command, ...allowed({ ask: pauses ? ask : null, ...options }) };
  const text = JSON.stringify(body);
  const attempt = unanswered?.text === text ? unanswered : { text, key: randomText(), nonce: randomText() };
  unanswered = null;
  try {
    const sent = { ...allowed({ nonce: attempt.nonce }), ...body };
    const outcome = await post(`${state.path}/commands`, sent, { "Idempotency-Key": attempt.key });
    ownEntry = outcome.entry;
    dispatchEvent(new Event("sent"));
    return outcome;
  } catch (error) {
    if (error.code === "offline") unanswered = attempt;
    throw error;
  }
}
