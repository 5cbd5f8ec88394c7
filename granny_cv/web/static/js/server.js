// The server holds all the state. The page asks for each change, so it recovers from anything by asking again.
import { $, h } from "./dom.js";
import { knows, t } from "./words.js";

export const page = { state: null, link: "ok", picked: null, endedAt: null, busy: false, render() {} };

const POLL_LIMIT = 30_000; // the server answers within 20 s, so a longer wait is a dead connection
let poll = null;
let toastTimer = null;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function accept(state) {
  const old = page.state;
  if (old?.run === state.run && old.version > state.version) return;
  if (old?.rolls[0]?.id !== state.rolls[0]?.id) {
    page.picked = page.endedAt = null;
    $("toast").replaceChildren();
  }
  // The screen shows the roll that the voice is telling.
  const { roll, count } = state.spoken;
  if (old && roll && count !== old.spoken.count) page.picked = roll === state.rolls[0]?.id ? null : roll;
  page.state = state;
}

export async function follow() {
  document.addEventListener("visibilitychange", () => document.hidden || poll?.abort());
  addEventListener("online", () => poll?.abort());
  for (let failures = 0; ;) {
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

/** What the fault means for the players, and then its cause. */
export function explain({ code, detail, ...blanks }) {
  const lead = knows(`error.${code}`) && t(`error.${code}`, blanks);
  return [lead && h("strong", {}, lead, " "), detail && h("span", {}, detail)];
}

export function toast(...content) {
  $("toast").replaceChildren(h("p", {}, content));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $("toast").replaceChildren(), 9000);
}

/** Resolves to the refusal, or to null when it was done. */
export async function send(method, path, type, body, onRefusal) {
  let refusal = null;
  try {
    const response = await fetch(path, { method, headers: { "Content-Type": type }, body });
    if (response.ok) accept(await response.json());
    else refusal = response.status === 413 ? { code: "too-large" } : await response.json();
  } catch {
    refusal = { code: "lost" };
  }
  $("toast").replaceChildren();
  if (refusal) (onRefusal ?? showRefusal)(refusal);
  page.render();
  return refusal;
}

export function showRefusal(refusal) {
  // The toast would lie behind an open dialog.
  const inDialog = $("dialog")?.open && $("dialog").querySelector(".refusal");
  if (inDialog) inDialog.replaceChildren(h("span", {}, explain(refusal)));
  else toast(explain(refusal));
}

export const act = (action, values = {}, onRefusal = null) =>
  send("POST", `/api/${action}`, "application/json", JSON.stringify(values), onRefusal);

export const changeSettings = (changes) => act("settings", { changes });

/** For work that takes a moment: the page shows that it is busy, and takes no second tap. */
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

/** Newer Android phones offer their camera only if it is asked for, and then offer nothing else. */
export function choosePhoto(onRefusal = null, { fromCamera = true } = {}) {
  const input = $("photo");
  if (fromCamera && /Android/.test(navigator.userAgent)) input.setAttribute("capture", "environment");
  else input.removeAttribute("capture");
  input.value = "";
  input.onchange = () => {
    const [file] = input.files;
    if (!file) return;
    if (file.size > page.state.largestPhoto) (onRefusal ?? showRefusal)({ code: "too-large" });
    else slowly(() => send("POST", "/api/photo", "application/octet-stream", file, onRefusal));
  };
  input.click();
}
