// @ts-check
// The child's answer, as it is tapped or typed.
import { amountArt, appleRow } from "./apples.js";
import { art, h } from "./dom.js";
import { withSmallHalf } from "./total.js";
import { t } from "./words.js";

/**
 * @import { KeypadView, Line } from "./view.js"
 * @typedef {{wholes?: number, half?: boolean, minus?: boolean, granny_apples?: boolean}} Guess
 */

const DIGITS = [..."1234567890"];
/** @type {Record<string, string>} */
const SAME_AS = { ".": "h", ",": "h", "/": "h", "½": "h", m: "h", a: "g", delete: "backspace" };

/** @param {Guess} guess */
export const isComplete = ({ wholes, half, granny_apples }) => wholes !== undefined || half || granny_apples;

/**
 * Null if the key means nothing at this level.
 * @type {(guess: Guess, key: string, keypad: KeypadView) => Guess | null}
 */
export function afterKey(guess, key, keypad) {
  const number = { ...guess, granny_apples: false };
  const meant = SAME_AS[key] ?? key;
  if (DIGITS.includes(meant)) {
    const longer = Number(`${guess.wholes ?? ""}${meant}`);
    return { ...number, wholes: longer <= keypad.most ? longer : Number(meant) };
  }
  if (meant === "h" && keypad.half) return { ...number, half: !guess.half };
  if (meant === "-" && keypad.minus) return { ...number, minus: !guess.minus };
  if (meant === "g" && keypad.grannyApples) return { granny_apples: !guess.granny_apples };
  return meant === "backspace" ? {} : null;
}

/** @param {Guess} guess */
export function guessText(guess) {
  const { wholes, half, minus, granny_apples } = guess;
  if (granny_apples) return t("granny-apples");
  return `${minus ? "−" : ""}${half ? `${wholes || ""}½` : (wholes ?? "?")}`;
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
      { class: granny_apples && "words", "aria-label": t("practice.your-answer") },
      withSmallHalf(guessText(guess)),
    ),
    isComplete(guess) && !granny_apples && appleRow(row),
  );
}

/** @type {(guess: Guess, keypad: KeypadView, press: (key: string) => void) => HTMLElement} */
export function keys(guess, keypad, press) {
  /** @type {(key: string, isOn: unknown, name: string | null, ...content: Array<Node | string>) => HTMLElement} */
  const one = (key, isOn, name, ...content) => {
    const attributes = { type: "button", "data-key": key, "aria-pressed": Boolean(isOn), "aria-label": name };
    return h("button", { ...attributes, onclick: () => press(key) }, content);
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
