// A character's sheet. The table adds its controls, and the chronicle a life's story.

import { hpBar } from "./charts.js";
import { h, stamp } from "./dom.js";
import { counted, numeral, signed, titled } from "./words.js";

const MOST_PIPS = 8;
const LONG_NAME = 16;

function pips({ current, max }) {
  if (max === 0 || max > MOST_PIPS) return `${current}/${max}`;
  const dots = Array.from({ length: max }, (_, index) => h("span.pip", { class: index < current && "full" }));
  return h("span.pips", { role: "img", "aria-label": `${current} of ${max}` }, dots);
}

function facts({ pools, powers, counters, armor, dr, morale, attack, kind }) {
  const worn = [armor.die && `−${armor.die}`, armor.shield && "shield"].filter(Boolean).join(", ");
  const listed = [
    ...[...Object.values(kind === "character" ? pools : {}), ...Object.values(counters)].map((gauge) => [gauge.name, pips(gauge)]),
    powers.max > 0 && ["Powers", `${powers.current}/${powers.max}`],
    attack.length > 0 && ["Attack", attack.join(" or ")],
    ["Armor", worn || "none"],
    morale != null && ["Morale", morale],
    kind === "character" && ["Defense", `DR ${dr.defense}`],
  ];
  return h("dl.facts", listed.filter(Boolean).map(([name, value]) => h("div", h("dt", name), h("dd", value))));
}

function afflictions({ status, retired, conditions, load, effects, hp }) {
  const grim = [
    status !== "alive" && status,
    ...(conditions && status !== "dead" ? [
      conditions.hemorrhage > 0 && `Bleeding: ${counted(conditions.hemorrhage, "hour")} left`,
      conditions.down > 0 && `Down for ${counted(conditions.down, "round")}`,
      conditions.infected && "Infected",
      conditions.starving && "Starving",
    ] : []),
  ];
  const others = [
    retired && status !== "dead" && "Retired",
    load?.encumbered && "Encumbered",
    hp?.temporary > 0 && `${hp.temporary} temporary HP`,
    ...(conditions?.injuries ?? []).map(titled),
    ...effects.map(({ name, remaining, unit }) => (remaining == null ? name : `${name}: ${counted(remaining, unit.slice(0, -1))}`)),
  ];
  const stamps = [...grim.filter(Boolean).map((text) => stamp(text, "grim")), ...others.filter(Boolean).map((text) => stamp(text))];
  return stamps.length > 0 && h("p.row", stamps);
}

function abilities(sheet, ontest) {
  return h("div.abilities", Object.entries(sheet.abilities).map(([ability, value]) => {
    const face = [h("span.label", ability), h("b", signed(value))];
    if (!ontest) return h("div.ability", face);
    const label = `Test ${titled(ability)} ${signed(value)}`;
    return h("button.ability", { type: "button", "aria-label": label, "data-key": ability, onclick: () => ontest(ability) }, face);
  }));
}

function itemLine(item) {
  const about = [
    item.damage,
    item.tier != null && `tier ${item.tier}`,
    item.uses != null && counted(item.uses, "use"),
    item.hours != null && counted(item.hours, "hour"),
    ...["equipped", "lit", "broken", "summoned"].filter((state) => item[state]),
  ];
  const said = about.filter(Boolean).join(", ");
  return h("li", item.name, item.quantity !== 1 && ` ×${item.quantity}`, said && h("span.aside", ` ${said}`));
}

function belongings({ inventory, feature_details: features, notes, traits, load, silver, kind }) {
  const carries = kind === "character" || inventory.length > 0 || silver > 0;
  if (!(carries || features.length || notes || traits)) return null;
  return h("details.gear",
    h("summary", { "data-key": "gear" }, carries ? `Gear ${load.items}/${load.capacity} · ${numeral(silver)} silver` : "Notes"),
    h("ul",
      inventory.map(itemLine),
      features.map((feature) => h("li", h("b", feature.name), feature.notes && h("span.aside", ` ${feature.notes}`))),
      [traits, notes].filter(Boolean).map((text) => h("li.aside.line-note", text)),
    ),
  );
}

/** With `ontest`, the abilities are buttons. `extra` goes above the gear. */
export function sheetCard(sheet, { ontest, extra } = {}) {
  const { hp, kind } = sheet;
  const classes = [sheet.status, kind, sheet.name.length > LONG_NAME && "long-name"];
  return h("article.sheet", { class: classes, "aria-label": sheet.name, "data-id": sheet.id },
    h("header",
      h("div", h("h3", sheet.name), kind !== "creature" && h("p.aside", sheet.class_name ?? titled(kind))),
      hp && h("p.hp", h("b", numeral(hp.current)), `/${hp.max} HP`),
    ),
    hp && hpBar(hp),
    afflictions(sheet),
    kind === "character" && abilities(sheet, ontest),
    !sheet.masked && facts(sheet),
    extra,
    belongings(sheet),
  );
}
