// @ts-check
import { stayAwake } from "./awake.js";
import { followCameraChoice } from "./browser-camera.js";
import { showCall } from "./call.js";
import { keepTime } from "./clock.js";
import { refreshDialog } from "./dialog.js";
import { $, art, button, h, paint } from "./dom.js";
import { showEvidence } from "./evidence.js";
import { setReplay } from "./extras.js";
import { showGame } from "./game.js";
import { howToPlay } from "./how-to-play.js";
import { listenToKeys, notePrompt } from "./keys.js";
import { keepLive } from "./live.js";
import { openMenu } from "./menu.js";
import { newGame } from "./new-game.js";
import { isListening } from "./recent-past.js";
import { showRound } from "./round.js";
import { follow, page, rollOnShow } from "./server.js";
import { leaveSetUp, showSetUp } from "./set-up.js";
import { openSettings } from "./settings.js";
import { isNewCall, perform } from "./show.js";
import { audio } from "./sounds.js";
import { guardTaps } from "./taps.js";
import { moveApples } from "./total.js";
import { showWarnings } from "./warnings.js";
import { loadWords, t } from "./words.js";

let hadFocus = false;

function hasSounds() {
  if (!page.state) return false;
  const { settings, onPhone, voice } = page.state;
  return (settings.chime || settings.show) && !onPhone && voice.status !== "muted";
}

page.render = () => {
  const { state } = page;
  if (state) {
    document.documentElement.lang = state.language;
    refreshDialog();
  }
  showWarnings();
  if (!state) return;
  document.title = t("title");
  followCameraChoice();
  stayAwake(Boolean(state.game && !state.game.winners.length));
  showHeader();
  $("set-up").hidden = !state.setUp;
  $("table").hidden = Boolean(state.setUp);
  paint($(state.setUp ? "stage" : "guide-picture"), null, () => null); // it gives up the live picture
  if (state.setUp) showSetUp(state.setUp);
  else {
    leaveSetUp();
    for (const show of [showCall, showEvidence, showRound, showGame, moveApples]) show(rollOnShow());
  }
  paint($("spoken"), state.spoken, () => h("p", {}, state.spoken.text));
  const { chime, show, buzzers } = state.settings;
  if (buzzers) keepTime();
  if (isNewCall()) perform({ chime: chime && hasSounds(), sounds: show && hasSounds(), celebrations: show });
  keepFocus();
  notePrompt();
};

/** When the button that had the keyboard is gone, the next Tab should not start from the top. */
function keepFocus() {
  const { activeElement, body } = document;
  if (!hadFocus || !(activeElement === body || activeElement?.closest("dialog:not([open])"))) return;
  const section = $(page.state.setUp ? "guide" : "call");
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
}

function showHeader() {
  const { setUp, game } = page.state;
  const buttons = () => {
    if (setUp) return button(t("how-to-play"), howToPlay, { icon: "book" });
    return [
      !game && [
        button(t("keep-score"), newGame, { icon: "people" }),
        button(t("settings"), openSettings, { icon: "sliders" }),
      ],
      button(t("menu"), openMenu, { icon: "menu" }),
    ];
  };
  paint($("top"), [Boolean(setUp), Boolean(game), isListening()], () => [
    h("h1", {}, art("whole"), t("title")),
    h(
      "nav",
      {},
      isListening() && button(t("microphone-on"), () => setReplay(false), { kind: "danger", icon: "microphone" }),
      buttons(),
    ),
  ]);
}

listenToKeys();
for (const touch of ["pointerdown", "keydown"]) addEventListener(touch, () => hasSounds() && audio());
$("dialog").addEventListener("close", () => page.render());
addEventListener("focusin", () => {
  hadFocus = true;
});
guardTaps();

// The link's code has been exchanged by now, and need not stay in sight.
history.replaceState(null, "", "/");
await loadWords();
follow();
keepLive();
