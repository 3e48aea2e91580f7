// One form field for one JSON Schema property. Each gives `{node, read}`, and `read` gives undefined when blank.

import { button, h } from "../parts/dom.js";
import { titled } from "../parts/words.js";

const MOST_CHIPS = 12;
const LONG_TEXT = 2000;
let fieldsMade = 0;

/** The forms that a value may take, with references followed and null left out. */
function branchesOf(schema, root) {
  if (schema.$ref) return branchesOf(root.$defs[schema.$ref.split("/").at(-1)], root);
  const options = schema.anyOf ?? schema.oneOf;
  if (options) return options.flatMap((option) => branchesOf(option, root));
  return schema.type === "null" ? [] : [schema];
}

/** What was typed, as the first of `branches` that it fits. */
function parsed(text, branches) {
  const allows = (...types) => branches.some((branch) => !branch.type || types.includes(branch.type));
  const typed = text.trim().replace(/^−/, "-");
  if (typed === "") return undefined;
  if (/^[-+]?\d+$/.test(typed) && allows("integer", "number")) return Number(typed);
  if (/^(true|false)$/.test(typed) && allows("boolean")) return typed === "true";
  if (/^[[{]/.test(typed) && allows("object", "array")) {
    try {
      return JSON.parse(typed);
    } catch (error) {
      throw new Error(`That is not valid JSON: ${error.message}`);
    }
  }
  return typed;
}

function written(value) {
  return value == null ? "" : typeof value === "object" ? JSON.stringify(value) : String(value);
}

function help({ id, description }) {
  return description && h("p.aside", { id: `${id}-help` }, description.replaceAll("`", ""));
}

function described({ id, description }) {
  return { "aria-describedby": description && `${id}-help` };
}

function labelled(spec, control, ...more) {
  return h("div.field", { class: spec.short && "short" }, h("label.label", { for: spec.id }, spec.label), control, more, help(spec));
}

function chipRow(chips) {
  return chips.length ? h("div.row", chips) : h("p", "There is none to choose.");
}

function grouped(spec, ...controls) {
  return h("fieldset.field", described(spec), h("legend.label", spec.label), controls, help(spec));
}

function box(spec, attributes = {}, tag = "input") {
  const input = h(`${tag}.entry-box`, { id: spec.id, required: spec.required, autocomplete: "off", ...described(spec), ...attributes });
  input.value = written(spec.value);
  return input;
}

function textField(spec, branches, suggestions) {
  const long = branches.every((branch) => branch.maxLength > LONG_TEXT);
  const number = branches.every((branch) => branch.type === "integer");
  const list = suggestions && h("datalist", { id: `${spec.id}-list` }, suggestions.map(({ name }) => h("option", { value: name })));
  const input = box(spec, { type: number && "number", list: list?.id, placeholder: written(spec.default) }, long ? "textarea" : "input");
  const short = !list && branches.some((branch) => branch.type === "integer");
  return { node: labelled({ ...spec, short }, input, list), read: () => parsed(input.value, branches) };
}

function timeField(spec) {
  const input = box(spec, { type: "datetime-local" });
  return { node: labelled(spec, input), read: () => (input.value ? new Date(input.value).toISOString() : undefined) };
}

function listField(spec, branches) {
  const input = box({ ...spec, value: spec.value?.map(written).join(", ") }, { placeholder: "Separate with commas" });
  const each = (text) => (text.startsWith("[") ? parsed(text, [{}]) : text.split(",").map((part) => parsed(part, branches)));
  const read = () => (input.value.trim() ? each(input.value.trim()).filter((part) => part !== undefined) : undefined);
  return { node: labelled(spec, input), read };
}

/** `4 1 2` gives a list, and `test 4, damage 1 2` a map by roll name. */
function facesIn(text) {
  const words = text.split(/[\s,;:=]+/).filter(Boolean);
  const isFace = (word) => /^\d+$/.test(word);
  if (words.every(isFace)) return words.length ? words.map(Number) : undefined;
  if (isFace(words[0])) throw new Error("Give the faces alone, as 14 3, or each roll by name, as test 14, damage 3.");
  const byName = new Map();
  let name;
  for (const word of words) {
    if (isFace(word)) byName.get(name).push(Number(word));
    else if (!byName.has((name = word))) byName.set(name, []);
  }
  return Object.fromEntries(byName);
}

function diceField(spec) {
  const input = box(spec, { placeholder: "14 3, or: test 14, damage 3" });
  return { node: labelled(spec, input), read: () => facesIn(input.value) };
}

function flagField(spec) {
  const input = h("input", { type: "checkbox", id: spec.id, checked: Boolean(spec.value ?? spec.default), ...described(spec) });
  const read = () => (input.checked === Boolean(spec.default) ? undefined : input.checked);
  return { node: h("div.field.flag", input, h("label.label", { for: spec.id }, spec.label), help(spec)), read };
}

function oneOfField(spec, given) {
  const options = spec.required || spec.default != null ? given : [...given, { name: "Left out" }];
  const wanted = spec.value ?? spec.default ?? spec.likely ?? (spec.required && given.length === 1 ? given[0].id : undefined);
  const chosen = options.findIndex(({ id }) => id === wanted);
  const valueAt = (index) => (options[index]?.id === spec.default ? undefined : options[index]?.id);
  if (options.length > MOST_CHIPS) {
    const select = h("select.entry-box", { id: spec.id, required: spec.required, ...described(spec) }, options.map(({ name }) => h("option", name)));
    select.selectedIndex = chosen;
    return { node: labelled(spec, select), read: () => valueAt(select.selectedIndex) };
  }
  const radios = options.map((_, index) => h("input", { type: "radio", name: spec.id, required: spec.required, checked: index === chosen }));
  const chips = options.map(({ name }, index) => h("label.chip", radios[index], h("span", name)));
  return { node: grouped(spec, chipRow(chips)), read: () => valueAt(radios.findIndex((radio) => radio.checked)) };
}

/** The order of ticking is kept and shown, since it may be the order of a fight. */
function manyOfField(spec, options) {
  let chosen = [...(spec.value ?? [])];
  const places = options.map(() => h("b", { "aria-hidden": "true" }));
  const number = () => options.forEach(({ id }, index) => (places[index].textContent = chosen.indexOf(id) + 1 || ""));
  const chips = options.map(({ id, name }, index) => {
    const onchange = ({ target }) => {
      chosen = target.checked ? [...chosen, id] : chosen.filter((other) => other !== id);
      number();
    };
    return h("label.chip", h("input", { type: "checkbox", checked: chosen.includes(id), onchange }), h("span", places[index], name));
  });
  number();
  return { node: grouped(spec, chipRow(chips)), read: () => (chosen.length ? chosen : undefined) };
}

/** The values of named fields, without the blank ones. */
export function valuesOf(fields) {
  const pairs = Object.entries(fields).map(([name, each]) => [name, each.read()]);
  return Object.fromEntries(pairs.filter(([, value]) => value !== undefined));
}

function recordField(spec, { properties }, context) {
  const inner = ([name, schema]) => [name, field(name, { ...schema, description: null }, context, { value: spec.value?.[name] })];
  const fields = Object.fromEntries(Object.entries(properties).map(inner));
  const read = () => {
    const values = valuesOf(fields);
    return Object.keys(values).length ? values : undefined;
  };
  return { node: grouped(spec, h("div.fields", Object.values(fields).map(({ node }) => node))), read };
}

function rowsField(spec, schema, context, values, collect) {
  const rows = [];
  const holder = h("div.stack.tight");
  const add = (value) => {
    rows.push(recordField({ label: `${spec.label} ${rows.length + 1}`, value }, schema, context));
    return holder.appendChild(rows.at(-1).node);
  };
  values.forEach(add);
  if (spec.required && !rows.length) add();
  const read = () => {
    const filledIn = rows.map((row) => row.read()).filter(Boolean);
    return filledIn.length ? collect(filledIn) : undefined;
  };
  const more = button("Add", () => add().querySelector("input").focus(), { "aria-label": `Add to ${spec.label}` });
  return { node: grouped(spec, holder, h("div", more)), read };
}

function mapField(spec, map, context) {
  const value = typeof map.additionalProperties === "object" ? map.additionalProperties : {};
  const keys = spec.keys ?? (map.propertyNames && branchesOf(map.propertyNames, context.root)[0].enum);
  if (keys) return recordField(spec, { properties: Object.fromEntries(keys.map((key) => [key, value])) }, context);
  const pairs = Object.entries(spec.value ?? {}).map(([name, each]) => ({ name, value: each }));
  const collect = (rows) => Object.fromEntries(rows.map((row) => [row.name ?? "", row.value ?? null]));
  return rowsField(spec, { properties: { name: { type: "string" }, value } }, context, pairs, collect);
}

function fixedOptions(branches) {
  const words = branches.flatMap((branch) => branch.enum ?? branch.const ?? []).map((id) => ({ id, name: titled(id) }));
  const flags = branches.some(({ type }) => type === "boolean") ? [{ id: true, name: "Yes" }, { id: false, name: "No" }] : [];
  return words.length > 0 && [...flags, ...words];
}

/**
 * `context.root` is the schema that holds the definitions. `context.choices(name, kind)` may give what a
 * parameter can name: `{options: [{id, name}], open, likely}`, where `open` lets other text through too,
 * and `likely` starts out chosen if `context.guesses`.
 */
export function field(name, schema, context, { required = false, value } = {}) {
  const branches = branchesOf(schema, context.root);
  const only = (type) => branches.every((branch) => branch.type === type) && branches[0];
  const choices = context.choices?.(name, schema["x-names"]);
  const id = `field-${++fieldsMade}`;
  const spec = { id, label: titled(name), required, value, description: schema.description, default: schema.default, likely: context.guesses ? choices?.likely : undefined };
  if (name === "dice") return diceField(spec);
  if (only("boolean")) return flagField(spec);
  if (only("array")) {
    const items = branchesOf(only("array").items, context.root);
    const options = choices?.options ?? fixedOptions(items);
    if (options) return manyOfField(spec, options);
    if (items.length === 1 && items[0].properties) return rowsField(spec, items[0], context, value ?? [], (rows) => rows);
    return listField(spec, items);
  }
  if (only("object")?.properties) return recordField(spec, branches[0], context);
  if (only("object")) return mapField({ ...spec, keys: choices?.options.map((option) => option.id) }, branches[0], context);
  if (branches[0].format === "date-time") return timeField(spec);
  const options = choices ? !choices.open && choices.options : fixedOptions(branches);
  const listed = options && (value == null || options.some((option) => option.id === value));
  return listed ? oneOfField(spec, options) : textField(spec, branches, choices?.options);
}
