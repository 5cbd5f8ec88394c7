// @ts-check
// What the pages of a buzzer and a camera share. Each follows a small state of its own.
import { art, h } from "./dom.js";
import { pause } from "./server.js";
import { within } from "./within.js";
import { t } from "./words.js";

/** @import { PhoneState } from "./view.js" */

export const title = () => h("h1", {}, art("whole"), t("title"));

/** @type {(path: string, values: object) => Promise<Response | null>} */
export const post = (path, values) =>
  fetch(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(values),
    signal: within(10_000),
  }).catch(() => null);

/**
 * @template {PhoneState} State
 * @param {string} path
 * @param {(state: State | null, fault: string | null) => void} show `fault` is a key of the page's words.
 */
export async function followPhone(path, show) {
  /** @type {State | null} */
  let state = null;
  let poll = new AbortController();
  document.addEventListener("visibilitychange", () => document.hidden || poll.abort());
  addEventListener("online", () => poll.abort());
  for (let failures = 0; ; ) {
    /** @type {string} */
    const seen = state && !failures ? `?run=${state.run}&after=${state.version}` : "";
    poll = new AbortController();
    const response = await fetch(path + seen, { signal: within(seen ? 30_000 : 5000, poll) }).catch(() => null);
    /** @type {State | null} */
    const news = response?.ok ? await response.json().catch(() => null) : null;
    failures = news ? 0 : failures + 1;
    if (news) {
      state = news;
      document.documentElement.lang = news.language;
    }
    show(state, response?.status === 403 ? "error.locked" : failures > 1 ? "error.lost-on-phone" : null);
    if (failures) await pause(failures < 2 ? 300 : 1500);
  }
}
