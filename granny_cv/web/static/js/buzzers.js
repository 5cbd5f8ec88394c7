// @ts-check
// Who was first.
import { h } from "./dom.js";
import { page } from "./server.js";
import { t } from "./words.js";

/** @import { Placing, RollView } from "./view.js" */

/** @param {RollView | null} roll */
export function buzzOrder(roll) {
  const { game, settings } = page.state;
  return roll && game && settings.buzzers ? orderList(roll.buzzes, game.players) : null;
}

/** @type {(placings: Placing[], players: Array<{name: string}>) => HTMLElement | null} */
export function orderList(placings, players) {
  const buzzes = placings.filter(({ player }) => players[player]);
  if (!buzzes.length) return null;
  const isTie = buzzes.filter((one) => one.is_first).length > 1;
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  /** @param {Placing} placing */
  function line({ player, is_first, behind }) {
    const gap = is_first
      ? t(isTie ? "buzz-tie" : "buzz-first")
      : t("buzz-behind", { seconds: behind.toLocaleString(document.documentElement.lang, digits) });
    return h("li", { class: is_first && "first" }, h("strong", {}, players[player].name), " ", gap);
  }
  return h("ol.buzzes", { "aria-label": t("who-was-first") }, buzzes.map(line));
}
