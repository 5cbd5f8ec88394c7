// @ts-check
// The server holds all the state. The page asks for each change, so it recovers from anything by asking again.
import { $, h } from "./dom.js";
import { knows, t } from "./words.js";

/**
 * @import { PageState, RollView } from "./view.js"
 * @import { Content } from "./dom.js"
 * @typedef {{code: string, detail?: string, count?: number}} Refusal
 * @typedef {((refusal: Refusal) => unknown) | null} OnRefusal
 */

export const page = {
  /** Null until the first answer. Only `render` is called before that. */
  state: /** @type {PageState} */ (/** @type {unknown} */ (null)),
  link: /** @type {"ok" | "lost" | "locked"} */ ("ok"),
  busy: false,
  render() {},
};

const POLL_LIMIT = 30_000; // the server answers within 20 s, so a longer wait is a dead connection
let poll = new AbortController();
let toastTimer = 0;

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @returns {RollView | null} */
export function rollOnShow() {
  const roll = page.state.rolls.find(({ id }) => id === page.state.onShow) ?? null;
  // Out of touch with the camera, the page cannot say that a roll still lies there.
  return roll && page.link !== "ok" ? { ...roll, place: "earlier" } : roll;
}

/** @param {PageState} state */
function accept(state) {
  const old = page.state?.run === state.run ? page.state : null;
  if (old && old.version > state.version) return;
  if (old && old.reply.count !== state.reply.count) toast(state.reply.text);
  else if (old?.onShow !== state.onShow) $("toast").replaceChildren();
  page.state = state;
}

export async function follow() {
  document.addEventListener("visibilitychange", () => document.hidden || poll.abort());
  addEventListener("online", () => poll.abort());
  for (let failures = 0; ; ) {
    const seen = page.state && !failures ? `?run=${page.state.run}&after=${page.state.version}` : "";
    poll = new AbortController();
    const timer = setTimeout(() => poll.abort(), seen ? POLL_LIMIT : 5000);
    let status = 0;
    try {
      const response = await fetch(`/api/state${seen}`, { signal: poll.signal });
      status = response.status;
      if (!response.ok) throw new Error(response.statusText);
      accept(await response.json());
      failures = 0;
    } catch {
      failures += 1;
    }
    clearTimeout(timer);
    page.link = failures < 2 ? "ok" : status === 403 ? "locked" : "lost";
    try {
      page.render();
    } catch (error) {
      reportError(error); // and keep following: the next state may draw
    }
    if (failures) await pause(failures < 2 ? 300 : 1500);
  }
}

/**
 * What the fault means for the players, and then its cause.
 * @param {Refusal} refusal
 */
export function explain({ code, detail, ...blanks }) {
  const lead = knows(`error.${code}`) && h("strong", {}, t(`error.${code}`, blanks), " ");
  return [lead, detail ? h("span", {}, detail) : null];
}

/** @param {Content} content */
export function toast(content) {
  $("toast").replaceChildren(h("p", {}, content));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $("toast").replaceChildren(), 9000);
}

/**
 * Resolves to the refusal, or to null when it was done.
 * @param {string} method
 * @param {string} path
 * @param {string} [type]
 * @param {BodyInit} [body]
 * @param {OnRefusal} [onRefusal]
 * @returns {Promise<Refusal | null>}
 */
export async function send(method, path, type = "", body = "", onRefusal = null) {
  let refusal = null;
  $("toast").replaceChildren();
  try {
    const response = await fetch(path, { method, headers: { "Content-Type": type }, body });
    if (response.ok) accept(await response.json());
    else refusal = response.status === 413 ? { code: "too-large" } : await response.json();
  } catch {
    refusal = { code: "lost" };
  }
  if (refusal) (onRefusal ?? showRefusal)(refusal);
  page.render();
  return refusal;
}

/** @param {Refusal} refusal */
export function showRefusal(refusal) {
  const inDialog = document.querySelector("dialog[open] .refusal"); // the toast would lie behind it
  if (inDialog) inDialog.replaceChildren(h("span", {}, explain(refusal)));
  else toast(explain(refusal));
}

/** @type {(action: string, values?: object, onRefusal?: OnRefusal) => Promise<Refusal | null>} */
export const act = (action, values = {}, onRefusal = null) =>
  send("POST", `/api/${action}`, "application/json", JSON.stringify(values), onRefusal);

/** @param {object} changes */
export const changeSettings = (changes) => act("settings", { changes });

/**
 * For work that takes a moment: the page shows that it is busy, and takes no second tap.
 * @param {() => Promise<unknown>} work
 */
export async function slowly(work) {
  if (page.busy) return;
  page.busy = true;
  page.render();
  try {
    await work();
  } finally {
    page.busy = false;
    page.render();
  }
}

/**
 * Newer Android phones offer their camera only if it is asked for, and then offer nothing else.
 * @param {OnRefusal} onRefusal
 */
export function choosePhoto(onRefusal = null, { fromCamera = true } = {}) {
  const input = /** @type {HTMLInputElement} */ ($("photo"));
  if (fromCamera && /Android/.test(navigator.userAgent)) input.setAttribute("capture", "environment");
  else input.removeAttribute("capture");
  input.value = "";
  input.onchange = () => {
    const file = input.files?.[0];
    if (!file) return;
    if (file.size > page.state.largestPhoto) (onRefusal ?? showRefusal)({ code: "too-large" });
    else slowly(() => send("POST", "/api/photo", "application/octet-stream", file, onRefusal));
  };
  input.click();
}
