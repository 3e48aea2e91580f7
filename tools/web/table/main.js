// The way in: from a link's token to a campaign, and from there to a page that follows it.

import { button, byId, fill, h } from "../parts/dom.js";
import { get, post, takeInvitation } from "./api.js";
import { drawControls } from "./controls.js";
import { closeDialog, form, refusalNote, submitButton } from "./dialogs.js";
import { field } from "./fields.js";
import { announce, drawHistory, wireHistory } from "./history.js";
import { drawParty } from "./party.js";
import { drawPrompts, offerFocus } from "./prompts.js";
import { drawSeat } from "./seat.js";
import { load, reloadSeat, state, watch } from "./state.js";
import { follow } from "./stream.js";

const SEAT_CHECK = 10_000; // milliseconds

function showGate(heading, ...content) {
  closeDialog();
  fill(byId("seat"));
  byId("table").hidden = true;
  fill(byId("gate"), h("h2", heading), content).hidden = false;
}

function oneQuestion(label, action, submit) {
  const asked = field(label, { type: "string" }, {}, { required: true });
  return form(asked.node, submitButton(action), () => submit(asked.read()));
}

function askForInvitation(error) {
  const enter = (text) => (location.hash = text.includes("#") ? text.slice(text.indexOf("#")) : new URLSearchParams({ token: text }));
  showGate("The door is barred",
    error && refusalNote(error),
    h("p", "Open the link that ", h("code", "scvm serve"), " printed, or one from your GM."),
    oneQuestion("Link or token", "Enter", enter),
  );
}

function chooseCampaign(campaigns) {
  return new Promise((resolve) => showGate("Which doom?",
    h("div.row", campaigns.map(({ id, name }) => button(name, () => resolve(id)))),
    oneQuestion("A new campaign’s name", "Begin", async (name) => resolve((await post("campaigns", { name })).id)),
  ));
}

function draw(line) {
  const { name, packs } = state.party;
  document.title = byId("title").textContent = name;
  byId("gate").hidden = true;
  byId("table").hidden = false;
  fill(byId("notices"), [...new Set(packs.flatMap((pack) => pack.notices))].map((notice) => h("p", notice)));
  for (const part of [drawSeat, drawControls, drawParty, drawHistory, drawPrompts]) part();
  if (line) announce(line);
}

async function start() {
  takeInvitation();
  if (!sessionStorage.getItem("token")) return askForInvitation();
  try {
    const me = await get("me");
    const campaign = me.campaign ?? sessionStorage.getItem("campaign") ?? (await chooseCampaign(await get("campaigns")));
    sessionStorage.setItem("campaign", campaign);
    watch(draw);
    await load(encodeURIComponent(campaign));
    // A check that fails is only late: the stream reports a lost connection or token.
    if (me.role === "player") setInterval(() => state.connection === "Live" && reloadSeat().catch(() => {}), SEAT_CHECK);
    await follow();
  } catch (error) {
    askForInvitation(error);
  }
}

addEventListener("hashchange", () => takeInvitation() && location.reload());
addEventListener("sent", () => setTimeout(offerFocus)); // once the form that sent it has closed
wireHistory();
start();
