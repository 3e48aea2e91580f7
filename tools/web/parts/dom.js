// Building nodes. Text only ever becomes a text node or an attribute's value, so it cannot become markup.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice("on".length), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  for (const child of shown(children)) node.append(child);
  return node;
}

/** Children may be nested in lists, and those that are false, null or empty are left out. */
function shown(children) {
  return children.flat(Infinity).filter((child) => child !== false && child != null && child !== "");
}

/** `h("p.aside", {title}, "text")`: a tag with its classes, attributes if any, and children. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  const className = shown([classes, attributes.class]).join(" ") || null;
  return filled(document.createElement(tag), { ...attributes, class: className }, rest);
}

export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function fill(node, ...children) {
  node.replaceChildren();
  return filled(node, {}, children);
}

export function byId(id) {
  return document.getElementById(id);
}

export function button(label, onclick, attributes = {}) {
  return h("button.button", { type: "button", onclick, ...attributes }, label);
}

export function stamp(text, tone) {
  return h("span.stamp", { class: tone }, text);
}

export function table(headings, rows) {
  return h("table",
    h("thead", h("tr", headings.map((heading) => h("th", { scope: "col" }, heading)))),
    h("tbody", rows.map((cells) => h("tr", cells.map((cell) => h("td", cell))))),
  );
}
