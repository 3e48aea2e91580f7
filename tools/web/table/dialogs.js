// Modal dialogs, forms that send once at a time, and refusals with their hints.

import { button, fill, h } from "../parts/dom.js";
import { bookmark } from "./focus.js";

let current = null;

export function closeDialog() {
  const closing = current;
  current = null;
  closing?.node.close();
  closing?.node.remove();
  closing?.restoreFocus();
}

/** One dialog shows at a time. Gives a function that closes this one, if it is still the one. */
export function openDialog(title, ...content) {
  closeDialog();
  const close = () => current?.node === node && closeDialog();
  const node = h("dialog", { "aria-labelledby": "dialog-title", onclose: close },
    h("header.night", h("h2", { id: "dialog-title" }, title), button("Close", close)),
    h("div.stack", content),
  );
  current = { node, restoreFocus: bookmark() };
  document.body.append(node);
  node.showModal();
  firstControl(node.lastChild)?.focus({ preventScroll: true });
  return close;
}

/** On a touch screen, an optional box is passed over, so that no keyboard rises to cover the form. */
function firstControl(content) {
  const passedOver = matchMedia("(pointer: coarse)").matches ? ":disabled, .entry-box:optional" : ":disabled";
  const controls = [...content.querySelectorAll("input, select, textarea, button")];
  const first = controls.find((control) => !control.matches(passedOver) && !control.closest("details"));
  return (first?.type === "radio" && controls.find((control) => control.name === first.name && control.checked)) || first;
}

export function refusalNote(error) {
  return h("div.refusal", { role: "alert" }, h("p", error.message), error.hint && h("p.hint", error.hint));
}

/** An event handler whose failure is shown in a dialog. It ignores a second tap while it is at work. */
export function reporting(work) {
  let busy = false;
  return async (event) => {
    if (busy) return;
    busy = true;
    try {
      await work(event);
    } catch (error) {
      openDialog("Refused", refusalNote(error));
    } finally {
      busy = false;
    }
  };
}

/** A form whose failure is shown just above its buttons, with what was typed left in place. */
export function form(content, buttons, submit) {
  const problem = h("div.problem");
  const onsubmit = async (event) => {
    event.preventDefault();
    if (node.hasAttribute("aria-busy")) return;
    node.setAttribute("aria-busy", "true");
    try {
      await submit();
      fill(problem);
    } catch (error) {
      fill(problem, refusalNote(error)).scrollIntoView({ block: "nearest" });
    } finally {
      node.removeAttribute("aria-busy");
    }
  };
  const node = h("form.stack", { onsubmit }, content, problem, h("div.row.form-buttons", buttons));
  return node;
}

export function submitButton(label, tone = "grim") {
  return h("button.button", { type: "submit", class: tone }, label);
}
