// Search: the entries that hold every word, whatever its case or accents, or one entry by its number.

import { button, byId, fill, h } from "../parts/dom.js";
import { counted } from "../parts/words.js";
import { linesOf, outlines } from "./records.js";
import { entryLink, openableLine } from "./tale.js";

const RESULTS_AT_A_TIME = 100;
const TYPING_REST = 150; // milliseconds
const haystacks = [];

function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

function haystackOf(line) {
  const marks = [...(line.undone_by ?? []), line.ruled_again_by].flatMap((mark) => [mark?.by, mark?.note]);
  const kinds = [line.correction && "correction", line.undone && "undone", line.died && "death", line.secret && "secret"];
  return folded([line.text, line.first_text, line.note, line.by, ...marks, ...kinds].filter(Boolean).join("\n"));
}

function matching(words) {
  const numbered = words.length === 1 && /^#\d+$/.test(words[0]) && Number(words[0].slice(1));
  return outlines.flatMap((_, chunk) => {
    const lines = linesOf(chunk);
    if (numbered) return lines.filter((line) => line.entry === numbered);
    const texts = (haystacks[chunk] ??= lines.map(haystackOf));
    return lines.filter((line, index) => words.every((word) => texts[index].includes(word)));
  });
}

function highlighted(text, words) {
  return text.split(/(\s+)/).map((piece) => (words.some((word) => folded(piece).includes(word)) ? h("mark", piece) : piece));
}

function search(text) {
  const words = folded(text).split(/\s+/).filter(Boolean);
  byId("found").hidden = !words.length;
  byId("whole").hidden = words.length > 0;
  const waiting = words.length ? matching(words) : [];
  const list = h("ol");
  const result = (line) => openableLine(line, highlighted(line.text, words), entryLink(line.entry, "See it in its place"));
  const showMore = () => {
    list.append(...waiting.splice(0, RESULTS_AT_A_TIME).map(result));
    more.hidden = !waiting.length;
  };
  const more = button("Show more", showMore);
  fill(byId("tally"), `${counted(waiting.length, "entry", "entries")} for “${text.trim()}”.`);
  fill(byId("results"), list, h("p", more));
  showMore();
}

export function leaveSearch() {
  search((byId("search").value = ""));
}

export function wireSearch() {
  let timer;
  byId("search").addEventListener("input", ({ target }) => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      search(target.value);
      if (target.value.trim()) byId("found").scrollIntoView();
    }, TYPING_REST);
  });
}
