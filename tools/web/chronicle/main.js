// The chronicle's page: its reckoning, its three parts, and links to any entry.

import { byId, fill, h } from "../parts/dom.js";
import { counted, numeral } from "../parts/words.js";
import { drawDice } from "./dice.js";
import { drawLives } from "./lives.js";
import { campaign, evenings, lifeSheets, outlines } from "./records.js";
import { leaveSearch, wireSearch } from "./search.js";
import { drawTale, goToEntry } from "./tale.js";

function drawReckoning() {
  const figures = [
    [evenings.filter(({ number }) => number > 0).length, "evening"],
    [campaign.day, "day"],
    [outlines.at(-1).fights, "fight"],
    [campaign.rolls, "roll"],
    [campaign.miseries.length, "misery", "miseries"],
    [lifeSheets.filter(({ status }) => status === "dead").length, "dead", "dead"],
  ];
  const figure = ([count, one, many = `${one}s`]) => h("div", h("dt", count === 1 ? one : many), h("dd", numeral(count)));
  fill(byId("reckoning"), figures.filter(([count]) => count > 0).map(figure));
  const audience = campaign.player ? "as the players saw them" : "with everything that only the GM saw";
  fill(byId("provenance"), `${counted(campaign.head, "entry", "entries")}, ${audience}. Receipt: `, h("code", `${campaign.head}:${campaign.hash}`));
}

function followAddress() {
  const target = location.hash.slice(1);
  leaveSearch();
  if (/^entry-\d+$/.test(target)) goToEntry(Number(target.slice("entry-".length)));
  else if (target) byId(target)?.scrollIntoView();
}

drawReckoning();
drawTale();
drawLives();
drawDice();
wireSearch();
followAddress();
addEventListener("hashchange", followAddress);
// A link to where the address already points changes no hash.
addEventListener("click", ({ target }) => target.closest("a")?.hash === location.hash && followAddress());
addEventListener("beforeprint", () => document.querySelectorAll("details.gear").forEach((gear) => (gear.open = true)));
