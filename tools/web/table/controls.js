// What belongs to the whole table: the clock, the order of the fight, and the actions that move them.

import { button, byId, fill, h } from "../parts/dom.js";
import { counted, sinceDawn, titled } from "../parts/words.js";
import { redraw } from "./focus.js";
import { actionButton, openMenu } from "./forms.js";
import { isGm, may, roster, state, travel } from "./state.js";

const OFFERED_ELSEWHERE = /^(answer|amend|import-characters)$/;

function openTableActions() {
  const groups = new Map();
  for (const { name, group, schema } of state.actions.values()) {
    const onASheet = schema.required?.includes("character") && name !== "return";
    if (!onASheet && !OFFERED_ELSEWHERE.test(name)) groups.set(group, [...(groups.get(group) ?? []), actionButton(name)]);
  }
  openMenu("Table actions", [...groups].map(([group, buttons]) => [titled(group), buttons]));
}

function turnOrder(view) {
  const { order, clock } = view.party;
  const fighters = new Map(roster(view).map((each) => [each.id, each]));
  const place = (id) => h("li", { class: fighters.get(id).status, "aria-current": id === clock.turn && "true" }, fighters.get(id).name);
  return h("div.fight", h("h2", `Round ${clock.round}`), h("ol.order", { "aria-label": "Turn order" }, order.map(place)));
}

function tableButtons() {
  const offer = (name, options) => may(name) && actionButton(name, options);
  const hasCharacter = roster().some(({ kind, status }) => kind === "character" && status !== "dead");
  const fighting = state.party.clock.round != null;
  const buttons = fighting
    ? [offer("turn-boundary", { atOnce: true, tone: "lucky" }), offer("end-combat", { atOnce: true }), offer("add-creature")]
    : [offer("start-combat", { tone: "grim" }), offer("add-creature"), offer("new-day"), offer("advance")];
  return h("div.row",
    buttons,
    !fighting && offer("create-character", { tone: !hasCharacter && "lucky" }),
    !fighting && offer("add-character"),
    offer("roll", { label: "Roll dice" }),
    isGm() && button("Table actions…", openTableActions, { "data-key": "all" }),
  );
}

export function drawControls() {
  const view = state.past ?? state;
  const { clock, miseries, world_ended: ended, head } = view.party;
  const doom = ended ? "the world has ended" : miseries.length > 0 && counted(miseries.length, "misery", "miseries");
  fill(byId("clock"), [`Day ${clock.day}`, sinceDawn(clock.minutes), doom].filter(Boolean).join(" · "));
  redraw(byId("controls"),
    state.past && h("div.row.bygone",
      h("div", h("p.label", `The table as it stood after #${head}`), h("p", state.past.line.text)),
      button("Back to now", () => travel(null), { "data-key": "now" }),
    ),
    clock.round != null && turnOrder(view),
    !state.past && tableButtons(),
  );
}
