// @ts-check
// Choosing a camera.
import { BROWSER, PHONE } from "./browser-camera.js";
import { quiet } from "./buttons.js";
import { button, choice, fold, h, icon } from "./dom.js";
import { choosePhone, phoneInputs } from "./phones.js";
import { act, changeSettings, explain, page, slowly } from "./server.js";
import { cancel, done } from "./settings-page.js";
import { stands } from "./stands.js";
import { t } from "./words.js";

/** @import { Refusal } from "./server.js" */

/** @type {Array<{name: string, source: string}> | null} */
let cameras = null;
/** The camera's address so far, which must outlive a redraw. It is null while its form is shut. */
let typed = /** @type {string | null} */ (null);
/** Why the camera that was tried last was not taken. */
let refusal = /** @type {Refusal | null} */ (null);
let isTrying = false;

export const cameraInputs = () => [cameras, phoneInputs(), refusal, isTrying];
export const isLive = () => page.state.camera.status === "live";
export const typedAddress = () => typed?.trim();
/** Undefined until the cameras are listed. Null if there is none, or one has just been refused. */
export const firstWebcam = () => (cameras ? (!refusal && cameras[0]?.source) || null : undefined);

/**
 * The server tries it first, which may take a while. Resolves to whether it was taken.
 * @param {string} source
 */
export async function useCamera(source) {
  if (page.busy) return false;
  [refusal, isTrying] = [null, true];
  await slowly(async () => {
    const why = await act("camera", { source }, () => {});
    [refusal, isTrying] = [why?.code === "stale" ? null : why, false];
    if (!why) typed = null;
  });
  return Boolean(page.state.setUp && page.state.camera.name && !refusal);
}

export function forgetAddress() {
  typed = refusal = null;
}

export async function findCameras() {
  const response = await fetch("/api/cameras").catch(() => null);
  cameras = response?.ok ? await response.json() : [];
  page.render();
}

export function advice() {
  const { advice } = page.state.camera;
  if (!isLive() || !advice) return null;
  const lines = advice.map((text) => h("p.note", {}, text));
  return h(
    "div.advice",
    { role: "status" },
    lines.length ? lines : h("p.note.good", {}, icon("right"), t("view-good")),
  );
}

export const standsIfPoor = () => isLive() && Boolean(page.state.camera.advice?.length) && stands();

export function cameraScreen() {
  const isOff = page.state.camera.status === "off";
  return [
    h("h2", {}, t("step.camera")),
    h("p", {}, t(isLive() ? "aim" : isOff ? "photos-chosen" : "choose-camera")),
    cameraChoice(),
    standsIfPoor(),
    h("div.grow"),
    button(t("done"), done, { kind: "big", disabled: page.busy }),
    h(
      "div.small-buttons",
      {},
      !isOff && quiet("use-photos", () => useCamera("")),
      quiet("teach-again", () => act("set-up", { screen: "pieces" })),
      quiet("cancel", cancel),
    ),
  ];
}

export const cameraTrial = () => [
  isTrying && h("p.note", { role: "status" }, t("trying-camera")),
  refusal && h("p.note.refused", { role: "alert" }, explain(refusal)),
];

export function cameraChoice() {
  const { camera, settings, onPhone } = page.state;
  /** @type {(name: string, isChosen: boolean, choose: () => unknown, hint?: string) => HTMLElement} */
  const option = (name, isChosen, choose, hint) =>
    choice("radio", "camera", name, hint ?? null, isChosen && !typedAddress(), () => {
      forgetAddress();
      choose();
    });
  const isListed = camera.pushed || cameras?.some(({ name }) => name === camera.name);
  const hasFailed = camera.status === "trouble" || refusal?.code === "camera";
  const offersBrowser = !onPhone && (cameras?.length === 0 || hasFailed || camera.pushed === BROWSER);
  return [
    h(
      "div.cameras",
      { role: "radiogroup", "aria-label": t("step.camera") },
      cameras?.map(({ name, source }) => option(name, name === camera.name, () => useCamera(source))),
      option(t("a-phone"), camera.pushed === PHONE, choosePhone, t("a-phone-hint")),
      offersBrowser && option(t("this-browser"), camera.pushed === BROWSER, () => useCamera(BROWSER)),
      camera.name && !isListed ? option(camera.name, true, () => {}) : null,
    ),
    !onPhone && addressForm(),
    cameraTrial(),
    !isLive() && quiet("look-again", findCameras, "repeat"),
    advice(),
    isLive() &&
      choice("checkbox", "mirror", t("mirror"), null, settings.mirror, (mirror) => changeSettings({ mirror })),
  ];
}

function addressForm() {
  const address = h("input", {
    type: "text",
    inputmode: "url",
    required: true,
    placeholder: "http://…",
    value: typed,
    "data-key": "address",
  });
  const form = h(
    "form",
    { class: "address" },
    h("label", {}, h("span.unseen", {}, t("address")), address),
    h("button", {}, t("connect")),
  );
  address.oninput = () => {
    typed = address.value;
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    useCamera(address.value.trim());
  };
  return fold(t("network-camera"), typed !== null, (open) => (typed = open ? address.value : null), form);
}
