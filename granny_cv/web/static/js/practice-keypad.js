// @ts-check
// The child's answer, as it is tapped or typed.
import { amountArt, appleRow } from "./apples.js";
import { art, h } from "./dom.js";
import { withSmallHalf } from "./total.js";
import { readAnswer, typedOn, withFigure } from "./typed-answer.js";
import { t } from "./words.js";

/**
 * @import { KeypadView, Line } from "./view.js"
 * @typedef {import("./typed-answer.js").Answer & {typed?: string, isUnread?: boolean}} Guess
 */

const DIGITS = [..."1234567890"];
const TAP = "tap-"; // before a key's name, when it was tapped on the screen
const MOST_TYPED = 19; // so that "12" is twelve, and wrong, where the keypad would take it for 2

/** @param {Guess} guess */
export const isComplete = ({ wholes, half, granny_apples }) => wholes !== undefined || half || granny_apples;

/**
 * Null if the key means nothing.
 * @type {(guess: Guess, key: string, keypad: KeypadView) => Guess | null}
 */
export function afterKey(guess, key, keypad) {
  if (key === "backspace" || key === "delete") return {};
  if (key.startsWith(TAP)) return afterTap(guess, key.slice(TAP.length), keypad);
  const before = guess.granny_apples && !/[a-z ]/.test(key) ? "" : (guess.typed ?? inFigures(guess));
  const typed = typedOn(before, key);
  if (typed === null) return null;
  return { ...(readAnswer(typed, Math.max(keypad.most, MOST_TYPED)) ?? { isUnread: true }), typed };
}

/** @type {(guess: Guess, key: string, keypad: KeypadView) => Guess} */
function afterTap({ wholes, half, minus, granny_apples }, key, keypad) {
  if (key === "g") return { granny_apples: !granny_apples };
  if (key === "h") return { wholes, half: !half, minus };
  if (key === "-") return { wholes, half, minus: !minus };
  return { wholes: withFigure(keypad.most)(wholes, key), half, minus };
}

/** @param {Guess} guess */
const inFigures = ({ wholes, half, minus }) => `${minus ? "−" : ""}${half ? `${wholes || ""}½` : (wholes ?? "")}`;

/** @param {Guess} guess */
export function guessText(guess) {
  if (guess.isUnread) return guess.typed ?? "";
  return guess.granny_apples ? t("granny-apples") : inFigures(guess) + (isComplete(guess) ? "" : "?");
}

/**
 * As a number, and as apples to hold against the table.
 * @param {Guess} guess
 */
export function guessShown(guess) {
  const { wholes = 0, half, minus, granny_apples } = guess;
  /** @type {Line["row"]} */
  const row = Array(wholes).fill(minus ? "owed-whole" : "whole");
  if (half) row.push(minus ? "owed-half" : "half");
  return h(
    "div.guess",
    { class: !isComplete(guess) && "empty" },
    h(
      "output",
      { class: (granny_apples || guess.isUnread) && "words", "aria-label": t("practice.your-answer") },
      withSmallHalf(guessText(guess)),
    ),
    isComplete(guess) && !granny_apples && appleRow(row),
    guess.isUnread && h("small", {}, t("practice.unread")),
  );
}

/** @type {(guess: Guess, keypad: KeypadView, press: (key: string) => void) => HTMLElement} */
export function keys(guess, keypad, press) {
  /** @type {(key: string, isOn: unknown, name: string | null, ...content: Array<Node | string>) => HTMLElement} */
  const one = (key, isOn, name, ...content) => {
    const attributes = { type: "button", "data-key": key, "aria-pressed": Boolean(isOn), "aria-label": name };
    return h("button", { ...attributes, onclick: () => press(TAP + key) }, content);
  };
  return h(
    "div.keypad",
    {},
    DIGITS.map((digit) => one(digit, String(guess.wholes) === digit, null, digit)),
    keypad.minus && one("-", guess.minus, t("practice.minus"), art("owed-whole")),
    keypad.half && one("h", guess.half, t("practice.half"), amountArt("half"), "½"),
    keypad.grannyApples && one("g", guess.granny_apples, null, art("granny"), h("span", {}, t("granny-apples"))),
  );
}
