// @ts-check
// The frozen photo of a roll, and the list of the last ones.
import { PHONE } from "./browser-camera.js";
import { addPiece, enterByHand, fixPiece } from "./corrections.js";
import { $, art, button, h, paint } from "./dom.js";
import { livePicture } from "./live.js";
import { cameraCode, phoneInputs } from "./phones.js";
import { picture } from "./picture.js";
import { act, choosePhoto, page } from "./server.js";
import { stands } from "./stands.js";
import { callText, capital, t } from "./words.js";

/**
 * @import { RollView } from "./view.js"
 * @typedef {Pick<RollView, "pieces" | "counting"> & Partial<Pick<RollView, "question">>} Marked
 */

let wholePictureOf = "";

/** @param {RollView} roll */
export const isOld = (roll) => ["gone", "unseen", "earlier"].includes(roll.place);

/**
 * Once a piece has been nudged, the photo is no longer the table as it lies.
 * @param {RollView} roll
 */
export const placeOf = (roll) => t(`place.${roll.nudge && roll.place === "table" ? "fell" : roll.place}`, roll);

const playArea = () => (page.state.camera.demo ? null : page.state.settings.area);

/**
 * The play area, if it may be why pieces are missing from this roll.
 * @param {RollView} roll
 */
export const areaOf = (roll) => (roll.byCamera && roll.photo && roll.rings.length < roll.expected ? playArea() : null);

/**
 * Show this roll until the next one comes. With null, the newest.
 * @param {string | null} id
 */
export const pickRoll = (id) => act("show", { roll: id });

export const parade = () => h("div.parade", {}, ["worm", "bird", "pie", "granny"].map(art));

/** @param {RollView | null} roll */
export function showEvidence(roll) {
  const { rolls, game } = page.state;
  if (roll) showRoll($("stage"), roll);
  else showLive($("stage"));
  $("history").hidden = Boolean(game); // in a game, all this is in the menu
  const chips = rolls.map(({ id, call, repeated }) => [id, call, repeated]);
  paint($("history"), [chips, roll?.id, page.busy, Boolean(game)], () =>
    game ? null : [lastRolls(), photoButton(), button(t("by-hand"), enterByHand, { icon: "pencil" })],
  );
}

export function photoButton(andThen = () => {}) {
  const choose = () => {
    andThen();
    choosePhoto(null, { fromCamera: page.state.camera.status === "off" });
  };
  return button(t("photo"), choose, { icon: "camera", disabled: page.busy });
}

export function lastRolls(andThen = () => {}) {
  /** @param {RollView} roll */
  const chip = ({ id, number, call, repeated, unscored, skipped }) =>
    h(
      "button.chip",
      {
        type: "button",
        class: skipped && "skipped",
        "data-key": id,
        "aria-pressed": id === page.state.onShow,
        onclick: () => pickRoll(id).then(andThen),
      },
      h("small", {}, t("roll", { number }), unscored && ` · ${t(skipped ? "skipped" : "unscored")}`),
      h("strong", {}, repeated ? t("void") : call === null ? "?" : callText(call)),
    );
  return h("div.chips", { role: "group", "aria-label": t("last-rolls") }, page.state.rolls.map(chip));
}

/** @type {(stage: HTMLElement, roll: RollView) => void} */
export function showRoll(stage, roll) {
  const { camera, game } = page.state;
  const isWhole = roll.status === "incomplete";
  const closeUp = !isWhole && wholePictureOf !== roll.id;
  const onTable = roll.keptBack ? null : (/** @type {number} */ x, /** @type {number} */ y) => addPiece(roll, x, y);
  paint(stage, [roll, closeUp, camera.status, camera.demo, playArea(), Boolean(game)], () => [
    picture(
      roll,
      marks(roll, (at) => fixPiece(roll, at)),
      { alt: t("roll-photo", roll), closeUp, around: roll.rings, area: areaOf(roll), onTable },
    ),
    h("p.ribbon", { class: isOld(roll) && "old" }, placeOf(roll)),
    camera.status === "live" &&
      !camera.demo &&
      roll.photo &&
      h("div.inset", {}, livePicture(), areaBox(), h("span", {}, t("live"))),
    roll.photo && !isWhole && !game && zoomButton(roll, closeUp),
  ]);
}

/** @type {(stage: HTMLElement, overlay?: (() => HTMLElement) | null) => void} */
export function showLive(stage, overlay = null) {
  const { camera, setUp } = page.state;
  const { status, pushed } = camera;
  const isChoosing = setUp?.step === "camera";
  const blank = () =>
    pushed === PHONE
      ? cameraCode()
      : isChoosing && status === "off"
        ? stands()
        : [parade(), h("p", {}, t(`camera.${status}`))];
  const box = () => (overlay ? overlay() : !setUp && areaBox(t("step.area")));
  paint(stage, ["live", status, pushed, phoneInputs(), isChoosing, Boolean(overlay) || playArea()], () =>
    status === "live"
      ? [h("div.viewer", {}, h("div.fitted", {}, livePicture(), box())), h("p.ribbon", {}, t("live"))]
      : h("div.blank", {}, blank()),
  );
}

function areaBox(name = "") {
  const area = playArea();
  const inset =
    area && [area.top, 1 - area.right, 1 - area.bottom, area.left].map((share) => `${share * 100}%`).join(" ");
  return inset && h("div.area", { style: { inset } }, name && h("b", {}, name));
}

/**
 * A ring and a tag for each piece. The tag says what it is worth, once that is known.
 * @param {Marked} roll
 * @param {((at: number) => unknown) | null} onTap
 */
export function marks({ pieces, counting, question }, onTap) {
  const all = pieces.map((piece, at) => ({
    ...piece,
    lit: counting?.pieces.includes(at),
    face: piece.label,
    text: piece.worth ?? (piece.name && capital(piece.name)),
    name:
      t("piece-button", { number: at + 1, name: piece.name ?? t("hidden") }) + (piece.worth ? `, ${piece.worth}` : ""),
    onclick: onTap && (() => onTap(at)),
  }));
  if (!question) return all;
  const asked = all.find(({ x, y }) => x === question.piece.x && y === question.piece.y);
  return [
    ...all.filter((mark) => mark !== asked),
    { ...question.piece, name: question.text, lit: true, onclick: asked?.onclick },
  ];
}

/** @type {(roll: RollView, closeUp: boolean) => HTMLElement} */
function zoomButton(roll, closeUp) {
  const toggle = () => {
    wholePictureOf = closeUp ? roll.id : "";
    page.render();
  };
  return button(t(closeUp ? "whole-picture" : "close-up"), toggle, { kind: "zoom", icon: "zoom", "data-key": "zoom" });
}
