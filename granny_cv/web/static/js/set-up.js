// @ts-check
// The frame round the screens of setting up. The server keeps the place, and holds everything as a draft.
import { areaOverlay, areaSliders, drawArea } from "./area.js";
import { quiet } from "./buttons.js";
import { cameraInputs, cameraScreen, findCameras } from "./choose-camera.js";
import { isDialogOpen } from "./dialog.js";
import { $, button, h, icon, paint } from "./dom.js";
import { showLive, showRoll } from "./evidence.js";
import { firstScreen, firstScreenInputs, otherWays, startFirstWebcam, stopChoosing } from "./first-screen.js";
import { showMending } from "./mending.js";
import { act, changeSettings, page, rollOnShow } from "./server.js";
import { cancel, done } from "./settings-page.js";
import { layOut, names, refusalShown, refuse, showLaidOut, testRoll } from "./teach.js";
import { t } from "./words.js";

/** @import { SetUpView } from "./view.js" */

const TEACHING = ["faces", "names", "domes", "test"];
const SCREENS = { camera: cameraScreen, faces: layOut, names, domes: layOut, area, test: testRoll };
/** @type {string | null} */
let lastStep = null;
const below = $("set-up").appendChild(h("div.other-ways"));

// Esc is Cancel outside dialogs too: in set-up, in the demo, and under the note about unkept settings.
addEventListener("keydown", ({ key, repeat }) => {
  if (key !== "Escape" || repeat || !page.state || isDialogOpen()) return;
  if (page.state.camera.demo) act("demo", { on: false });
  else if (page.state.draft) {
    stopChoosing();
    cancel().then(page.render);
  }
});

/** @param {SetUpView} setUp */
export function showSetUp(setUp) {
  const { camera, settings, swap } = page.state;
  const { step } = setUp;
  const moved = step !== lastStep;
  lastStep = step;
  if (moved) refuse(null, { quietly: true });
  if (moved && step === "camera") findCameras();
  const isFirstScreen = setUp.isFirst && step === "camera";
  if (isFirstScreen) queueMicrotask(startFirstWebcam); // it draws the page again
  const roll = step === "test" ? rollOnShow() : null;
  $("progress").hidden = !TEACHING.includes(step);
  paint($("progress"), step, () => TEACHING.map((name, at) => progress(name, at, TEACHING.indexOf(step))));
  const inputs = [setUp, camera, settings, cameraInputs(), firstScreenInputs(), refusalShown(), roll, swap, page.busy];
  paint($("guide"), inputs, () => (isFirstScreen ? firstScreen() : SCREENS[step](setUp)));
  paint(below, inputs, () => isFirstScreen && otherWays());
  if (step === "names") showLaidOut(setUp);
  else if (setUp.mending) showMending($("guide-picture"), setUp.mending, refuse);
  else if (roll) showRoll($("guide-picture"), roll);
  else showLive($("guide-picture"), step === "area" ? areaOverlay : null);
  if (moved || step === "area") drawArea();
}

export function leaveSetUp() {
  lastStep = null;
  stopChoosing();
}

/** @type {(name: string, at: number, now: number) => HTMLElement} */
function progress(name, at, now) {
  const attributes = { class: at < now && "done", "aria-current": at === now ? "step" : null };
  return h("li", attributes, h("b", {}, at < now ? icon("right") : at + 1), h("span", {}, t(`step.${name}`)));
}

function area() {
  const clear = () => changeSettings({ area: null });
  return [
    h("h2", {}, t("area-title")),
    h("p", {}, t("area-hint")),
    areaSliders(),
    h("div.grow"),
    button(t("done"), done, { kind: "big" }),
    h(
      "div.small-buttons",
      {},
      page.state.settings.area && quiet("whole-table", clear, "undo"),
      quiet("cancel", cancel),
    ),
  ];
}
