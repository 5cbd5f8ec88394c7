// @ts-check
// How a player is shown, wherever that is.
import { art, h } from "./dom.js";

/** @import { PlayerView } from "./view.js" */

/** @param {string} mascot */
export const mascotArt = (mascot) => h("span.mascot", { "data-mascot": mascot }, art(mascot));

/**
 * It shrinks to fit its longest word.
 * @param {Pick<PlayerView, "name">} player
 */
export function playerName({ name }) {
  const letters = Math.max(...name.split(/\s+/).map((word) => word.length));
  return h("div.name", {}, h("h3", { style: { "--letters": String(letters) } }, name));
}
