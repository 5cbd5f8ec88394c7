// @ts-check
// Choosing a camera. As the very first screen, it begins by counting the roll that lies there.
import { BROWSER, PHONE } from "./browser-camera.js";
import { quiet } from "./buttons.js";
import { enterByHand } from "./corrections.js";
import { button, choice, h, icon } from "./dom.js";
import { choosePhone, phoneInputs } from "./phones.js";
import { act, changeSettings, choosePhoto, explain, page, slowly } from "./server.js";
import { openSetFile } from "./set-file.js";
import { cancel, done } from "./settings-page.js";
import { stands } from "./stands.js";
import { t } from "./words.js";

/**
 * @import { SetUpView } from "./view.js"
 * @import { Refusal } from "./server.js"
 */

/** @type {Array<{name: string, source: string}> | null} */
let cameras = null;
/** The camera's address so far, which must outlive a redraw. It is null while its form is shut. */
let typed = /** @type {string | null} */ (null);
/** Why the camera that was tried last was not taken. */
let refusal = /** @type {Refusal | null} */ (null);
let isTrying = false;

export const cameraInputs = () => [cameras, phoneInputs(), refusal, isTrying, page.state.draft?.setIsNew];
export const isLive = () => page.state.camera.status === "live";

/**
 * The server tries it first, which may take a while. Resolves to whether it was taken.
 * @param {string} source
 */
async function use(source) {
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

/** @param {SetUpView} setUp */
export const cameraScreen = ({ isFirst }) => (isFirst ? firstScreen() : fromSettings());

function firstScreen() {
  const { camera, draft, pieceCount } = page.state;
  const isAwaited = Boolean(camera.pushed) && !isLive();
  return [
    h("h2", {}, t("welcome")),
    draft?.setIsNew
      ? h("p.note.good", { role: "status" }, icon("right"), t("set-is-open", { count: pieceCount }))
      : h("p", {}, t("welcome-hint")),
    button(t(page.busy ? "looking" : "count-this-roll"), countThisRoll, {
      kind: "big",
      disabled: page.busy || isAwaited,
    }),
    h(
      "div.pair",
      {},
      button(t("from-a-photo"), () => choosePhoto(), { icon: "camera", disabled: page.busy }),
      button(t("by-hand"), enterByHand, { icon: "pencil" }),
    ),
    cameraChoice(),
  ];
}

/** Under the first screen, since choosing a camera needs all of its card. */
export function otherWays() {
  const { camera, draft, language } = page.state;
  const [other, otherName] = language === "en" ? ["es", "Español"] : ["en", "English"];
  return [
    quiet("teach-first", () => act("set-up", { screen: "pieces" })),
    quiet("open-saved-set", openSetFile),
    quiet("try-demo", () => slowly(() => act("demo", { on: true }))),
    h("a.quiet", { href: "/practice" }, t("practice")),
    button(otherName, () => act("language", { language: other }), { kind: "quiet", lang: other }),
    Boolean(camera.name || draft?.setIsNew) && quiet("cancel", cancel),
  ];
}

/** With the camera that was chosen or typed, or else the first webcam, or else a photo. */
async function countThisRoll() {
  const { camera, onPhone } = page.state;
  const source = typed?.trim() || (camera.name || onPhone ? null : cameras?.[0]?.source);
  if (!source && !camera.name) choosePhoto();
  else if (!source || (await use(source))) await act("count-this-roll");
}

function fromSettings() {
  const isOff = page.state.camera.status === "off";
  return [
    h("h2", {}, t("step.camera")),
    h("p", {}, t(isLive() ? "aim" : isOff ? "photos-chosen" : "choose-camera")),
    cameraChoice(),
    h("div.grow"),
    button(t("done"), done, { kind: "big", disabled: page.busy }),
    h(
      "div.small-buttons",
      {},
      !isOff && quiet("use-photos", () => use("")),
      quiet("teach-again", () => act("set-up", { screen: "pieces" })),
      quiet("cancel", cancel),
    ),
  ];
}

function cameraChoice() {
  const { camera, settings, onPhone } = page.state;
  /** @type {(name: string, isChosen: boolean, choose: () => unknown, hint?: string) => HTMLElement} */
  const option = (name, isChosen, choose, hint) =>
    choice("radio", "camera", name, hint ?? null, isChosen, () => {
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
      cameras?.map(({ name, source }) => option(name, name === camera.name, () => use(source))),
      option(t("a-phone"), camera.pushed === PHONE, choosePhone, t("a-phone-hint")),
      offersBrowser && option(t("this-browser"), camera.pushed === BROWSER, () => use(BROWSER)),
      camera.name && !isListed ? option(camera.name, true, () => {}) : null,
    ),
    !onPhone && addressForm(),
    isTrying && h("p.note", { role: "status" }, t("trying-camera")),
    refusal && h("p.note.refused", { role: "alert" }, explain(refusal)),
    !isLive() && quiet("look-again", findCameras, "repeat"),
    advice(),
    isLive() && Boolean(camera.advice?.length) && stands(),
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
  const details = h("details", { open: typed !== null }, h("summary", {}, t("network-camera")), form);
  address.oninput = () => {
    typed = address.value;
  };
  details.ontoggle = () => {
    if (details.isConnected) typed = details.open ? address.value : null;
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    use(address.value.trim());
  };
  return details;
}
