// Keeping the keyboard's place while the page is redrawn under it.

import { byId, fill } from "../parts/dom.js";

/** A selector for the control that has taken this one's place. Redrawn controls carry a `data-key`. */
function selectorOf(node) {
  const steps = [];
  for (let at = node; at; at = at.parentElement) {
    const name = ["data-key", "data-id", "data-entry", "id"].find((each) => at.hasAttribute(each));
    if (name) steps.unshift(`[${name}="${CSS.escape(at.getAttribute(name))}"]`);
    else if (at === node) steps.unshift(node.localName);
  }
  return steps.join(" ");
}

/** Gives a function that puts the focus back where it is now, or near it. */
export function bookmark() {
  const node = document.activeElement;
  const selector = selectorOf(node);
  const region = node.closest("#history") ? "history" : "sheets";
  return () => {
    if (node === document.body) return;
    const heir = node.isConnected ? node : document.querySelector(selector);
    (heir ?? byId(region)).focus({ preventScroll: true });
  };
}

/** Like `fill`, but what was focused or unfolded stays so. */
export function redraw(container, ...children) {
  const restore = container.contains(document.activeElement) && bookmark();
  const unfolded = [...container.querySelectorAll("details[open] > summary")].map(selectorOf);
  fill(container, children);
  for (const selector of unfolded) document.querySelector(selector)?.parentElement.setAttribute("open", "");
  if (restore) restore();
}
