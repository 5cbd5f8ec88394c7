// The score of the whole game, and who shouted.
import { quiet } from "./buttons.js";
import { BUZZER_KEYS } from "./buzzers.js";
import { askFirst } from "./dialog.js";
import { $, art, button, h, icon, paint } from "./dom.js";
import { pickRoll } from "./evidence.js";
import { newGame } from "./new-game.js";
import { setPiles } from "./piles.js";
import { act, page, toast } from "./server.js";
import { callText, figures, t } from "./words.js";

export function showGame(roll) {
  const { game, gameRevision, endedGame } = page.state;
  $("game").hidden = !game;
  $("table").classList.toggle("with-game", Boolean(game));
  if (!game) return;
  $("game").ariaLabel = t("score");
  const { id, number, call, claimed } = roll ?? {};
  const round = roll?.round && !game.question ? { id, number, call, claimed, ...roll.round } : null;
  // Beside an earlier roll, only that roll's own gains and losses make sense.
  const changes = roll?.round?.changes ?? game.players.map(({ change }) => (page.picked ? 0 : change));
  const missed = page.state.rolls.slice(1).find((one) => one.unscored && one.id !== id);
  paint($("game"), [game, round, changes, gameRevision, missed?.id, page.state.settings.buzzers], () => [
    h(
      "div.prompt",
      { class: game.winners.length > 0 && "won" },
      prompt(game, round),
      missed && !game.winners.length && button(t("not-scored", missed), () => pickRoll(missed.id), { kind: "flagged" }),
      game.leftOut > 0 && h("p", {}, t("left-out")),
    ),
    h(
      "ul.players",
      {},
      game.players.map((player, seat) => playerCard(game, round, { ...player, change: changes[seat] }, seat)),
    ),
    stores(game),
    gameButtons(game, gameRevision, endedGame),
  ]);
}

function prompt(game, round) {
  const say = (key, blanks) => h("h2", {}, t(key, blanks));
  const { name } = game.players[game.keeper];
  if (game.question) {
    const { roll, player, call } = game.question;
    const answer = (right) => () => act("shout", { roll, player, right, call });
    return [
      say("ask-again", { name: game.players[player].name, call: callText(call) }),
      button(t("yes"), answer(true), { kind: "go" }),
      button(t("no"), answer(false)),
    ];
  }
  if (game.winners.length)
    return [art("crown"), h("h2", {}, game.ending), button(t("play-again"), newGame, { kind: "go" })];
  if (round && !round.scored) {
    if (game.takeTurns) return say("counted-right", game.players[round.turn]);
    return [say("who-shouted"), button(t("nobody"), () => act("nobody", { roll: round.id }))];
  }
  return [
    say(game.takeTurns ? "turn-of" : "keeper-rolls", { name }),
    round?.claimed
      ? h("p", {}, t("wrong-hint", game.players[round.last]))
      : round && !game.takeTurns && h("p", {}, t("tie-hint", round)),
  ];
}

function gameButtons({ steps }, revision, endedGame) {
  async function end() {
    const refusal = await act("end-game", { revision });
    page.endedAt = refusal ? null : page.state.gameRevision;
    page.render();
    return refusal;
  }
  async function undo() {
    const { count } = page.state.spoken;
    await act("undo", { steps, revision });
    if (page.state.spoken.count !== count) toast(page.state.spoken.text);
  }
  return h(
    "div.game-buttons",
    {},
    button(t("undo"), undo, { kind: "quiet", icon: "undo", disabled: !steps && !endedGame }),
    quiet("piles", setPiles),
    quiet("end-game", () => askFirst("end-game", end, () => page.state.gameRevision)),
  );
}

function playerCard(game, round, { name, apples, change }, seat) {
  const won = game.winners.includes(seat);
  const keeps = seat === game.keeper && !game.winners.length;
  const mark = (verdict) =>
    h(
      `button.${verdict}`,
      {
        type: "button",
        "data-key": `${verdict}-${seat}`,
        "aria-label": t(`was-${verdict}`, { name }),
        "aria-pressed": round[verdict].includes(seat),
        onclick: () =>
          round[verdict].includes(seat)
            ? act("unmark", { roll: round.id, player: seat })
            : act("shout", { roll: round.id, player: seat, right: verdict === "right", call: round.call }),
      },
      icon(verdict),
      h("span", {}, t(verdict)),
    );
  return h(
    "li.player.card",
    { class: won ? "winner" : keeps && "keeper" },
    h(
      "div.who",
      {},
      h("kbd", { title: t("number-key") }, seat + 1),
      h("h3", {}, name),
      page.state.settings.buzzers && h("kbd.buzzer-key", { title: t("extra.buzzers") }, BUZZER_KEYS[seat]),
      (won || keeps) && h("span.badge", {}, t(won ? "winner" : game.takeTurns ? "turn" : "keeper")),
    ),
    h(
      "p.apples",
      {},
      art(won ? "crown" : "whole"),
      h("strong", {}, figures(apples)),
      h("span.unseen", {}, t("apples")),
      change !== 0 && h("span.change", { class: change < 0 && "loss" }, figures(change, true)),
    ),
    h(
      "div.marks",
      { class: round?.scored && "scored" },
      round?.mayShout.includes(seat) && ["right", "wrong"].map(mark),
    ),
  );
}

function stores({ basket, goal, orchard }) {
  const store = (drawing, title, amount, extra) =>
    h(
      "div.store",
      {},
      art(drawing),
      h("p", {}, h("small", {}, title), h("strong", { id: `in-${drawing}` }, amount), extra),
    );
  const filled = h(
    "span.meter",
    {},
    h("span", { style: { width: `${Math.min(100, (100 * basket) / goal)}%` } }),
  );
  return h(
    "div.stores.card",
    {},
    store("basket", t("basket"), t("of", { count: figures(basket), goal: figures(goal) }), filled),
    store("tree", t("orchard"), figures(orchard)),
  );
}
