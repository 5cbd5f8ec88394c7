// @ts-check
// The score of the whole game.
import { $, art, h, paint } from "./dom.js";
import { mascotArt, pile, playerName } from "./players.js";
import { page } from "./server.js";
import { figures, t } from "./words.js";

/** @import { GameView, PlayerView } from "./view.js" */

export function showGame() {
  const { game } = page.state;
  $("game").hidden = !game || game.showsRecap; // the recap has the piles
  $("table").classList.toggle("with-game", Boolean(game));
  if (!game) return;
  $("game").ariaLabel = t("score");
  paint($("game"), game, () => [
    h(
      "ul.players",
      { "data-count": game.players.length },
      game.players.map((player, seat) => playerCard(game, player, seat)),
    ),
    stores(game),
  ]);
}

/** @param {GameView} game */
export function workings({ players }) {
  /** @param {PlayerView} player */
  const line = ({ name, mascot, working }) =>
    working && h("li", {}, mascotArt(mascot), h("span.unseen", {}, `${name}: `), working);
  return h("ul.workings", {}, players.map(line));
}

/** @type {(game: GameView, player: PlayerView, seat: number) => HTMLElement} */
function playerCard(game, player, seat) {
  const { apples, change, mascot, buzzerKey, lead } = player;
  const won = game.winners.includes(seat);
  const keeps = seat === game.keeper && !game.winners.length;
  return h(
    "li.player.card",
    { class: won ? "winner" : keeps && "keeper", "data-mascot": mascot },
    mascotArt(mascot),
    playerName(player),
    h(
      "p.signs",
      {},
      (won || keeps) && h("span.badge", {}, t(won ? "winner" : game.takeTurns ? "turn" : "keeper")),
      buzzerKey && h("kbd.buzzer-key", { title: t("extra.buzzers") }, buzzerKey, lead > 0 && ` +${lead} s`),
      h("kbd", { title: t("number-key") }, seat + 1),
    ),
    pile(player.pile),
    h(
      "p.apples",
      {},
      change !== 0 && h("span.change", { class: change < 0 && "loss" }, figures(change, true)),
      h("strong", {}, figures(apples)),
      h("span.unseen", {}, t("apples")),
    ),
  );
}

/** @param {GameView} game */
function stores({ basket, basketPile, basketRoom, goal, orchard }) {
  /** @type {(drawing: string, title: string, amount: string) => HTMLElement} */
  const store = (drawing, title, amount) =>
    h("div.store", {}, art(drawing), h("small", {}, title), h("strong", { id: `in-${drawing}` }, amount));
  return h(
    "div.stores.card",
    {},
    store("basket", t("basket"), t("of", { count: figures(basket), goal: figures(goal) })),
    pile(basketPile, basketRoom),
    store("tree", t("orchard"), figures(orchard)),
  );
}
