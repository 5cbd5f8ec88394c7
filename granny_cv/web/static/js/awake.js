// @ts-check
// Keeps the screen on. The lock is dropped whenever the page is hidden, and Safari refuses it before a touch.

/** @type {Promise<WakeLockSentinel | null> | null} */
let lock = null;
let wanted = false;
let onAnswer = () => {};

/** There is no lock on a plain connection, nor before iOS 16.4. */
export let maySleep = !navigator.wakeLock;

/** @param {() => void} listener */
export function whenSleepChanges(listener) {
  onAnswer = listener;
}

/** @param {boolean} on */
export function stayAwake(on) {
  if (on === wanted) return;
  wanted = on;
  if (on) ask();
  else lock?.then((held) => held?.release());
}

async function ask() {
  if (!wanted || lock || document.hidden || !navigator.wakeLock) return;
  lock = navigator.wakeLock.request("screen").catch(() => null);
  const held = await lock;
  const forget = () => {
    lock = null;
  };
  if (held) held.addEventListener("release", forget);
  else forget();
  maySleep = !held;
  onAnswer();
}

for (const event of ["visibilitychange", "pointerup", "click", "keydown"]) document.addEventListener(event, ask, true);
