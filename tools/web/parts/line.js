// One entry of the log, with what corrections have made of it.

import { h, stamp } from "./dom.js";

const BOOKKEEPING = new Set(["turn-boundary", "seal", "reveal", "disclose", "start-session"]);

export function die(sides, face, result) {
  return h("span.die", { class: [`d${sides}`, result], role: "img", "aria-label": `d${sides} showing ${face}` }, face);
}

function whoAndWhy(verb, mark) {
  return h("span.aside", `${verb} in #${mark.entry}`, mark.by && ` by ${mark.by}`, mark.note ? `: “${mark.note}”` : ".");
}

/** `line` needs `entry` and `text`. Its `died`, `correction` and `answered` say what kind of entry it is. */
export function logLine(line, onopen, text = line.text) {
  const paused = line.status === "pending";
  const death = !line.undone && line.died;
  const kinds = [
    line.undone && "undone",
    line.answered && "answered",
    line.correction && "correction",
    death && "death",
    (paused || BOOKKEEPING.has(line.action)) && "minor",
  ];
  const stamps = [
    line.correction && stamp("Correction", "grim"),
    line.undone && stamp("Undone"),
    line.secret && stamp("Secret"),
    death && stamp("Death", "grim"),
  ];
  const signature = line.by && (line.correction || line.note) && `${line.by}${line.note ? ": " : ""}`;
  const body = h("span.line-body",
    h("span", stamps, h("span.line-text", text)),
    (signature || line.note) && h("span.aside.line-note", "— ", signature, line.note && `“${line.note}”`),
    line.undone_by?.map((mark) => whoAndWhy("Undone", mark)),
    line.ruled_again_by && whoAndWhy("Ruled again", line.ruled_again_by),
    line.first_text && h("span.aside", "It first read: ", line.first_text),
    line.kept && h("span.aside", "Kept as first ruled, though the past before it changed."),
  );
  return h("li.line", { class: kinds, "data-entry": line.entry },
    h("button.line-head", { type: "button", onclick: onopen },
      h("span.line-number", `#${line.entry}`),
      body,
      line.test && die(20, line.test.face, line.test.result),
    ),
  );
}
