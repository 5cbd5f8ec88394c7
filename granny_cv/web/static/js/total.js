// @ts-check
// A revealed total as a number and as apples, or the line that is being counted aloud.
import { appleRow, playLine, stopFlying } from "./apples.js";
import { art, h } from "./dom.js";
import { callText, figures, t } from "./words.js";

/**
 * @import { RollView } from "./view.js"
 * @typedef {Pick<RollView, "call" | "counting" | "row" | "basket" | "message">} Sum
 */

let played = "";

/**
 * Or 3½ could be read as 31/2.
 * @param {string} text
 */
export function withSmallHalf(text) {
  const wholes = text.replace("½", "");
  return [wholes, text !== wholes && h("span", { class: /\d/.test(wholes) && "fraction" }, "½")];
}

/** @param {Sum} sum */
export function total({ call, counting, row, basket, message }) {
  const allUp = call === "granny-apples" && !counting;
  const text = counting ? figures(counting.running) : callText(call);
  const attributes = { class: counting ? "so-far" : allUp && "words", "aria-label": counting ? null : message };
  return h(
    "div.result",
    {},
    h("h2.total", attributes, withSmallHalf(text)),
    !allUp && appleRow(counting ? counting.row : row),
    counting && h("p.counting", {}, counting.text),
    basket > 0 && !counting && h("p.for-basket", {}, art("basket"), t("for-basket", { count: basket })),
  );
}

/**
 * Moves the apples of a line that is new. Call it after the total and the picture have been drawn.
 * @param {Pick<Sum, "counting"> | null} sum
 */
export function moveApples(sum) {
  const line = sum?.counting;
  const [before, now] = [played, JSON.stringify(line ?? null)];
  played = now;
  if (before === now) return;
  stopFlying();
  const row = document.querySelector(".result .apple-row");
  if (!line || !row) return;
  // The picture places its rings when it is measured. This comes next, and still before anything is painted.
  const measured = new ResizeObserver(() => {
    measured.disconnect();
    if (played !== now || !row.isConnected) return;
    const landing = playLine(line, row, [...document.querySelectorAll(".stage .mark")]);
    const number = row.parentElement?.querySelector(".total");
    if (landing) number?.animate({ opacity: [0.2, 0.2, 1], offset: [0, 0.85, 1] }, landing);
  });
  measured.observe(row);
}
