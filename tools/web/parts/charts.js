// Small charts, drawn as SVG so that they print and need no inline styles.

import { svg } from "./dom.js";
import { counted, numeral } from "./words.js";

const CHART = { width: 340, height: 110, left: 28, right: 332, top: 10, base: 92 };
const MOST_NOTCHES = 40;

function chart(label, ...children) {
  const box = `0 0 ${CHART.width} ${CHART.height}`;
  const axis = svg("path", { class: "axis", d: `M${CHART.left} ${CHART.base}H${CHART.right}` });
  return svg("svg", { class: "chart", viewBox: box, role: "img", "aria-label": label }, children, axis);
}

function tick(x, y, anchor, text) {
  return svg("text", { x, y, "text-anchor": anchor }, text);
}

function heightScale(highest) {
  return (value) => CHART.base - (Math.max(value, 0) / highest) * (CHART.base - CHART.top);
}

export function hpBar({ current, max }) {
  const notch = (x, width, left) => svg("rect", { x, width, height: 1, class: left && "left" });
  const notches = max > MOST_NOTCHES
    ? [notch(0, max, false), notch(0, Math.max(current, 0), true)]
    : Array.from({ length: max }, (_, index) => notch(index, index === max - 1 ? 1 : 1 - max / 110, index < current));
  return svg("svg", { class: "hp-bar", viewBox: `0 0 ${max} 1`, preserveAspectRatio: "none", "aria-hidden": "true" }, notches);
}

/** `points` are `{entry, hp, corrected}` in order, and `end` is the entry at which the chart stops. */
export function hpChart(points, end, dead) {
  const first = points[0].entry;
  const highest = points.reduce((most, point) => Math.max(most, point.hp), 1);
  const x = (entry) => CHART.left + ((entry - first) / Math.max(end - first, 1)) * (CHART.right - CHART.left);
  const y = heightScale(highest);
  const steps = points.map((point) => `H${x(point.entry).toFixed(1)}V${y(point.hp).toFixed(1)}`).join("");
  const corrections = points.filter((point) => point.corrected);
  const label = `HP from entry ${first} to ${end}: ${points[0].hp} at first, ${highest} at most, ${points.at(-1).hp} at last`;
  return chart(label,
    svg("path", { class: "blood", d: `M${CHART.left} ${CHART.base}${steps}H${CHART.right}V${CHART.base}Z` }),
    corrections.map((point) =>
      svg("circle", { class: "corrected", cx: x(point.entry), cy: y(point.hp), r: 3 },
        svg("title", {}, `Corrected to ${point.hp} HP in #${point.entry}`))),
    dead && svg("path", { class: "grave", d: `M${CHART.right + 1} ${CHART.base}v-26m-7 9h14` }),
    tick(CHART.left - 5, CHART.top + 8, "end", highest),
    tick(CHART.left - 5, CHART.base, "end", 0),
    tick(CHART.left, CHART.height - 4, "start", `#${first}`),
    tick(CHART.right, CHART.height - 4, "end", `#${end}`),
  );
}

/** How often each face, or each run of faces, came up. The dashed line is what a fair die gives. */
export function histogram({ sides, bins }) {
  const highest = Math.max(...bins.map(({ count }) => count));
  const y = heightScale(Math.max(highest, ...bins.map(({ expected }) => expected)));
  const step = (CHART.right - CHART.left) / bins.length;
  const x = (index) => CHART.left + step * index;
  const faces = ({ low, high }) => (low === high ? low : `${low}–${high}`);
  const labelEvery = sides > bins.length ? 4 : 1;
  const bars = bins.map((bin, index) => [
    svg("rect", { class: "bar", x: x(index + 0.08), width: step * 0.84, y: y(bin.count), height: CHART.base - y(bin.count) },
      svg("title", {}, `${faces(bin)}: ${counted(bin.count, "time")}`)),
    (index + 1) % labelEvery === 0 && tick(x(index + 0.5), CHART.height - 4, "middle", bin.high),
  ]);
  const fair = bins.map(({ expected }, index) => `${index ? "L" : "M"}${x(index)} ${y(expected)}H${x(index + 1)}`);
  return chart(`Faces of the d${sides}. ${bins.map((bin) => `${faces(bin)}: ${bin.count}`).join(", ")}`,
    bars,
    svg("path", { class: "fair", d: fair.join("") }),
    tick(CHART.left - 3, y(highest) + 8, "end", numeral(highest)),
  );
}
