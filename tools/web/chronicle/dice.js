// Every die size's faces against a fair die.

import { histogram } from "../parts/charts.js";
import { byId, fill, h, stamp } from "../parts/dom.js";
import { counted } from "../parts/words.js";
import { campaign } from "./records.js";

const VERDICTS = { "too-few": ["Too few to judge"], plausible: ["Looks fair", "lucky"], suspect: ["Suspect", "grim"] };

function dieFigure(counts) {
  const { sides, source, count, mean, fair_mean: fair, fit } = counts;
  const how = source === "table" ? "typed in" : "drawn";
  return h("figure.stack.tight",
    h("div.row", h("h3", `d${sides}`), stamp(...VERDICTS[fit.verdict])),
    histogram(counts),
    h("figcaption.aside", `${counted(count, "face")} ${how}, averaging ${mean.toFixed(2)} against a fair ${fair}.`),
  );
}

export function drawDice() {
  const key = "Every face counts once, undone or not. The dashed line is what a fair die gives.";
  const commonestFirst = [...campaign.dice].sort((a, b) => b.count - a.count);
  fill(byId("dice"),
    h("h2.part", "The dice"),
    h("p.aside", commonestFirst.length ? key : "None has been rolled yet."),
    h("div.cards", commonestFirst.map(dieFigure)),
  );
}
