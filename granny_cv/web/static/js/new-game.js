import { closeUnlessRefused, openDialog } from "./dialog.js";
import { button, choice, group, h } from "./dom.js";
import { act, page } from "./server.js";
import { t } from "./words.js";

const SEATS = 6;

export const bringBack = () => act("undo", { steps: 0, revision: page.state.gameRevision });

export function newGame() {
  const { game, endedGame, gameRevision: revision } = page.state;
  const build = () => {
    const names = Array.from({ length: SEATS }, (_, seat) =>
      h("input", {
        type: "text",
        maxlength: 24,
        autocomplete: "off",
        autofocus: seat === 0,
        value: game?.players[seat]?.name,
        placeholder: t("player", { number: seat + 1 }),
        "aria-label": t("player", { number: seat + 1 }),
      }),
    );
    const goal = h("input", {
      type: "number",
      min: 1,
      max: 80,
      required: true,
      value: game ? game.goal / 2 : 12,
    });
    const players = () => names.map(({ value }) => value.trim()).filter(Boolean);
    let takeTurns = game?.takeTurns ?? false;
    let penalty = Boolean(game?.takeTurns && game.penalty);
    const style = (turns) => () => {
      takeTurns = turns;
      update();
    };
    const race = choice("radio", "style", t("race"), t("race-hint"), false, style(false));
    const turns = choice("radio", "style", t("turns"), t("turns-hint"), false, style(true));
    const penaltyChoice = choice("checkbox", "penalty", t("penalty"), null, penalty, (on) => (penalty = on));
    const inTurns = () => takeTurns || players().length === 2;

    function update() {
      race.control.disabled = players().length === 2;
      (inTurns() ? turns : race).control.checked = true;
      penaltyChoice.hidden = !inTurns();
      const different = new Set(players().map((name) => name.normalize().toLowerCase())).size;
      names[0].setCustomValidity(
        players().length < 2 ? t("two-names") : different < players().length ? t("same-names") : "",
      );
    }

    function start(event) {
      event.preventDefault();
      const rules = { goal: Number(goal.value), take_turns: inTurns(), penalty: penalty || !inTurns() };
      act("new-game", { players: players(), ...rules, revision }).then(closeUnlessRefused);
    }

    update();
    return h(
      "form",
      { onsubmit: start },
      group(t("players"), h("p", {}, t("players-hint")), h("div.names", { oninput: update }, names)),
      group(t("style"), h("div.side-by-side", {}, race, turns), penaltyChoice),
      h("label.field", {}, t("goal"), goal),
      h("button.big", {}, t("start-game")),
      !game && endedGame && button(t("bring-back"), bringBack, { kind: "quiet", icon: "undo" }),
    );
  };
  openDialog("new-game", build, { about: () => page.state.gameRevision });
}
