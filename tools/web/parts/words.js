// Numbers, names and times as people read them.

export function titled(id) {
  const words = String(id).replace(/[-_.]/g, " ").replace(/\b(hp|dr|gm)\b/g, (short) => short.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function signed(number) {
  return number < 0 ? `−${-number}` : `+${number}`;
}

export function numeral(number) {
  return number.toLocaleString("en").replace("-", "−");
}

export function counted(number, one, many = `${one}s`) {
  return `${numeral(number)} ${number === 1 ? one : many}`;
}

export function sinceDawn(minutes) {
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  const parts = [hours && `${hours} h`, rest && `${rest} min`].filter(Boolean);
  return parts.length ? `${parts.join(" ")} past dawn` : "dawn";
}

export function calendarDate(time, withHour = false) {
  return new Date(time).toLocaleString("en-GB", { dateStyle: "long", ...(withHour && { timeStyle: "short" }) });
}

/** The key of one character's roll or question, in `dice` and `answers`. */
export function addressed(character, name) {
  return character ? `${character}.${name}` : name;
}

/** Any JSON value in a few words. */
export function plain(value) {
  if (value == null) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.map(plain).join(", ") || "none";
  if (typeof value !== "object") return String(value);
  return Object.entries(value).map(([key, each]) => `${key} ${plain(each)}`).join(", ");
}
