// @ts-check
// Teaching the set: the two layouts, the names, and a test roll.
import { cameraButton, quiet } from "./buttons.js";
import { advice, isLive } from "./choose-camera.js";
import { closeUp } from "./corrections.js";
import { $, art, button, h, paint } from "./dom.js";
import { swapOffer } from "./offers.js";
import { picture } from "./picture.js";
import { question } from "./question.js";
import { act, choosePhoto, explain, page, rollOnShow, slowly } from "./server.js";
import { cancel, done } from "./settings-page.js";
import { total } from "./total.js";
import { capital, t } from "./words.js";

/**
 * @import { SetUpView } from "./view.js"
 * @import { Refusal } from "./server.js"
 */

/** @type {Refusal | null} */
let refusal = null;
export const refusalShown = () => refusal;

/** @param {object | null} why */
export function refuse(why, { quietly = false } = {}) {
  refusal = /** @type {Refusal | null} */ (why);
  if (!quietly) page.render();
}

/** @type {(action: string, values?: object) => Promise<void>} */
const attempt = (action, values = {}) => slowly(async () => refuse(await act(action, values, () => {})));
/** @param {number} count */
const refused = (count) => refusal && h("p.note.refused", { role: "alert" }, explain({ ...refusal, count }));
/** @type {(key: string, back: () => unknown) => HTMLElement} */
const footer = (key, back) => h("div.small-buttons", {}, quiet(key, back, "undo"), quiet("cancel", cancel));

/** @param {SetUpView} setUp */
export function layOut(setUp) {
  const { step, count, rows, answered, mending } = setUp;
  /** @param {string} label */
  const piece = (label) => (label === "whole" ? h("span.dome", {}, art("dome")) : h("span", {}, art(label)));
  const isMended = mending?.pieces.length === count;
  const kind = isMended ? "" : "big";
  function back() {
    if (mending) return attempt("drop-marks");
    return step === "faces" ? act("set-up", { screen: "camera" }) : act("unname", { answered });
  }
  return [
    h("h2", {}, t(`${step}-title`)),
    !mending && h("p", {}, t(`${step}-hint`)),
    h(
      "div.layout",
      { role: "img", "aria-label": t(`${step}-drawing`) },
      rows.map((row) => h("div", {}, row.map(piece))),
    ),
    refused(count) ?? (!mending && advice()),
    mending && h("p.note", { role: "status" }, t("mending-hint", { found: mending.pieces.length, count })),
    step === "faces" ? howMany(count) : !mending && learned(setUp),
    h("div.grow"),
    isMended && button(t("use-marks"), () => attempt("use-marks"), { kind: "big", disabled: page.busy }),
    isLive()
      ? cameraButton(mending ? "snap-again" : "snap", () => attempt("snap"), kind)
      : cameraButton("take-photo", () => choosePhoto(refuse), kind),
    footer("back", back),
  ];
}

/** @param {number} count */
function howMany(count) {
  const options = [8, 7, 6, 5, 4].map((number) => h("option", { selected: number === count }, number));
  const menu = h("select", { "data-key": "count" }, options);
  menu.onchange = () => attempt("piece-count", { count: Number(menu.value) });
  return h("label.field", {}, t("how-many"), menu);
}

/**
 * The last tap would otherwise vanish with the photo, right or wrong.
 * @param {SetUpView} setUp
 */
function learned({ shot, pieces }) {
  const items = pieces.map((piece) => (piece.name ? h("li", {}, closeUp(shot, piece), capital(piece.name)) : null));
  return [h("ul.learned", { "aria-label": t("step.names") }, items), h("small", {}, t("check-names"))];
}

/** @param {SetUpView} setUp */
export function names({ asking, mayLack, answered, count }) {
  return [
    h("div.saying", { role: "status" }, art(asking ?? ""), h("h2", {}, t(`tap.${asking}`)), h("p", {}, t("tap-hint"))),
    refused(count),
    mayLack && button(t("lost-it"), () => attempt("name", { label: asking, piece: null })),
    footer("back", () => attempt("unname", { answered })),
  ];
}

/** @param {SetUpView} setUp */
export function showLaidOut({ shot, pieces, asking }) {
  const marks = pieces.map((piece, index) => ({
    ...piece,
    face: piece.label,
    text: piece.name && capital(piece.name),
    name: t("piece-button", { number: index + 1, name: piece.name ?? "?" }),
    onclick: piece.label ? null : () => attempt("name", { piece: index, label: asking }),
  }));
  paint($("guide-picture"), [shot, pieces, asking], () =>
    picture(shot, marks, { alt: t("faces-drawing"), closeUp: true }),
  );
}

export function testRoll() {
  const { camera, swap } = page.state;
  const roll = rollOnShow();
  const byPhoto = camera.status === "off";
  const passed = roll !== null && roll.call !== null;
  const hint = roll?.message ?? t(byPhoto ? "test-hint-photo" : "test-hint");
  const prompt = () => h("div.saying", {}, art("granny"), h("h2", {}, t("test-title")), h("p", {}, hint));
  return [
    passed ? h("div.saying", {}, total(roll), h("p", {}, t("test-check"))) : roll?.question ? question(roll) : prompt(),
    roll && !passed && camera.advice?.map((text) => h("p.note", {}, text)),
    swap && swapOffer(swap),
    byPhoto && cameraButton("take-photo", () => choosePhoto(), passed ? "" : "big"),
    button(t("done"), done, { kind: passed || !byPhoto ? "big" : null }),
    footer("teach-again", () => act("set-up", { screen: "pieces" })),
  ];
}
