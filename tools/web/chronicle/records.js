// The data that the page carries, each block parsed only when it is wanted.

const MOST_CHUNKS_SHOWN_WHOLE = 4;

function blocks(kind) {
  return [...document.querySelectorAll(`script.${kind}`)];
}

function parsedBlock(block) {
  return JSON.parse(block.textContent);
}

export const [campaign] = blocks("campaign").map(parsedBlock);
export const outlines = blocks("outline").map(parsedBlock);
export const lifeSheets = blocks("life").map(parsedBlock);
export const evenings = outlines.flatMap((outline) => outline.evenings);

/** A short chronicle is laid out whole, so it prints whole. A long one shows a chunk at a time. */
export const isShort = outlines.length <= MOST_CHUNKS_SHOWN_WHOLE;

const lineBlocks = blocks("lines");
const detailBlocks = blocks("details");
const parsedLines = [];

export function linesOf(chunk) {
  return (parsedLines[chunk] ??= parsedBlock(lineBlocks[chunk]));
}

/** The chunk that holds an entry, or would. */
export function chunkOf(entry) {
  return Math.max(0, outlines.findLastIndex((outline) => outline.first <= entry));
}

export async function detailsOf(entry) {
  const chunk = chunkOf(entry);
  const packed = Uint8Array.from(atob(detailBlocks[chunk].textContent), (letter) => letter.charCodeAt(0));
  const details = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  return details[linesOf(chunk).findIndex((line) => line.entry === entry)];
}
