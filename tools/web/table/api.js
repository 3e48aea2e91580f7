// The public HTTP API: requests under the bearer token, and refusals as errors.

const MOST_RATE_LIMIT_WAITS = 5;

export class Refusal extends Error {
  constructor({ detail, hint, code }) {
    super(detail);
    Object.assign(this, { hint, code });
  }
}

/** Keep what a link hands over for this tab only, and take it out of the address bar. */
export function takeInvitation() {
  const given = new URLSearchParams(location.hash.slice(1));
  if (!given.has("token")) return false;
  sessionStorage.clear();
  for (const name of ["token", "campaign"]) if (given.has(name)) sessionStorage.setItem(name, given.get(name));
  history.replaceState(null, "", location.pathname);
  return true;
}

export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export function randomText() {
  return Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function withQuery(path, parameters) {
  const query = String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null)));
  return query ? `${path}?${query}` : path;
}

export async function request(method, path, body, headers = {}) {
  const options = {
    method,
    body: body && JSON.stringify(body),
    headers: { Authorization: `Bearer ${sessionStorage.getItem("token")}`, ...(body && { "Content-Type": "application/json" }), ...headers },
  };
  for (let waits = 0; ; waits++) {
    const response = await fetch(path, options).catch(() => {
      throw new Refusal({ code: "offline", detail: "The server did not answer.", hint: "Try again: nothing is recorded twice." });
    });
    if (response.ok) return response;
    if (response.status !== 429 || waits === MOST_RATE_LIMIT_WAITS) {
      throw new Refusal(await response.json().catch(() => ({ code: "offline", detail: `The server answered ${response.status}.` })));
    }
    await pause(1000 * (Number(response.headers.get("Retry-After")) || 1));
  }
}

export async function get(path, parameters = {}) {
  return (await request("GET", withQuery(path, parameters))).json();
}

export async function post(path, body, headers) {
  return (await request("POST", path, body, headers)).json();
}
