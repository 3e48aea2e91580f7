// The live feed. However it breaks, it starts again after the last entry that was taken in whole.

import { pause, post, Refusal, withQuery } from "./api.js";
import { advance, change, state } from "./state.js";

const FIRST_WAIT = 500;
const LONGEST_WAIT = 5000;

/** Settles once the stream has broken and every entry that it brought is dealt with. */
function listen(ticket, onopen) {
  return new Promise((resolve, reject) => {
    const source = new EventSource(withQuery(`${state.path}/stream`, { ticket, after: state.head }));
    let queue = Promise.resolve();
    const end = () => {
      source.close();
      queue.then(resolve, reject);
    };
    source.onopen = onopen;
    source.onerror = end;
    source.onmessage = ({ data }) => {
      queue = queue.then(() => advance(JSON.parse(data)));
      queue.catch(end);
    };
  });
}

/** Runs until the token is no longer accepted, and then throws that refusal. */
export async function follow() {
  for (let wait = FIRST_WAIT; ; wait = Math.min(2 * wait, LONGEST_WAIT)) {
    try {
      const { ticket } = await post(`${state.path}/tickets`);
      await listen(ticket, () => {
        wait = FIRST_WAIT;
        change({ connection: "Live" });
      });
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === "unauthorized") throw error;
    }
    change({ connection: "Reconnecting" });
    await pause(wait);
  }
}
