// @ts-check
// The very first screen: the live picture, and one button that counts the roll that lies there.
import { quiet } from "./buttons.js";
import {
  advice,
  cameraChoice,
  cameraTrial,
  findCameras,
  firstWebcam,
  forgetAddress,
  isLive,
  standsIfPoor,
  typedAddress,
  useCamera,
} from "./choose-camera.js";
import { enterByHand } from "./corrections.js";
import { closeDialog, openDialog } from "./dialog.js";
import { button, h, icon } from "./dom.js";
import { choosePhone } from "./phones.js";
import { act, choosePhoto, page, slowly } from "./server.js";
import { openSetFile } from "./set-file.js";
import { cancel } from "./settings-page.js";
import { t } from "./words.js";

let isChoosing = false;

export const firstScreenInputs = () => [isChoosing, page.state.draft?.setIsNew];

/** Nobody should have to choose a camera before they have seen what it shows. */
export function startFirstWebcam() {
  const source = firstWebcam();
  if (source && !isChoosing && !page.busy && !page.state.camera.name && !page.state.onPhone) useCamera(source);
}

export function stopChoosing() {
  isChoosing = false;
  forgetAddress();
}

/** @param {boolean} wanted */
function choose(wanted) {
  isChoosing = wanted;
  if (wanted) findCameras();
  page.render();
}

export function firstScreen() {
  const { camera, draft, onPhone, pieceCount } = page.state;
  if (isChoosing) return [h("h2", {}, t("choose-camera")), cameraChoice(), h("div.grow"), countButton()];
  const hasCamera = Boolean(camera.name) || (firstWebcam() !== null && !onPhone);
  return [
    h("h2", {}, t("welcome")),
    h("p", {}, t(hasCamera ? "welcome-hint" : "welcome-without-camera")),
    draft?.setIsNew && h("p.note.good", { role: "status" }, icon("right"), t("set-is-open", { count: pieceCount })),
    cameraTrial(),
    advice(),
    standsIfPoor(),
    h("div.grow"),
    hasCamera ? countButton() : waysWithoutACamera(),
  ];
}

function countButton() {
  const { camera } = page.state;
  const isAwaited = Boolean(camera.pushed) && !isLive();
  const disabled = page.busy || isAwaited || !(camera.name || isChoosing);
  return button(t(page.busy ? "looking" : "count-this-roll"), countThisRoll, { kind: "big", disabled });
}

/** With the address that was typed, or else the camera that was chosen, or else a photo. */
async function countThisRoll() {
  const source = isChoosing && typedAddress();
  if (!source && !page.state.camera.name) choosePhoto();
  else if (!source || (await useCamera(source))) await act("count-this-roll");
}

/** A webcam that was refused is forgotten only afterwards, or it would be tried again. */
const usePhone = () => choosePhone().then(forgetAddress);

const waysWithoutACamera = () => [
  button(t("use-a-phone"), usePhone, { kind: "big", disabled: page.busy }),
  button(t("from-a-photo"), () => choosePhoto(), { icon: "camera", disabled: page.busy }),
  button(t("open-saved-set"), openSetFile, { icon: "save", disabled: page.busy }),
];

/** In small print, under the screen. */
export function otherWays() {
  const { draft, language } = page.state;
  const [other, otherName] = language === "en" ? ["es", "Español"] : ["en", "English"];
  return [
    isChoosing ? quiet("back", () => choose(false), "back") : quiet("choose-a-camera", () => choose(true), "camera"),
    quiet("other-ways", () => openDialog("other-ways", otherStarts), "menu"),
    button(otherName, () => act("language", { language: other }), { kind: "quiet", lang: other }),
    draft?.setIsNew && quiet("cancel", cancel),
  ];
}

function otherStarts() {
  /** @type {(key: string, icon: string, start: () => unknown) => HTMLElement} */
  function way(key, icon, start) {
    const leaveAndStart = () => {
      closeDialog();
      start();
    };
    return button(t(key), leaveAndStart, { icon });
  }
  return h(
    "div.menu",
    {},
    way("teach-first", "book", () => act("set-up", { screen: "pieces" })),
    way("open-saved-set", "save", openSetFile),
    way("from-a-photo", "camera", () => choosePhoto()),
    button(t("by-hand"), enterByHand, { icon: "pencil" }),
    way("try-demo", "screen", () => slowly(() => act("demo", { on: true }))),
    way("practice", "play", () => location.assign("/practice")),
  );
}
