// @ts-check
// Everything that a round does not need.
import { enterByHand, revisionOf, version } from "./corrections.js";
import { askFirst, closeDialog, openDialog } from "./dialog.js";
import { button, group, h } from "./dom.js";
import { lastRolls, photoButton } from "./evidence.js";
import { howToPlay } from "./how-to-play.js";
import { newGame } from "./new-game.js";
import { setPiles } from "./piles.js";
import { isListening } from "./recent-past.js";
import { openReplay } from "./replay.js";
import { openReport } from "./report.js";
import { act, page, rollOnShow } from "./server.js";
import { openSettings } from "./settings.js";
import { t } from "./words.js";

/** @import { RollView } from "./view.js" */

/** @type {(key: string, icon: string, choose: () => unknown) => HTMLElement} */
const item = (key, icon, choose) => button(t(key), choose, { icon });
/** @type {(action: string, values: object) => () => unknown} */
const closingFor = (action, values) => () => {
  closeDialog();
  return act(action, values);
};

export function openMenu() {
  const build = () => {
    const roll = rollOnShow();
    return h("div.menu", {}, roll && !roll.repeated && thisRoll(roll), otherRolls(), game(), help());
  };
  openDialog("menu", build, { inputs: () => [page.state.rolls, page.state.onShow, page.state.gameRevision] });
}

/** @param {RollView} roll */
function thisRoll(roll) {
  const send = () => act("repeat", version(roll));
  const voidIt = roll.round?.scored
    ? () => askFirst("void-paid", send, revisionOf(roll))
    : closingFor("repeat", version(roll));
  return group(
    t("roll", roll),
    !roll.keptBack && item(roll.call === null ? "say-it" : "say-again", "sound", closingFor("reveal", version(roll))),
    item("void-roll", "wrong", voidIt),
    // Only the newest roll is still in the microphone's memory.
    isListening() && !page.state.picked && item("replay", "play", openReplay),
    Boolean(roll.photo) &&
      !roll.keptBack &&
      !page.state.camera.demo &&
      item("report-roll", "save", () => openReport(roll.id)),
  );
}

const otherRolls = () =>
  group(
    t("other-rolls"),
    lastRolls(closeDialog),
    photoButton(closeDialog),
    item("by-hand", "pencil", enterByHand),
    page.state.rolls.some((roll) => roll.photo) &&
      !page.state.camera.demo &&
      item("report-evening", "save", () => openReport(null)),
  );

function game() {
  const { game, endedGame, gameRevision: revision } = page.state;
  const end = () =>
    askFirst(
      "end-game",
      () => act("end-game", { revision }),
      () => page.state.gameRevision,
    );
  return group(
    t("the-game"),
    item("new-game", "people", newGame),
    game && [item("piles", "add", setPiles), item("end-game", "wrong", end)],
    endedGame && item("bring-back", "undo", closingFor("bring-back", { revision })),
  );
}

const help = () =>
  group(
    t("more-things"),
    item("how-to-play", "book", howToPlay),
    item("practice", "play", () => location.assign("/practice")),
    item("settings", "sliders", openSettings),
  );
