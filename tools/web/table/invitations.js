// The GM's invitations: a link that holds a new token, and the list of those given out.

import { button, fill, h, table } from "../parts/dom.js";
import { get, post, request } from "./api.js";
import { form, openDialog, reporting, submitButton } from "./dialogs.js";
import { field, valuesOf } from "./fields.js";
import { roster, state } from "./state.js";

const LOOPBACK = /^(localhost|127\..*|\[::1\])$/;
const SCHEMA = {
  name: { type: "string", description: "The history names them by this." },
  role: { enum: ["player", "viewer", "gm"] },
  characters: { type: "array", items: { type: "string" }, description: "Whom a player acts for." },
};

function showLink({ name, token }) {
  const link = h("input.entry-box", { id: "invitation", readonly: true, onfocus: () => link.select() });
  link.value = `${location.origin}${location.pathname}#${new URLSearchParams({ token })}`;
  const copied = h("span.aside", { role: "status" });
  const copy = reporting(async () => {
    await navigator.clipboard.writeText(link.value);
    fill(copied, "Copied.");
  });
  openDialog(`A seat for ${name}`,
    h("div.field", h("label.label", { for: link.id }, "Invitation link"), link, h("p.aside", "It is shown only now. Whoever has it takes this seat.")),
    navigator.clipboard && h("div.row", button("Copy", copy, { class: "grim" }), copied),
    LOOPBACK.test(location.hostname) &&
      h("p.aside", "This address works only on this computer. For other devices, start scvm serve with --host, and open the table by an address that they can reach."),
  );
}

function charactersField(value) {
  const options = roster().filter(({ id, kind, status }) => kind === "character" && (status !== "dead" || value?.includes(id)));
  return field("characters", SCHEMA.characters, { choices: () => ({ options }) }, { value });
}

/** A player keeps their link when their character dies, and is handed the next. */
function openHandOver({ id, name, characters }) {
  const chosen = charactersField(characters);
  openDialog(`The characters of ${name}`, form(chosen.node, submitButton("Hand over"), async () => {
    await request("PATCH", `tokens/${id}`, { characters: chosen.read() ?? [] });
    await openInvitations();
  }));
}

function seatRow(token) {
  const { id, name, role, characters } = token;
  const revoke = reporting(async () => {
    await request("DELETE", `tokens/${id}`);
    await openInvitations();
  });
  const buttons = h("div.row",
    role === "player" && button("Characters", () => openHandOver(token), { "aria-label": `Characters of ${name}` }),
    id !== state.me.id && button("Revoke", revoke, { "aria-label": `Revoke ${name}` }),
  );
  return [name, [role, characters.length > 0 && `: ${characters.join(", ")}`], buttons];
}

export async function openInvitations() {
  const campaign = sessionStorage.getItem("campaign");
  const tokens = (await get("tokens")).filter((token) => token.campaign === campaign);
  const fields = {
    name: field("name", SCHEMA.name, {}, { required: true }),
    role: field("role", SCHEMA.role, {}, { required: true, value: "player" }),
    characters: charactersField(),
  };
  const nodes = Object.values(fields).map(({ node }) => node);
  openDialog("Invite",
    form(nodes, submitButton("Make the link"), async () => showLink(await post("tokens", { campaign, ...valuesOf(fields) }))),
    tokens.length > 0 && h("section", h("h3.label", "Seats given out"), table(["Name", "Role", "Change"], tokens.map(seatRow))),
  );
}
