import { quiet } from "./buttons.js";
import { pressSpace, showCall } from "./call.js";
import { closeDialog, refreshDialog } from "./dialog.js";
import { $, art, button, h, paint } from "./dom.js";
import { showEvidence } from "./evidence.js";
import { leaveFirstRun, showFirstRun } from "./first-run.js";
import { showGame } from "./game.js";
import { howToPlay } from "./how-to-play.js";
import { keepLive } from "./live.js";
import { newGame } from "./new-game.js";
import { act, explain, follow, page } from "./server.js";
import { openSettings } from "./settings.js";
import { t } from "./words.js";

function shownRoll() {
  const { rolls } = page.state;
  const roll = rolls.find(({ id }) => id === page.picked) ?? rolls[0];
  // Out of touch with the camera, the page cannot say that a roll still lies there.
  return roll && page.link !== "ok" ? { ...roll, place: "earlier" } : roll;
}

page.render = () => {
  const { state } = page;
  if (state) document.documentElement.lang = state.language;
  showWarnings();
  if (!state) return;
  document.title = t("title");
  showHeader();
  $("first-run").hidden = !state.firstRun;
  $("table").hidden = Boolean(state.firstRun);
  if (state.firstRun) {
    paint($("stage"), null, () => null); // it gives up the live picture
    showFirstRun();
  } else {
    paint($("guide-picture"), null, () => null);
    leaveFirstRun();
    for (const show of [showCall, showEvidence, showGame]) show(shownRoll());
  }
  paint($("spoken"), state.spoken, () => h("p", {}, state.spoken.text));
  refreshDialog();
};

function showHeader() {
  const { firstRun, game } = page.state;
  paint($("top"), [Boolean(firstRun), Boolean(game)], () => [
    h("h1", {}, art("whole"), t("title")),
    h(
      "nav",
      {},
      !firstRun && !game && button(t("keep-score"), newGame, { icon: "people" }),
      button(t("how-to-play"), howToPlay, { icon: "book" }),
      button(t("settings"), openSettings, { icon: "sliders" }),
    ),
  ]);
}

function showWarnings() {
  const warnings = page.link === "ok" ? (page.state?.warnings ?? []) : [{ code: page.link, lasting: true }];
  const line = (warning) =>
    h(
      "div.note",
      {},
      h("p", {}, explain(warning)),
      !warning.lasting && quiet("close", () => act("dismiss", { code: warning.code })),
    );
  paint($("warnings"), warnings, () => warnings.map(line));
}

// At the table Space is always the big button, whatever was clicked last. Enter presses the others.
const isBigButton = ({ code }) => code === "Space" && page.state && !page.state.firstRun && !$("dialog").open;

addEventListener("keydown", (event) => {
  if (!isBigButton(event)) return;
  event.preventDefault();
  if (!event.repeat) pressSpace(shownRoll());
});
addEventListener("keyup", (event) => isBigButton(event) && event.preventDefault());

$("dialog").addEventListener("pointerdown", ({ clientX, clientY }) => {
  const { left, right, top, bottom } = $("dialog").getBoundingClientRect();
  if (clientX < left || clientX > right || clientY < top || clientY > bottom) closeDialog();
});

// The link's token is now in a cookie, and need not stay in sight.
history.replaceState(null, "", "/");
follow();
keepLive();
