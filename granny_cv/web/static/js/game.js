// @ts-check
// The score of the whole game, and who shouted.
import { $, art, button, h, icon, paint } from "./dom.js";
import { pickRoll } from "./evidence.js";
import { mascotArt, playerName } from "./players.js";
import { act, page } from "./server.js";
import { callText, figures, t } from "./words.js";

/**
 * @import { GameView, PlayerView, RollView, RoundView } from "./view.js"
 * @typedef {RoundView & Pick<RollView, "id" | "number" | "call" | "claimed">} Round
 */

/** The revision of a finished game whose last round the players want to mark again. */
let reopenedAt = -1;

/** @param {RollView | null} roll */
export function showGame(roll) {
  const { game, gameRevision, rolls } = page.state;
  $("game").hidden = !game;
  $("table").classList.toggle("with-game", Boolean(game));
  if (!game) return;
  $("game").classList.toggle("over", game.spacePlaysAgain && !isMarkable(game));
  $("game").ariaLabel = t("score");
  const round =
    roll?.round && !game.question
      ? { id: roll.id, number: roll.number, call: roll.call, claimed: roll.claimed, ...roll.round }
      : null;
  const missed = rolls.slice(1).find((one) => one.unscored && one.id !== roll?.id);
  const undo = () => act("undo", { revision: gameRevision });
  paint($("game"), [game, round, gameRevision, missed?.id, reopenedAt], () => [
    h(
      "div.prompt",
      {},
      prompt(game, round),
      missed && button(t("not-scored", missed), () => pickRoll(missed.id), { kind: "flagged" }),
      game.leftOut > 0 && h("p", {}, t("left-out")),
      h("span.grow"),
      game.steps > 0 && button(t("undo"), undo, { kind: "quiet", icon: "undo" }),
    ),
    round?.scored && workings(game),
    h(
      "ul.players",
      { "data-count": game.players.length },
      game.players.map((player, seat) => playerCard(game, round, player, seat)),
    ),
    stores(game),
  ]);
}

/** @type {(game: GameView, round: Round | null) => import("./dom.js").Content} */
function prompt(game, round) {
  /** @type {(key: string, blanks?: object) => HTMLElement} */
  const say = (key, blanks) => h("h2", {}, t(key, blanks));
  if (game.question) {
    const { roll, player, call } = game.question;
    /** @param {boolean} right */
    const answer = (right) => () => act("shout", { roll, player, right, call });
    const { name } = game.players[player];
    return [
      say("ask-again", { name, call: callText(call) }),
      button(t("yes"), answer(true), { kind: "go" }),
      button(t("no"), answer(false)),
    ];
  }
  if (game.winners.length) {
    const reopen = () => {
      reopenedAt = page.state.gameRevision;
      page.render();
    };
    return [say("game-over"), round && !isMarkable(game) && button(t("reopen-round"), reopen, { kind: "quiet" })];
  }
  if (round && !round.scored) {
    if (game.takeTurns) return say("counted-right", game.players[round.turn]);
    return [say("who-shouted"), button(t("nobody"), () => act("nobody", { roll: round.id }))];
  }
  const hint =
    round?.claimed && round.last !== null
      ? t("wrong-hint", game.players[round.last])
      : round && round.last !== null && !game.takeTurns && t("tie-hint", round);
  return [say(game.takeTurns ? "turn-of" : "keeper-rolls", game.players[game.keeper]), hint && h("p", {}, hint)];
}

/** @param {GameView} game */
const isMarkable = (game) => !game.winners.length || page.state.picked || reopenedAt === page.state.gameRevision;

/** @param {GameView} game */
export function workings({ players }) {
  /** @param {PlayerView} player */
  const line = ({ name, mascot, working }) =>
    working && h("li", {}, mascotArt(mascot), h("span.unseen", {}, `${name}: `), working);
  return h("ul.workings", {}, players.map(line));
}

/** @type {(game: GameView, round: Round | null, player: PlayerView, seat: number) => HTMLElement} */
function playerCard(game, round, player, seat) {
  const { name, apples, change, mascot, buzzerKey, lead } = player;
  const won = game.winners.includes(seat);
  const keeps = seat === game.keeper && !game.winners.length;
  const isOpen = round?.mayShout.includes(seat) && isMarkable(game);
  return h(
    "li.player.card",
    { class: won ? "winner" : keeps && "keeper", "data-mascot": mascot },
    mascotArt(mascot),
    playerName(player),
    h(
      "p.apples",
      {},
      h("strong", {}, figures(apples)),
      h("span.unseen", {}, t("apples")),
      change !== 0 && h("span.change", { class: change < 0 && "loss" }, figures(change, true)),
    ),
    h(
      "p.signs",
      {},
      h("kbd", { title: t("number-key") }, seat + 1),
      buzzerKey && h("kbd.buzzer-key", { title: t("extra.buzzers") }, buzzerKey, lead > 0 && ` +${lead} s`),
      (won || keeps) && h("span.badge", {}, t(won ? "winner" : game.takeTurns ? "turn" : "keeper")),
    ),
    h(
      "div.marks",
      { class: round?.scored && "scored" },
      round && isOpen && [mark(round, "right", name, seat), mark(round, "wrong", name, seat)],
    ),
  );
}

/** @type {(round: Round, verdict: "right" | "wrong", name: string, player: number) => HTMLElement} */
function mark(round, verdict, name, player) {
  const isMarked = round[verdict].includes(player);
  const onclick = () =>
    isMarked
      ? act("unmark", { roll: round.id, player })
      : act("shout", { roll: round.id, player, right: verdict === "right", call: round.call });
  const attributes = {
    type: "button",
    "data-key": `${verdict}-${player}`,
    "aria-label": t(`was-${verdict}`, { name }),
    "aria-pressed": isMarked,
    onclick,
  };
  return h(`button.${verdict}`, attributes, icon(verdict));
}

/** @param {GameView} game */
function stores({ basket, goal, orchard }) {
  /** @type {(drawing: string, title: string, amount: string, extra?: HTMLElement) => HTMLElement} */
  const store = (drawing, title, amount, extra) =>
    h(
      "div.store",
      {},
      art(drawing),
      h("p", {}, h("small", {}, title), h("strong", { id: `in-${drawing}` }, amount), extra),
    );
  const filled = h("span.meter", {}, h("span", { style: { width: `${(100 * basket) / goal}%` } }));
  return h(
    "div.stores.card",
    {},
    store("basket", t("basket"), t("of", { count: figures(basket), goal: figures(goal) }), filled),
    store("tree", t("orchard"), figures(orchard)),
  );
}
