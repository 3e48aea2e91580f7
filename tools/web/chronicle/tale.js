// The entries under their evenings, days and fights, each opening into its explanation.

import { byId, fill, h } from "../parts/dom.js";
import { explanation } from "../parts/explanation.js";
import { logLine } from "../parts/line.js";
import { calendarDate, numeral } from "../parts/words.js";
import { chunkOf, detailsOf, evenings, isShort, linesOf, outlines } from "./records.js";

let shownChunk = null;

export function entryLink(entry, label = `#${entry}`, attributes = {}) {
  return h("a", { href: `#entry-${entry}`, ...attributes }, label);
}

/** `text` stands in for the line's own, and `extra` goes under its explanation. */
export function openableLine(line, text, extra) {
  let evidenceNode = null;
  const toggle = async () => {
    const opening = head.getAttribute("aria-expanded") === "false";
    head.setAttribute("aria-expanded", opening);
    if (evidenceNode) return void (evidenceNode.hidden = !opening);
    evidenceNode = node.appendChild(h("div.opened"));
    const touched = [...(line.undone_by ?? []), line.ruled_again_by].filter(Boolean);
    const links = touched.map(({ entry }) => entryLink(entry, `Go to the correction, #${entry}`));
    fill(evidenceNode, explanation(await detailsOf(line.entry)), h("p.row", links, extra));
  };
  const node = logLine(line, toggle, text);
  const head = node.firstChild;
  head.setAttribute("aria-expanded", "false");
  return node;
}

function eveningName({ number }) {
  return number ? `Evening ${number}` : "The beginning";
}

function eveningHeading(evening, entry) {
  const date = calendarDate(`${evening.date}T12:00`);
  const said = [evening.title && eveningName(evening), date, evening.first !== entry && "continued"];
  return h("header.evening", h("p.aside", said.filter(Boolean).join(" · ")), h("h2", evening.title ?? eveningName(evening)));
}

function fightHeading({ number, combatants, first }, entry) {
  return h("header", h("h4", `Fight ${number}`), h("p.aside", first === entry ? combatants.join(" · ") : "continued"));
}

function told(lines) {
  const nodes = [];
  let chapter, list;
  for (const line of lines) {
    const next = line.chapter;
    if (next && JSON.stringify(next) !== JSON.stringify(chapter)) {
      const newEvening = next.evening.first !== chapter?.evening.first;
      list = h("ol");
      nodes.push(
        newEvening && eveningHeading(next.evening, line.entry),
        (newEvening || next.day !== chapter.day) && h("h3.day", `Day ${next.day}`),
        next.fight ? h("section.battle", fightHeading(next.fight, line.entry), list) : list,
      );
      chapter = next;
    }
    list.append(openableLine(line));
  }
  return nodes;
}

function pager(chunk) {
  const turn = (other, label) => (outlines[other] ? entryLink(outlines[other].first, label, { class: "button" }) : h("span"));
  const { first, last } = outlines[chunk];
  return h("p.pager", turn(chunk - 1, "Earlier"), h("span.label", `Entries ${numeral(first)} to ${numeral(last)}`), turn(chunk + 1, "Later"));
}

function layOut(chunk) {
  if (shownChunk !== null && (isShort || shownChunk === chunk)) return;
  shownChunk = chunk;
  fill(byId("pages"), isShort ? told(outlines.flatMap((_, each) => linesOf(each))) : [pager(chunk), told(linesOf(chunk)), pager(chunk)]);
}

function markEvening(entry) {
  const contents = byId("contents");
  const link = contents.querySelectorAll("a")[Math.max(0, evenings.findLastIndex(({ first }) => first <= entry))];
  contents.querySelector("[aria-current]")?.removeAttribute("aria-current");
  link.setAttribute("aria-current", "true");
  link.scrollIntoView({ block: "nearest", inline: "nearest" });
}

export function goToEntry(entry) {
  layOut(chunkOf(entry));
  const nodes = [...byId("pages").querySelectorAll(".line")];
  const node = nodes.find((each) => Number(each.dataset.entry) >= entry) ?? nodes.at(-1);
  document.querySelector(".sought")?.classList.remove("sought");
  node.classList.add("sought");
  markEvening(entry);
  node.scrollIntoView();
  node.firstChild.focus({ preventScroll: true });
}

export function drawTale() {
  const link = (evening) => entryLink(evening.first, [h("span.label", eveningName(evening)), evening.title && h("span", evening.title)]);
  fill(byId("contents"), h("ol", evenings.map((evening) => h("li", link(evening)))));
  layOut(0);
}
