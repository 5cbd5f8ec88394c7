import { closeUnlessRefused, openDialog } from "./dialog.js";
import { button, choice, group, h } from "./dom.js";
import { act, page } from "./server.js";
import { t } from "./words.js";

const SEATS = 6;

export const bringBack = () => act("undo", { steps: 0, revision: page.state.gameRevision });

const isSpecial = (seat) => seat.language || seat.spared || seat.head_start;

/** A player's language and handicap. Its menus change `seat`. */
function seatRow(name, seat) {
  const menu = (key, options, isChosen) =>
    h(
      "select",
      { "aria-label": t(key, { name }), onchange: ({ target }) => Object.assign(seat, options[target.selectedIndex][1]) },
      options.map(([text, values]) => h("option", { selected: isChosen(values) }, text)),
    );
  const languages = [[t("table-language"), null], ["English", "en"], ["Español", "es"]];
  const handicaps = [
    [t("no-handicap"), { spared: false, head_start: 0 }],
    [t("no-penalty"), { spared: true, head_start: 0 }],
    ...[2, 4, 6, 10].map((count) => [t("head-start", { count }), { spared: false, head_start: 2 * count }]),
  ];
  const matches = (values) => Object.entries(values).every(([key, value]) => seat[key] === value);
  return h(
    "li",
    {},
    h("span.grow", {}, name),
    menu("language-of", languages.map(([text, language]) => [text, { language }]), matches),
    menu("handicap-of", handicaps, matches),
  );
}

export function newGame() {
  const { game, endedGame, gameRevision: revision, players: remembered } = page.state;
  const seats = new Map(Object.entries(remembered.known).map(([name, seat]) => [name.toLowerCase(), { ...seat }]));
  const build = () => {
    const names = Array.from({ length: SEATS }, (_, seat) =>
      h("input", {
        type: "text",
        maxlength: 24,
        autocomplete: "off",
        autofocus: seat === 0,
        list: "known-players",
        value: game ? game.players[seat]?.name : remembered.last_game[seat],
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

    const ownWays = h("ul.rows.seats");
    const known = Object.keys(remembered.known).map((value) => h("option", { value }));

    function seatOf(name) {
      if (!seats.has(name.toLowerCase())) seats.set(name.toLowerCase(), { language: null, spared: false, head_start: 0 });
      return seats.get(name.toLowerCase());
    }

    function update() {
      ownWays.replaceChildren(...players().map((name) => seatRow(name, seatOf(name))));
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
      act("new-game", { players: players(), seats: players().map(seatOf), ...rules, revision }).then(closeUnlessRefused);
    }

    update();
    return h(
      "form",
      { onsubmit: start },
      group(t("players"), h("p", {}, t("players-hint")), h("div.names", { oninput: update }, names)),
      h("datalist", { id: "known-players" }, known),
      h("details", { open: players().map(seatOf).some(isSpecial) }, h("summary", {}, t("own-ways")), ownWays),
      group(t("style"), h("div.side-by-side", {}, race, turns), penaltyChoice),
      h("label.field", {}, t("goal"), goal),
      h("button.big", {}, t("start-game")),
      !game && endedGame && button(t("bring-back"), bringBack, { kind: "quiet", icon: "undo" }),
    );
  };
  openDialog("new-game", build, { about: () => page.state.gameRevision });
}
