// @ts-check
// Somebody enters what they counted. In this dialog a digit is part of a count, and never a player.
import { revisionOf, version } from "./corrections.js";
import { closeUnlessRefused, openDialog, refreshDialog } from "./dialog.js";
import { button, h } from "./dom.js";
import { afterKey, guessShown, isComplete, keys } from "./practice-keypad.js";
import { act, page } from "./server.js";
import { t } from "./words.js";

/** @import { RollView } from "./view.js" */

export const COUNT_KEY = "c";

/** @param {RollView | null} roll */
export const takesACount = (roll) => Boolean(roll && (roll.call !== null || roll.counter !== null));

/** @param {RollView} roll */
export function enterCount(roll) {
  const { keypad } = page.state;
  /** @type {import("./practice-keypad.js").Guess} */
  let guess = {};
  let isSent = false;
  /** @param {string} key */
  function press(key) {
    const next = afterKey(guess, key, keypad);
    guess = next ?? guess;
    refreshDialog();
    return Boolean(next);
  }
  async function check() {
    if (isSent || !isComplete(guess)) return;
    isSent = true;
    isSent = !closeUnlessRefused(await act("counted", { ...version(roll), guess }));
  }
  const build = () => [
    guessShown(guess),
    keys(guess, keypad, press),
    h(
      "div.pair",
      {},
      button(t("rub-out"), () => press("backspace"), { icon: "undo" }),
      button(t("practice.check"), check, { kind: "go", icon: "right", disabled: !isComplete(guess) }),
    ),
  ];
  openDialog("what-did-you-count", build, { inputs: () => guess, about: revisionOf(roll) });

  const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("dialog[open]"));
  const listening = new AbortController();
  let isTabbing = false; // then Enter and Space belong to the button that has the keyboard
  /** @param {KeyboardEvent} event */
  function type(event) {
    const { key, code, repeat, ctrlKey, metaKey, altKey } = event;
    isTabbing ||= key === "Tab";
    if (repeat || ctrlKey || metaKey || altKey) return;
    const digit = /^[./,]$/.test(key) ? null : code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
    if (isTabbing && (key === "Enter" || key === " ")) return;
    if (key === "Enter") check();
    if (key === "Enter" || press(digit ?? key.toLowerCase()) || key === " ") {
      isTabbing = false;
      event.preventDefault();
    }
  }
  dialog.addEventListener("keydown", type, { signal: listening.signal });
  dialog.addEventListener("close", () => listening.abort(), { once: true });
}
