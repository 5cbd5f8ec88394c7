import { stayAwake } from "./awake.js";
import { browserOffer, followCameraChoice, senderFault, senderStatus } from "./browser-camera.js";
import { quiet } from "./buttons.js";
import { showCall } from "./call.js";
import { keepTime } from "./clock.js";
import { closeDialog, refreshDialog } from "./dialog.js";
import { $, art, button, h, paint } from "./dom.js";
import { showEvidence } from "./evidence.js";
import { setReplay } from "./extras.js";
import { leaveFirstRun, showFirstRun } from "./first-run.js";
import { showGame } from "./game.js";
import { howToPlay } from "./how-to-play.js";
import { listenToKeys } from "./keys.js";
import { keepLive } from "./live.js";
import { bringBack, newGame } from "./new-game.js";
import { isListening } from "./recent-past.js";
import { act, explain, follow, page, toast } from "./server.js";
import { openSettings } from "./settings.js";
import { isNewCall, perform } from "./show.js";
import { audio } from "./sounds.js";
import { guardTaps, isSecondTap } from "./taps.js";
import { loadWords, t } from "./words.js";

let hadFocus = false;
let wasWaiting = false;

function hasSounds() {
  const { settings, onPhone, voice } = page.state ?? {};
  return (settings?.chime || settings?.show) && !onPhone && voice.status !== "muted";
}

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
  const { chime, show, buzzers } = state.settings;
  if (buzzers) keepTime();
  if (isNewCall()) perform({ chime: chime && hasSounds(), sounds: show && hasSounds(), celebrations: show });
  if (wasWaiting && !state.waiting && !state.spoken.roll) toast(state.spoken.text);
  wasWaiting = state.waiting;
  refreshDialog();
  keepFocus();
};

/** When the button that had the keyboard is gone, the next Tab should not start from the top. */
function keepFocus() {
  const { activeElement, body } = document;
  if (!hadFocus || !(activeElement === body || activeElement.closest("dialog:not([open])"))) return;
  const section = $(page.state.firstRun ? "guide" : "call");
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
}

function showHeader() {
  const { firstRun, game, gameRevision } = page.state;
  const justEnded = !firstRun && !game && page.endedAt === gameRevision;
  paint($("top"), [Boolean(firstRun), Boolean(game), justEnded, isListening()], () => [
    h("h1", {}, art("whole"), t("title")),
    h(
      "nav",
      {},
      isListening() && button(t("microphone-on"), () => setReplay(false), { kind: "danger", icon: "microphone" }),
      justEnded && button(t("bring-back"), bringBack, { icon: "undo" }),
      !firstRun && !game && button(t("keep-score"), newGame, { icon: "people" }),
      button(t("how-to-play"), howToPlay, { icon: "book" }),
      button(t("settings"), openSettings, { icon: "sliders" }),
    ),
  ]);
}

const lostLink = () => (page.link === "lost" && page.state?.onPhone ? "lost-on-phone" : page.link);

/** The step of setting up that cures it. */
function fixButton(cause) {
  const step = { token: "area", "new-picture": "faces", lookalike: "faces", mirrored: "faces" }[cause] ?? "camera";
  const go = () => act("dismiss", { code: "doubts" }).then(() => act("set-up", { step }));
  return (step === "faces" || page.state.camera.name) && button(t(step === "faces" ? "teach-again" : `step.${step}`), go);
}

function showWarnings() {
  const warnings = page.link === "ok" ? (page.state?.warnings ?? []) : [{ code: lostLink(), lasting: true }];
  const line = (warning) =>
    h(
      "div.note",
      {},
      h("p", {}, explain(warning), warning.cause && t(`fix.${warning.cause}`)),
      warning.cause && fixButton(warning.cause),
      warning.code === "camera" && browserOffer(),
      !warning.lasting && quiet("close", () => act("dismiss", { code: warning.code })),
    );
  paint($("warnings"), [warnings, senderStatus()], () => [warnings.map(line), senderFault()]);
}

listenToKeys(shownRoll);
for (const touch of ["pointerdown", "keydown"]) addEventListener(touch, () => hasSounds() && audio());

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
