// @ts-check
// The end of a game: who won, and how it went for each.
import { withSpace } from "./buttons.js";
import { art, button, h, icon } from "./dom.js";
import { fitted, mascotArt, playerName } from "./players.js";
import { act, page } from "./server.js";
import { figures, t } from "./words.js";

/** @import { GameView, PlayerView } from "./view.js" */

/** @param {GameView} game */
export function recap({ players, winners, ending }) {
  /** @type {(player: PlayerView, seat: number) => HTMLElement} */
  const row = (player, seat) =>
    h(
      "tr",
      { class: winners.includes(seat) && "winner" },
      h("th", { scope: "row" }, h("div", {}, mascotArt(player.mascot), playerName(player))),
      [figures(player.apples), player.recap.right, player.recap.wrong, figures(player.recap.best, true)].map((cell) =>
        h("td", {}, cell),
      ),
    );
  /** @type {(key: string, sign?: Element) => HTMLElement} */
  const heading = (key, sign) =>
    h("th", { scope: "col", class: key }, sign, h("span", { class: sign && "unseen" }, t(key)));
  const headings = h(
    "tr",
    {},
    h("td"),
    heading("apples", art("whole")),
    heading("right", icon("right")),
    heading("wrong", icon("wrong")),
    heading("best-round"),
  );
  return [
    h("div.won", { class: winners.length > 2 && "shared" }, art("crown"), fitted("h2", ending)),
    h("table.recap", {}, h("thead", {}, headings), h("tbody", {}, players.map(row))),
  ];
}

/** @param {GameView} game */
export function ending(game) {
  const again = () => act("play-again", { revision: page.state.gameRevision });
  return [recap(game), withSpace(button(t("play-again"), again, { kind: "big", "data-key": "again" }), true)];
}
