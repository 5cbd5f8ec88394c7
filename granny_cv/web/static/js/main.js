import { stayAwake } from "./awake.js";
import { browserOffer, followCameraChoice, senderFault, senderStatus } from "./browser-camera.js";
import { quiet } from "./buttons.js";
import { pressSpace, showCall } from "./call.js";
import { closeDialog, refreshDialog } from "./dialog.js";
import { $, art, button, h, paint } from "./dom.js";
import { showEvidence } from "./evidence.js";
import { leaveFirstRun, showFirstRun } from "./first-run.js";
import { showGame } from "./game.js";
import { howToPlay } from "./how-to-play.js";
import { keepLive } from "./live.js";
import { bringBack, newGame } from "./new-game.js";
import { act, explain, follow, page } from "./server.js";
import { openSettings } from "./settings.js";
import { guardTaps, isSecondTap } from "./taps.js";
import { loadWords, t } from "./words.js";

let hadFocus = false;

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
  followCameraChoice();
  stayAwake(Boolean(state.game && !state.game.winners.length));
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
  keepFocus();
};

/** When the button that had the keyboard is gone, the next Tab should not start from the top. */
function keepFocus() {
  if (!hadFocus || document.activeElement !== document.body) return;
  const section = $(page.state.firstRun ? "guide" : "call");
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
}

function showHeader() {
  const { firstRun, game, gameRevision } = page.state;
  const justEnded = !firstRun && !game && page.endedAt === gameRevision;
  paint($("top"), [Boolean(firstRun), Boolean(game), justEnded], () => [
    h("h1", {}, art("whole"), t("title")),
    h(
      "nav",
      {},
      justEnded && button(t("bring-back"), bringBack, { icon: "undo" }),
      !firstRun && !game && button(t("keep-score"), newGame, { icon: "people" }),
      button(t("how-to-play"), howToPlay, { icon: "book" }),
      button(t("settings"), openSettings, { icon: "sliders" }),
    ),
  ]);
}

const lostLink = () => (page.link === "lost" && page.state?.onPhone ? "lost-on-phone" : page.link);

function showWarnings() {
  const warnings = page.link === "ok" ? (page.state?.warnings ?? []) : [{ code: lostLink(), lasting: true }];
  const line = (warning) =>
    h(
      "div.note",
      {},
      h("p", {}, explain(warning)),
      warning.code === "camera" && browserOffer(),
      !warning.lasting && quiet("close", () => act("dismiss", { code: warning.code })),
    );
  paint($("warnings"), [warnings, senderStatus()], () => [warnings.map(line), senderFault()]);
}

// At the table Space is always the big button, whatever was clicked last. Enter presses the others.
// It is in set-up too, where the screen may be tipped out of sight, unless a box or a field has the keyboard.
const isBigButton = ({ code, target }) =>
  code === "Space" && page.state && !$("dialog").open && !target.matches("input, select, summary");

addEventListener("keydown", (event) => {
  if (!isBigButton(event)) return;
  event.preventDefault();
  if (event.repeat) return;
  if (page.state.firstRun) $("guide").querySelector("button.big")?.click();
  else pressSpace(shownRoll());
});
addEventListener("keyup", (event) => isBigButton(event) && event.preventDefault());

$("dialog").addEventListener("pointerdown", (event) => {
  const { left, right, top, bottom } = $("dialog").getBoundingClientRect();
  const { clientX, clientY } = event;
  const isOutside = clientX < left || clientX > right || clientY < top || clientY > bottom;
  if (isOutside && !isSecondTap(event) && !$("dialog").querySelector("form, textarea, .tray")) closeDialog();
});
$("dialog").addEventListener("close", keepFocus);
addEventListener("focusin", () => (hadFocus = true));
guardTaps();

// The link's token is now in a cookie, and need not stay in sight.
history.replaceState(null, "", "/");
await loadWords();
follow();
keepLive();
