// @ts-check
// How a player is shown, wherever that is.
import { amountArt } from "./apples.js";
import { art, h } from "./dom.js";

/** @import { PlayerView } from "./view.js" */

/** @param {string} mascot */
export const mascotArt = (mascot) => h("span.mascot", { "data-mascot": mascot }, art(mascot));

/**
 * It shrinks until its longest word fits the container that it is in.
 * @type {(tag: string, text: string) => HTMLElement}
 */
export function fitted(tag, text) {
  const width = (/** @type {string} */ word) => word.length + 0.7 * word.replace(/[^A-Zmw]/g, "").length;
  const letters = Math.max(...text.split(/\s+/).map(width));
  return h(`${tag}.shrinks`, { style: { "--letters": String(letters) } }, text);
}

/** @param {Pick<PlayerView, "name">} player */
export const playerName = ({ name }) => h("div.name", {}, fitted("h3", name));

/**
 * Apples that shrink to fill their box, and faint ones for the `room` that is left.
 * @type {(apples: PlayerView["pile"], room?: number) => HTMLElement}
 */
export function pile(apples, room = 0) {
  const count = Math.max(1, apples.length + room);
  const rows = [1, 2, 3, 4].map((lines) => `min(${100 / lines}cqh, ${99 / Math.ceil(count / lines)}cqw)`);
  return h(
    "div.pile",
    { "aria-hidden": true },
    h(
      "div",
      { style: { "--fits": `max(${rows})` } },
      apples.map((kind) => h("span", { "data-kind": kind }, amountArt(kind))),
      Array.from({ length: room }, () => h("span.room", {}, art("whole"))),
    ),
  );
}
