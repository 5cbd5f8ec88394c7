// Setting up: camera, the two pictures of the pieces, play area, test roll. The server keeps the place.
import { areaOverlay, areaSliders, drawArea } from "./area.js";
import { BROWSER, PHONE } from "./browser-camera.js";
import { cameraButton, quiet } from "./buttons.js";
import { swapOffer } from "./call.js";
import { closeUp } from "./corrections.js";
import { $, art, button, choice, h, icon, paint } from "./dom.js";
import { showLive, showRoll } from "./evidence.js";
import { showMending } from "./mending.js";
import { picture } from "./picture.js";
import { act, changeSettings, choosePhoto, explain, page, slowly } from "./server.js";
import { stands } from "./stands.js";
import { total } from "./total.js";
import { capital, t } from "./words.js";

const STEPS = ["camera", "faces", "names", "domes", "area", "test"];
let cameras = null;
let refusal = null;
let lastStep = null;
let typed = null; // the camera's address so far, which must outlive a redraw; null while its form is shut

const go = (step) => () => act("set-up", { step });
const finish = () => act("finish-set-up");
const cancel = () => act("cancel-set-up");
const leave = (known) => (known ? quiet("cancel", cancel) : quiet("skip", finish));
const isLive = () => page.state.camera.status === "live";

export function showFirstRun() {
  const { firstRun, camera, settings, rolls, swap } = page.state;
  const { step } = firstRun;
  const moved = step !== lastStep;
  if (moved) {
    [lastStep, refusal] = [step, null];
    if (step === "camera") findCameras();
  }
  const roll = step === "test" ? rolls[0] : null;
  paint($("progress"), step, () => STEPS.map((name, index) => progress(name, index, STEPS.indexOf(step))));
  paint($("guide"), [firstRun, camera, settings, cameras, refusal, roll, swap, page.state.phone, page.busy], () =>
    ({ camera: chooseCamera, faces: layOut, names, domes: layOut, area, test })[step](firstRun, roll),
  );
  if (step === "names") showLaidOut(firstRun);
  else if (firstRun.mending) showMending($("guide-picture"), firstRun.mending, refuse);
  else if (roll) showRoll($("guide-picture"), roll);
  else showLive($("guide-picture"), step === "area" ? areaOverlay : null);
  if (moved || step === "area") drawArea();
}

/** @param {object | null} why */
function refuse(why) {
  refusal = why;
  page.render();
}

export function leaveFirstRun() {
  lastStep = typed = null;
}

function progress(name, index, now) {
  const attributes = { class: index < now && "done", "aria-current": index === now ? "step" : null };
  return h(
    "li",
    attributes,
    h("b", {}, index < now ? icon("right") : index + 1),
    h("span", {}, t(`step.${name}`)),
  );
}

async function findCameras() {
  cameras = await fetch("/api/cameras").then(
    (response) => (response.ok ? response.json() : []),
    () => [],
  );
  page.render();
}

const title = (key, blanks) => h("h2", {}, t(key, blanks));
const footer = (...buttons) => h("div.small-buttons", {}, buttons);

function advice() {
  const { advice } = page.state.camera;
  if (!isLive() || !advice) return null;
  const lines = advice.map((text) => h("p.note", {}, text));
  return h(
    "div.advice",
    { role: "status" },
    lines.length ? lines : h("p.note.good", {}, icon("right"), t("view-good")),
  );
}

function chooseCamera({ known, draft }) {
  const { camera, settings } = page.state;
  const use = (source) => act("camera", { source });
  const option = ({ name, source }) =>
    choice("radio", "camera", name, null, name === camera.name, () => use(source));
  const address = h("input", {
    type: "text",
    inputmode: "url",
    required: true,
    placeholder: "http://…",
    "data-key": "address",
    value: typed,
  });
  address.oninput = () => (typed = address.value);
  const onsubmit = (event) => {
    event.preventDefault();
    use(address.value.trim());
  };
  const listed = camera.pushed || cameras?.some(({ name }) => name === camera.name);
  const usePhone = async () => (await act("home-network", { on: true })) || use(PHONE);
  const offersBrowser = !page.state.onPhone && cameras && (!cameras.length || camera.status === "trouble" || camera.pushed === BROWSER);
  const withPhotos = () => act("camera", { source: "" }).then(draft ? null : known ? finish : go("faces"));
  const isChosen = isLive() || (draft && camera.status === "off");
  return [
    title("welcome"),
    h("p", {}, t(isLive() ? "aim" : cameras?.length === 0 && !camera.name ? "no-camera" : "choose-camera")),
    h(
      "div",
      { role: "radiogroup", "aria-label": t("step.camera") },
      choice("radio", "camera", t("a-phone"), t("a-phone-hint"), camera.pushed === PHONE, usePhone),
      cameras?.map(option),
      offersBrowser && choice("radio", "camera", t("this-browser"), null, camera.pushed === BROWSER, () => use(BROWSER)),
      camera.name && !listed && choice("radio", "camera", camera.name, null, true, () => {}),
    ),
    advice(),
    isLive() && camera.advice?.length !== 0 && stands(),
    isLive() &&
      choice("checkbox", "mirror", t("mirror"), null, settings.mirror, (mirror) => changeSettings({ mirror })),
    draft && camera.status === "off" && h("p.note", {}, t("photos-chosen")),
    h(
      "details",
      {
        hidden: page.state.onPhone,
        open: typed !== null,
        ontoggle: ({ target }) => target.isConnected && (typed = target.open ? address.value : null),
      },
      h("summary", {}, t("network-camera")),
      h(
        "form.address",
        { onsubmit },
        h("label", {}, h("span.unseen", {}, t("address")), address),
        h("button", {}, t("connect")),
      ),
    ),
    h("div.grow"),
    isChosen
      ? button(t(known || !isLive() ? "done" : "next"), known || !isLive() ? finish : go("faces"), { kind: "big" })
      : button(t("use-photos"), withPhotos, { kind: cameras?.length ? null : "big", icon: "camera" }),
    !isLive() &&
      button(t("try-demo"), () => slowly(() => act("demo", { on: true })), {
        icon: "play",
        disabled: page.busy,
      }),
    footer(
      isLive() ? quiet("use-photos", withPhotos) : quiet("look-again", findCameras, "repeat"),
      leave(known),
    ),
  ];
}

