// Everyone who lived: their last sheet, their HP over time, and how they ended.

import { hpChart } from "../parts/charts.js";
import { button, byId, fill, h } from "../parts/dom.js";
import { sheetCard } from "../parts/sheet.js";
import { counted, numeral } from "../parts/words.js";
import { campaign, isShort, lifeSheets, outlines } from "./records.js";
import { entryLink } from "./tale.js";

const LIVES_AT_A_TIME = 24;

/** Each character's rows of one kind, from all the outlines. A row is `[id, ...rest]`. */
function byCharacter(kind) {
  const rows = new Map(lifeSheets.map(({ id }) => [id, []]));
  for (const outline of outlines) for (const [id, ...rest] of outline[kind]) rows.get(id)?.push(rest);
  return rows;
}

const [births, deaths, hitPoints] = ["births", "deaths", "hp"].map(byCharacter);

function deeds({ tests, damage_dealt: dealt, damage_taken: taken }) {
  const made = tests.crit + tests.success + tests.failure + tests.fumble;
  const passed = made > 0 && `Passed ${numeral(tests.crit + tests.success)} of ${counted(made, "test")}, with ${counted(tests.crit, "crit")} and ${counted(tests.fumble, "fumble")}. `;
  return h("p.aside", passed, `Dealt ${numeral(dealt)} damage and lost ${numeral(taken)} HP.`);
}

function lifeCard(sheet) {
  const dead = sheet.status === "dead";
  const [born] = births.get(sheet.id);
  const died = dead && deaths.get(sheet.id).at(-1);
  const points = hitPoints.get(sheet.id).map(([entry, hp, corrected]) => ({ entry, hp, corrected }));
  const when = (moment) => moment && [` on day ${moment[1]} (`, entryLink(moment[0]), ")"];
  const ending = dead ? ["Died", when(died), sheet.cause_of_death && `: ${sheet.cause_of_death}`] : sheet.retired ? "Retired" : "Lives yet";
  const roller = campaign.rollers.find(({ id }) => id === sheet.id);
  const extra = [
    points.length > 0 && hpChart(points, dead || sheet.retired ? points.at(-1).entry : campaign.head, dead),
    h("p", "Came", when(born), ". ", h("b", ending, ".")),
    roller && deeds(roller),
  ];
  return sheetCard(sheet, { extra });
}

export function drawLives() {
  const arrival = ({ id }) => births.get(id)[0]?.[0] ?? 0;
  const gone = ({ status, retired }) => Number(status === "dead" || retired);
  const waiting = [...lifeSheets].sort((a, b) => gone(a) - gone(b) || arrival(a) - arrival(b));
  const cards = h("div.cards");
  const showMore = () => {
    cards.append(...waiting.splice(0, isShort ? Infinity : LIVES_AT_A_TIME).map(lifeCard));
    fill(more, `Show more of the other ${waiting.length}`).hidden = !waiting.length;
  };
  const more = button("", showMore);
  const causes = Object.entries(campaign.causes_of_death).map(([cause, count]) => `${cause} (${count})`);
  const key = "The charts show HP as the table saw it, entry by entry. A dot is a correction.";
  fill(byId("lives"),
    h("h2.part", "Lives and deaths"),
    h("p.aside", waiting.length ? key : "Nobody has lived yet.", causes.length > 0 && ` What killed them: ${causes.join(", ")}.`),
    cards,
    h("p", more),
  );
  showMore();
}
