// The frozen photo of a roll, and the list of the last ones.
import { PHONE } from "./browser-camera.js";
import { addPiece, enterByHand, fixPiece } from "./corrections.js";
import { $, art, button, h, paint } from "./dom.js";
import { livePicture } from "./live.js";
import { picture } from "./picture.js";
import { choosePhoto, page } from "./server.js";
import { stands } from "./stands.js";
import { callText, capital, t } from "./words.js";

let wholePictureOf = null;

export const isOld = (roll) => ["gone", "unseen", "earlier"].includes(roll.place);

/** The play area, if it may be why pieces are missing from this roll. */
export const areaOf = (roll) =>
  roll.byCamera && roll.photo && roll.pieces.length < roll.expected && !page.state.camera.demo
    ? page.state.settings.area
    : null;

/** Show this roll until the next one comes. With null, the newest. */
export function pickRoll(id) {
  page.picked = id;
  page.render();
}

export function showEvidence(roll) {
  const { rolls } = page.state;
  showRoll($("stage"), roll);
  const chips = rolls.map(({ id, number, call, repeated, unscored, skipped }) => ({
    id,
    number,
    call,
    repeated,
    unscored,
    skipped,
  }));
  paint($("history"), [chips, roll?.id, page.busy], () => [
    h(
      "div.chips",
      { role: "group", "aria-label": t("last-rolls") },
      chips.map((one) => chip(one, roll)),
    ),
    button(t("photo"), () => choosePhoto(null, { fromCamera: page.state.camera.status === "off" }), { icon: "camera", disabled: page.busy }),
    button(t("by-hand"), enterByHand, { icon: "pencil" }),
  ]);
}

export function showRoll(stage, roll) {
  const { status, demo } = page.state.camera;
  if (!roll) return showLive(stage);
  const closeUp = roll.status !== "incomplete" && wholePictureOf !== roll.id;
  paint(stage, [roll, closeUp, status, demo, areaOf(roll)], () => [
    picture(roll, marks(roll), {
      alt: t("roll-photo", { number: roll.number }),
      closeUp,
      area: areaOf(roll),
      onTable: !roll.keptBack && ((x, y) => addPiece(roll, { x, y })),
    }),
    h("p.ribbon", { class: isOld(roll) && "old" }, t(`place.${roll.place}`, { number: roll.number })),
    status === "live" && !demo && roll.photo && h("div.inset", {}, livePicture(), h("span", {}, t("live"))),
    roll.photo && roll.pieces.length > 0 && roll.status !== "incomplete" && zoomButton(roll, closeUp),
  ]);
}

export function showLive(stage, overlay = null) {
  const { camera, phone, firstRun } = page.state;
  const { status, pushed } = camera;
  const blank = () => {
    if (pushed === PHONE && phone)
      return [h("img", { src: `/phone.svg?camera&${Date.now()}`, alt: t("qr") }), h("p", {}, t("scan-for-camera"))];
    if (firstRun?.step === "camera" && status === "off") return stands();
    return [h("div.parade", {}, ["worm", "bird", "pie", "granny"].map(art)), h("p", {}, t(`camera.${status}`))];
  };
  paint(stage, ["live", status, pushed, phone, firstRun?.step === "camera", Boolean(overlay)], () =>
    status === "live"
      ? [h("div.viewer", {}, h("div.fitted", {}, livePicture(), overlay?.())), h("p.ribbon", {}, t("live"))]
      : h("div.blank", {}, blank()),
  );
}

export function marks(roll) {
  if (roll.question) {
    const { piece, text } = roll.question;
    const all = pieceMarks(roll);
    const asked = all.find(({ x, y }) => x === piece.x && y === piece.y);
    return [...all.filter((mark) => mark !== asked), { ...piece, name: text, lit: true, onclick: asked?.onclick }];
  }
  return pieceMarks(roll);
}

function pieceMarks(roll) {
  return roll.pieces.map((piece, index) => ({
    ...piece,
    lit: roll.counting?.pieces.includes(index),
    face: piece.label,
    text: piece.label && (["whole", "half"].includes(piece.label) ? piece.worth : capital(piece.name)),
    name: t("piece-button", { number: index + 1, name: piece.name ?? t("hidden") }),
    onclick: () => fixPiece(roll, index),
  }));
}

function zoomButton(roll, closeUp) {
  const toggle = () => {
    wholePictureOf = closeUp ? roll.id : null;
    page.render();
  };
  return button(t(closeUp ? "whole-picture" : "close-up"), toggle, {
    kind: "zoom",
    icon: "zoom",
    "data-key": "zoom",
  });
}

function chip({ id, number, call, repeated, unscored, skipped }, shown) {
  const value = repeated ? t("repeat") : call == null ? "?" : callText(call);
  return h(
    "button.chip",
    {
      type: "button",
      class: skipped && "skipped",
      "data-key": id,
      "aria-pressed": id === shown.id,
      onclick: () => pickRoll(id),
    },
    h("small", {}, t("roll", { number }), unscored && ` · ${t(skipped ? "skipped" : "unscored")}`),
    h("strong", {}, value),
  );
}
