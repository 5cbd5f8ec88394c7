// @ts-check
import { closeUnlessRefused, openDialog } from "./dialog.js";
import { choice, group, h } from "./dom.js";
import { mascotArt } from "./players.js";
import { act, page } from "./server.js";
import { figures, t } from "./words.js";

/** @import { Seat } from "./view.js" */

/** @param {Seat} seat */
const isSpecial = (seat) => Boolean(seat.language || seat.spared || seat.head_start || seat.lead);

/**
 * A player's language and handicaps. Its controls change `seat`.
 * @type {(name: string, seat: Seat) => HTMLElement}
 */
function seatRow(name, seat) {
  /** @type {(key: string, field: keyof Seat, options: Array<[string, string | number | null]>) => HTMLElement} */
  function menu(key, field, options) {
    const all = options.map(([text, value]) => h("option", { selected: seat[field] === value }, text));
    const select = h("select", { "aria-label": t(key, { name }) }, all);
    select.onchange = () => Object.assign(seat, { [field]: options[select.selectedIndex][1] });
    return select;
  }
  /** @type {(key: string, values: number[], written: (value: number) => string) => Array<[string, number]>} */
  const amounts = (key, values, written) =>
    values.map((value) => [t(value ? key : `no-${key}`, { count: written(value) }), value]);
  const spared = choice("checkbox", "spared", t("no-penalty"), null, seat.spared, (on) =>
    Object.assign(seat, { spared: on }),
  );
  spared.control?.setAttribute("aria-label", `${name}: ${t("no-penalty")}`);
  return h(
    "li",
    {},
    h("strong", {}, name),
    menu("language-of", "language", [
      [t("table-language"), null],
      ["English", "en"],
      ["Español", "es"],
    ]),
    menu("head-start-of", "head_start", amounts("head-start", page.state.newGame.headStarts, figures)),
    menu("lead-of", "lead", amounts("lead", page.state.newGame.leads, String)),
    spared,
  );
}

export function newGame() {
  openDialog("new-game", form, { about: () => page.state.gameRevision });
}

function form() {
  const { game, gameRevision: revision, players: remembered, mascots, newGame: offered } = page.state;
  const seats = new Map(Object.entries(remembered.known).map(([name, seat]) => [name.toLowerCase(), { ...seat }]));
  const pictures = [...mascots]; // by place
  const names = Array.from({ length: offered.seats }, (_, at) => {
    const label = t("player", { number: at + 1 });
    const value = game ? game.players[at]?.name : remembered.last_game[at];
    const attributes = {
      type: "text",
      maxlength: offered.longestName,
      autocomplete: "off",
      list: "known-players",
      autofocus: at === 0,
    };
    return h("input", { ...attributes, value, placeholder: label, "aria-label": label });
  });
  const pickers = names.map((_, at) =>
    h("button", {
      type: "button",
      class: "picker",
      "data-repeats": "yes",
      "data-key": `picture-${at}`,
      onclick: () => nextPicture(at),
    }),
  );
  const goal = h("input", { type: "number", min: 1, max: offered.mostGoal, required: true, value: offered.goal });
  const ways = { takeTurns: game?.takeTurns ?? false, penalty: Boolean(game?.takeTurns && game.penalty) };
  /** @param {Partial<typeof ways>} change */
  const choose = (change) => Object.assign(ways, change) && update();
  const race = choice("radio", "style", t("race"), t("race-hint"), false, () => choose({ takeTurns: false }));
  const turns = choice("radio", "style", t("turns"), t("turns-hint"), false, () => choose({ takeTurns: true }));
  const penalty = choice("checkbox", "penalty", t("penalty"), null, ways.penalty, (on) => choose({ penalty: on }));
  const ownWays = h("ul.rows.seats");
  const details = h("details", {}, h("summary", {}, t("own-ways")), ownWays);
  const players = () => names.map(({ value }) => value.trim()).filter(Boolean);
  const cannotRace = () => offered.cannotRace.includes(players().length);
  const inTurns = () => ways.takeTurns || cannotRace();

  /** @param {string} name */
  function seatOf(name) {
    const seat = seats.get(name.toLowerCase()) ?? {
      language: null,
      spared: false,
      head_start: 0,
      lead: 0,
      mascot: null,
    };
    seats.set(name.toLowerCase(), seat);
    return seat;
  }

  /** @type {(at: number, mascot: string) => void} */
  function givePicture(at, mascot) {
    pictures[pictures.indexOf(mascot)] = pictures[at];
    pictures[at] = mascot;
  }

  /** @param {number} at */
  function nextPicture(at) {
    givePicture(at, mascots[(mascots.indexOf(pictures[at]) + 1) % mascots.length]);
    update();
  }

  /** @param {number} at */
  function recall(at) {
    const { mascot } = seatOf(names[at].value.trim());
    if (mascot && pictures.includes(mascot)) givePicture(at, mascot);
    update();
  }

  function update() {
    for (const [at, picker] of pickers.entries()) {
      picker.replaceChildren(mascotArt(pictures[at]));
      picker.ariaLabel = t("picture-of", { number: at + 1, picture: t(`mascot.${pictures[at]}`) });
    }
    ownWays.replaceChildren(...players().map((name) => seatRow(name, seatOf(name))));
    if (players().map(seatOf).some(isSpecial)) details.open = true; // a remembered handicap is never applied unseen
    race.control?.toggleAttribute("disabled", cannotRace());
    Object.assign((inTurns() ? turns : race).control ?? {}, { checked: true });
    penalty.hidden = !inTurns();
  }

  /** @param {Event} event */
  function start(event) {
    event.preventDefault();
    const chosen = names.flatMap(({ value }, at) =>
      value.trim() ? { ...seatOf(value.trim()), mascot: pictures[at] } : [],
    );
    const rules = { goal: goal.valueAsNumber, take_turns: ways.takeTurns, penalty: ways.penalty };
    act("new-game", { players: players(), seats: chosen, ...rules, revision }).then(closeUnlessRefused);
  }

  for (const [at, input] of names.entries()) {
    input.oninput = () => recall(at);
    recall(at);
  }
  return h(
    "form",
    { onsubmit: start },
    group(
      t("players"),
      h("p", {}, t("players-hint")),
      h(
        "div.names",
        {},
        names.map((input, at) => h("div", {}, pickers[at], input)),
      ),
    ),
    h(
      "datalist",
      { id: "known-players" },
      Object.keys(remembered.known).map((value) => h("option", { value })),
    ),
    details,
    group(t("style"), h("div.side-by-side", {}, race, turns), penalty),
    h("label.field", {}, t("goal"), goal),
    h("button.big", {}, t("start-game")),
  );
}
