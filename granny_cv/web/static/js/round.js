// @ts-check
// The one open question of a round: who shouted, and whether rightly.
import { quiet, withKey, withSpace } from "./buttons.js";
import { $, button, h, icon, paint } from "./dom.js";
import { pickRoll } from "./evidence.js";
import { workings } from "./game.js";
import { fitted, mascotArt } from "./players.js";
import { act, page } from "./server.js";
import { t } from "./words.js";

/** @import { GameView, PromptView, RollView, RoundView } from "./view.js" */

/** The prompt, and the step of the game, at which somebody said that a shout was wrong. */
let wrongAt = "";
let scrolledTo = "";

/** @param {RollView | null} roll */
export function showRound(roll) {
  const { game, gameRevision, prompt, rolls } = page.state;
  $("round").hidden = !game;
  if (!game) return;
  const moment = `${prompt?.id} ${gameRevision}`;
  const missed = rolls.find((one) => one.unscored && one.id !== roll?.id && one.id !== roll?.double);
  const mayTie = roll?.round?.scored && !prompt?.text && !game.takeTurns && wrongAt !== moment;
  $("round").dataset.kind = prompt?.text ? "question" : "news";
  $("round").ariaLabel = t("the-round");
  paint(
    $("round"),
    [game, prompt, roll?.round, roll?.shouters, roll?.call, !roll?.counting, moment, wrongAt === moment, missed?.id],
    () => [
      h(
        "div.asked",
        {},
        heading(game, prompt, roll, wrongAt === moment),
        mayTie && h("p", {}, t("tie-hint")),
        aside(game, missed),
      ),
      prompt && roll?.round?.scored && !prompt.text && workings(game),
      prompt && answers(game, prompt, roll, moment),
    ],
  );
  // On a phone, a new question or a new roll may be out of sight.
  const news = prompt?.text ? prompt.id : (roll?.id ?? "");
  if (news !== scrolledTo && prompt?.text) $("round").scrollIntoView({ block: "nearest" });
  else if (news !== scrolledTo && !roll?.round?.scored) scrollTo(0, 0);
  scrolledTo = news;
}

/** @type {(game: GameView, prompt: PromptView | null, roll: RollView | null, isAboutWrong: boolean) => HTMLElement} */
function heading(game, prompt, roll, isAboutWrong) {
  const next = () => {
    const names = roll?.shouters.map((player) => game.players[player].name).join(", ");
    if (prompt?.kind === "piece") return names ? t("piece-first-for", { names }) : t("piece-first");
    if (prompt?.kind === "last-round") return t("last-round");
    if (game.winners.length) return t("game-over");
    if (game.hasRolled && !roll?.keptBack) return t("the-round");
    if (game.hasRolled) return game.takeTurns ? t("turn-counts", game.players[game.keeper]) : t("race-is-on");
    return t(game.takeTurns ? "turn-of" : "keeper-rolls", game.players[game.keeper]);
  };
  const text = isAboutWrong ? t("who-was-wrong") : (prompt?.text ?? next());
  return h("div.heading", { role: "status", class: text.length > 45 && "long" }, fitted("h2", text));
}

/** @type {(game: GameView, missed?: RollView) => HTMLElement} */
function aside(game, missed) {
  const { prompt } = page.state;
  const seeWhoWon = button(t("see-who-won"), () => act("recap"), { kind: "go" });
  const undo = () => act("undo", { revision: page.state.gameRevision });
  return h(
    "div.aside",
    {},
    missed && button(t("not-scored", missed), () => pickRoll(missed.id), { kind: "flagged" }),
    game.leftOut > 0 && h("p", {}, t("left-out")),
    game.showsRecap && game.lastRoll && quiet("see-last-round", () => pickRoll(game.lastRoll)),
    game.canUndo && quiet("undo", undo, "undo"),
    prompt?.kind === "last-round" && withSpace(seeWhoWon, !page.state.rolls.some((roll) => roll.counting)),
  );
}

/** @type {(game: GameView, prompt: PromptView, roll: RollView | null, moment: string) => import("./dom.js").Content} */
function answers(game, prompt, roll, moment) {
  if (prompt.kind === "recap" || prompt.kind === "piece") return null;
  if (prompt.text && prompt.kind !== "who") return yesOrNo(game, prompt);
  if (!roll?.round) return null;
  const { round } = roll;
  const isAboutWrong = wrongAt === moment;
  const turnTo = (/** @type {string} */ at) => () => {
    wrongAt = at;
    page.render();
  };
  if (game.takeTurns) return null;
  const others = isAboutWrong
    ? button(t("cancel"), turnTo(""))
    : [
        button(t(round.scored ? "one-was-wrong" : "first-was-wrong"), turnTo(moment), { icon: "wrong" }),
        !round.scored &&
          withKey(
            button(t("nobody"), () => act("nobody", { roll: roll.id })),
            "0",
          ),
      ];
  return [
    h(
      "div.shouters",
      {},
      round.mayShout.map((seat) => shouter(game, roll, round, seat, !isAboutWrong)),
    ),
    h("div.others", {}, others),
  ];
}

/** @type {(game: GameView, prompt: PromptView) => HTMLElement} */
function yesOrNo(game, { id, kind, roll, players, yesKey, noKey }) {
  const [yes, no] = kind === "new-roll" ? ["yes-thrown", "no-moved"] : ["yes", "no"];
  /** @type {(key: string, isYes: boolean) => HTMLElement} */
  const decide = (key, isYes) =>
    button(t(key), () => act("decide", { prompt: id, yes: isYes }), {
      kind: isYes ? "go" : "danger",
      icon: isYes ? "right" : "wrong",
    });
  /** @param {number} player */
  const only = (player) =>
    button(t("only", game.players[player]), () =>
      act("judge", { roll, right: [player], wrong: players.filter((other) => other !== player) }),
    );
  return h(
    "div.answers",
    {},
    withKey(decide(yes, true), yesKey),
    withKey(decide(no, false), noKey),
    players.length > 1 && h("div.others", {}, players.map(only)),
  );
}

/**
 * A second tap takes the mark off.
 * @type {(game: GameView, roll: RollView, round: RoundView, player: number, right: boolean) => HTMLElement}
 */
function shouter(game, roll, round, player, right) {
  const { name, mascot } = game.players[player];
  const mark = round.right.includes(player) ? "right" : round.wrong.includes(player) && "wrong";
  const verdict = right ? mark || "right" : "wrong";
  const onclick = () =>
    mark === verdict
      ? act("unmark", { roll: roll.id, player })
      : act("shout", { roll: roll.id, player, right, call: roll.call });
  const attributes = {
    type: "button",
    class: mark,
    "data-key": `player-${player}`,
    "data-mascot": mascot,
    "aria-pressed": mark === verdict,
    onclick,
  };
  const element = h(
    "button",
    attributes,
    mark ? icon(mark) : mascotArt(mascot),
    h("span.name", { "aria-hidden": true }, fitted("b", name)),
    h("span.unseen", {}, t(`was-${verdict}`, { name })),
  );
  return right ? withKey(element, String(player + 1)) : element;
}
