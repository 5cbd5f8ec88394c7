// Keeps the screen on. The browser drops the lock whenever the page is hidden, so it is asked for again.
let lock = null;
let wanted = false;

export function stayAwake(on = wanted) {
  wanted = on;
  if (!on) lock?.then((held) => held?.release());
  else if (!lock && !document.hidden) lock = navigator.wakeLock?.request("screen").catch(() => null) ?? null;
  if (!on) lock = null;
}

document.addEventListener("visibilitychange", () => {
  lock = null;
  stayAwake();
});
