// @ts-check
// Keys go to the referee as they are pressed. It says what they mean.
import { device, refereeTime } from "./clock.js";
import { $ } from "./dom.js";
import { act, page } from "./server.js";
import { endCelebration } from "./show.js";

const OLDEST = 5; // seconds; the server takes no press that is older
/** @type {Promise<unknown>} */
let sent = Promise.resolve();

/** @param {KeyboardEvent} event */
function isFree({ target, ctrlKey, metaKey, altKey, code }) {
  const isChosen = code === "Space" && target instanceof Element && target.matches("[type=radio]:checked");
  const isTyping = target instanceof Element && target.matches("input, select, summary, textarea");
  return (
    page.state && !document.querySelector("dialog[open]") && (isChosen || !isTyping) && !(ctrlKey || metaKey || altKey)
  );
}

/**
 * A number key is known by its place, since some layouts need Shift for the digit.
 * @param {KeyboardEvent} event
 */
function keyOf({ code, key }) {
  const digit = code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
  return digit ?? (key.length === 1 || key === "ArrowLeft" || key === "ArrowRight" ? key : null);
}

/** @type {(key: string, pressedAt: number) => void} */
function sendInTurn(key, pressedAt) {
  const time = refereeTime(pressedAt);
  const clock = time && [time.at, time.slack];
  const ago = () => Math.min(OLDEST, Math.max(0, performance.now() - pressedAt) / 1000);
  sent = sent.then(() => act("key", { key, ago: ago(), device, clock }));
}

export function listenToKeys() {
  // Space is always the big button, whatever was clicked last. Enter presses the others.
  // It is in set-up too, where the screen may be tipped out of sight.
  addEventListener("keydown", (event) => {
    const key = keyOf(event);
    if (!key || !isFree(event)) return;
    event.preventDefault();
    if (event.repeat) return;
    endCelebration();
    const { setUp } = page.state;
    if (setUp && key === " ") /** @type {HTMLElement | null} */ ($("guide").querySelector("button.big"))?.click();
    else if (!setUp || setUp.step === "test") sendInTurn(key, event.timeStamp);
  });
  addEventListener("keyup", (event) => isFree(event) && event.code === "Space" && event.preventDefault());
}
