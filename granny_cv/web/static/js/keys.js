// @ts-check
// Keys go to the referee as they are pressed. It says what they mean.
import { device, refereeTime } from "./clock.js";
import { $ } from "./dom.js";
import { COUNT_KEY, enterCount, takesACount } from "./my-count.js";
import { act, page, rollOnShow } from "./server.js";
import { endCelebration } from "./show.js";

const OLDEST = 5; // seconds; the server takes no press that is older
/** @type {Promise<unknown>} */
let sent = Promise.resolve();
const TIME_TO_READ = 400; // ms: a key that comes sooner was typed ahead of the question
let prompt = "";
let reading = 0;

/** Call it once the page is drawn. The body's `data-seen` names the prompt that the players have had time to read. */
export function notePrompt() {
  const now = page.state.prompt?.id ?? "";
  if (now === prompt) return;
  prompt = now;
  document.body.dataset.seen = "";
  clearTimeout(reading);
  reading = setTimeout(() => Object.assign(document.body.dataset, { seen: now }), TIME_TO_READ);
}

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
  const seen = document.body.dataset.seen ?? "";
  sent = sent.then(() => act("key", { key, ago: ago(), device, clock, seen }));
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
    const roll = rollOnShow();
    if (setUp && key === " ") /** @type {HTMLElement | null} */ ($("guide").querySelector("button.big"))?.click();
    else if (!setUp && roll && key.toLowerCase() === COUNT_KEY && takesACount(roll)) enterCount(roll);
    else if (!setUp || setUp.step === "test") sendInTurn(key, event.timeStamp);
  });
  addEventListener("keyup", (event) => isFree(event) && event.code === "Space" && event.preventDefault());
}