function layOut({ step, count, known, answered, shot, pieces, mending }) {
  const row = (names) =>
    h(
      "div",
      {},
      names.map((name) => h("span", { class: name }, art(name))),
    );
  const [top, bottom] =
    step === "faces"
      ? [["worm", "bird", "pie", "granny"], Array(count - 4).fill("half")]
      : [4, count - 4].map((length) => Array(length).fill("dome"));
  const snap = () => slowly(() => act("snap", {}, refuse));
  const upload = () => choosePhoto(refuse);
  const options = [8, 7, 6, 5, 4].map((number) => h("option", { selected: number === count }, number));
  const onchange = ({ target }) => {
    refusal = null;
    act("piece-count", { count: Number(target.value) });
  };
  const isMended = mending?.pieces.length === count;
  const useMarks = () => slowly(() => act("use-marks", {}, refuse));
  const dropMarks = () => act("drop-marks").then(() => refuse(null));
  const back = step === "faces" ? go("camera") : () => act("unname", { answered });
  const kind = isMended ? null : "big";
  return [
    title(`${step}-title`),
    !mending && h("p", {}, t(`${step}-hint`)),
    h("div.layout", { role: "img", "aria-label": t(`${step}-drawing`) }, row(top), row(bottom)),
    refusal ? h("p.note.refused", { role: "alert" }, explain({ ...refusal, count })) : !mending && advice(),
    mending && h("p.note", { role: "status" }, t("mending-hint", { found: mending.pieces.length, count })),
    step === "domes" && !mending && learned(shot, pieces),
    step === "faces" &&
      h("label.field", {}, t("how-many"), h("select", { onchange, "data-key": "count" }, options)),
    h("div.grow"),
    isMended && button(t("use-marks"), useMarks, { kind: "big", disabled: page.busy }),
    isLive()
      ? cameraButton(mending ? "snap-again" : "snap", snap, kind)
      : cameraButton("take-photo", upload, kind),
    footer(quiet("back", mending ? dropMarks : back, "undo"), leave(known)),
  ];
}

/** The last tap would otherwise vanish with the photo, right or wrong. */
function learned(shot, pieces) {
  const one = (piece) => h("li", {}, closeUp(shot, piece), capital(piece.name));
  const list = h("ul.learned", { "aria-label": t("step.names") }, pieces.filter(({ label }) => label).map(one));
  return [list, h("small", {}, t("check-names"))];
}

function names({ asking, mayLack, answered, known }) {
  return [
    h("div.saying", { role: "status" }, art(asking), title(`tap.${asking}`), h("p", {}, t("tap-hint"))),
    mayLack && button(t("lost-it"), () => act("lost", { label: asking })),
    footer(quiet("back", () => act("unname", { answered }), "undo"), leave(known)),
  ];
}

function showLaidOut({ shot, pieces, asking }) {
  const marks = pieces.map((piece, index) => ({
    ...piece,
    face: piece.label,
    text: piece.name && capital(piece.name),
    name: t("piece-button", { number: index + 1, name: piece.name ?? "?" }),
    onclick: piece.label ? null : () => act("name", { piece: index, label: asking }),
  }));
  paint($("guide-picture"), [shot, pieces, asking], () =>
    picture(shot, marks, { alt: t("faces-drawing"), closeUp: true }),
  );
}

function area({ onlyThis }) {
  const { area } = page.state.settings;
  return [
    title("area-title"),
    h("p", {}, t("area-hint")),
    areaSliders(),
    h("div.grow"),
    button(t(onlyThis ? "done" : area ? "next" : "whole-table"), onlyThis ? finish : go("test"), {
      kind: "big",
    }),
    footer(area && quiet("whole-table", () => changeSettings({ area: null }), "undo"), onlyThis && leave(true)),
  ];
}

function test(_, roll) {
  const byPhoto = page.state.camera.status === "off";
  const passed = roll?.call != null;
  const saying =
    !passed
      ? h(
          "div.saying",
          {},
          art("granny"),
          title("test-title"),
          h("p", {}, roll?.message ?? t(byPhoto ? "test-hint-photo" : "test-hint")),
        )
      : h("div.saying", {}, total(roll), h("p", {}, t("test-check")));
  return [
    saying,
    roll && !passed && page.state.camera.advice?.map((text) => h("p.note", {}, text)),
    page.state.swap && swapOffer(page.state.swap),
    byPhoto && cameraButton("take-photo", () => choosePhoto(), passed ? null : "big"),
    passed && button(t("lets-play"), finish, { kind: "big" }),
    footer(quiet("teach-again", go("faces"), "undo"), !passed && quiet("skip", finish)),
  ];
}
