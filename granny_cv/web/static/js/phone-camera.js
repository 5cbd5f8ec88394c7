// @ts-check
// The phone's page while it is the camera. It films only while the computer has chosen a phone.
import { maySleep, stayAwake, whenSleepChanges } from "./awake.js";
import { $, button, h, icon, paint } from "./dom.js";
import { followPhone, title } from "./phone-page.js";
import { Sender } from "./sender.js";
import { stands } from "./stands.js";
import { loadWords, t } from "./words.js";

/** @import { CameraState } from "./view.js" */

const sender = new Sender($("view"), render);
let state = /** @type {CameraState | null} */ (null);
let fault = /** @type {string | null} */ (null);

function render() {
  paint($("top"), null, title);
  $("view").hidden = sender.status === "off" || !sender.video.srcObject;
  paint($("status"), [sender.status, fault, state?.isChosen, state?.advice], status);
  paint($("help"), maySleep, () => [
    h("p", {}, t("phone-stays")),
    maySleep && h("p", {}, t("screen-may-sleep")),
    stands(["jar"]),
  ]);
}

function status() {
  if (fault) return h("p.note", {}, t(fault));
  if (state && !state.isChosen) return h("p.note", {}, t("sender.not-the-camera"));
  if (sender.status !== "sending") {
    const again = sender.status === "refused" && button(t("try-again"), () => sender.start(), { kind: "big" });
    return [h("p.note", {}, t(`sender.${sender.status}`)), again];
  }
  if (state?.advice?.length) return state.advice.map((text) => h("p.note", {}, text));
  return h("p.note.good", {}, icon("right"), t(state?.advice ? "view-good" : "watching"));
}

await loadWords();
whenSleepChanges(render);
stayAwake(true);
followPhone("/api/camera/state", (/** @type {CameraState | null} */ news, itsFault) => {
  [state, fault] = [news, itsFault];
  if (!state?.isChosen || fault === "error.locked") sender.stop();
  else if (sender.status === "off") sender.start();
  render();
});
