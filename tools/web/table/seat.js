// Who sits here: their name and connection, their habits, and what they can take away.

import { button, byId, h, stamp } from "../parts/dom.js";
import { request, withQuery } from "./api.js";
import { openDialog, reporting } from "./dialogs.js";
import { field } from "./fields.js";
import { redraw } from "./focus.js";
import { openInvitations } from "./invitations.js";
import { asks, setAsks } from "./sending.js";
import { isGm, mayGive, state } from "./state.js";

function habit(what, label, description) {
  const { node } = field(label, { type: "boolean", description }, {}, { value: asks(what) });
  node.addEventListener("change", ({ target }) => setAsks(what, target.checked));
  return node;
}

async function saveChronicle() {
  const response = await request("GET", withQuery(`${state.path}/export`, { format: "html" }));
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: `${sessionStorage.getItem("campaign")}.html` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function leave() {
  sessionStorage.clear();
  location.reload();
}

function openSettings() {
  openDialog("Your seat",
    mayGive("ask") && habit("choices", "Ask about omens", "Pause at each choice. Otherwise nothing is ever spent unasked."),
    mayGive("ask") && mayGive("dice") && habit("dice", "I roll my own dice", "Pause at each roll, to type in its faces."),
    h("div.row", button("Save the chronicle", reporting(saveChronicle)), button("Leave the table", leave)),
  );
}

const connection = h("span", { role: "status" });

export function drawSeat() {
  const { name, role } = state.me;
  if (connection.textContent !== state.connection) connection.replaceChildren(stamp(state.connection, state.connection === "Live" ? "lucky" : "grim"));
  if (connection.isConnected) return;
  redraw(byId("seat"),
    connection,
    isGm() && button("Invite", reporting(openInvitations)),
    button(name.toLowerCase() === role ? `${role}’s seat` : `${name} · ${role}`, openSettings, { "aria-haspopup": "dialog", title: "Your seat" }),
  );
}
