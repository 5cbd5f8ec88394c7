// @ts-check
// What the referee says of a roll, and the one big button.
import { amountArt } from "./apples.js";
import { PHONE } from "./browser-camera.js";
import { cameraButton, quiet, stepButton, withKey, withSpace } from "./buttons.js";
import { buzzOrder } from "./buzzers.js";
import { addPiece, fixPiece, version } from "./corrections.js";
import { $, art, button, h, paint } from "./dom.js";
import { ending } from "./ending.js";
import { areaOf, isOld, pickRoll, placeOf } from "./evidence.js";
import { COUNT_KEY, enterCount } from "./my-count.js";
import { nudgeOffer, seenAgainOffer, swapOffer } from "./offers.js";
import { cameraCode, phoneInputs } from "./phones.js";
import { question } from "./question.js";
import { act, choosePhoto, page } from "./server.js";
import { total } from "./total.js";
import { figures, t } from "./words.js";

/** @import { CameraView, RollView, StepView } from "./view.js" */

/** @param {RollView | null} roll */
export function showCall(roll) {
  const { camera, settings, swap, game, waiting, spoken } = page.state;
  const [mood, build] = moodOf(roll);
  const isPhoneSilent = camera.pushed === PHONE && camera.status !== "live";
  $("call").dataset.mood = mood;
  $("call").classList.toggle("old", Boolean(roll && isOld(roll)) && !["waiting", "over"].includes(mood));
  $("call").ariaLabel = t("referee");
  const inputs = [
    mood,
    roll,
    camera,
    settings,
    swap,
    page.busy,
    waiting && spoken.text,
    mood === "over" ? game : Boolean(game),
    phoneInputs(),
  ];
  paint($("call"), inputs, () => [
    roll && isPhoneSilent && h("div.note", {}, h("strong", {}, t("phone-not-watching")), cameraCode()),
    build(),
    buzzOrder(roll),
    swap && swapOffer(swap),
    mood === "told" && roll?.seenAgain && seenAgainOffer(roll),
    roll && smallButtons(roll),
    camera.demo && demoButtons(camera),
  ]);
}

/** @type {(roll: RollView | null) => [string, () => import("./dom.js").Content]} */
function moodOf(roll) {
  const { game, waiting } = page.state;
  if (game?.showsRecap) return ["over", () => ending(game)];
  if (!roll || roll.repeated || waiting) return ["waiting", () => waitingFor(roll)];
  if (roll.keptBack) return ["ready", () => ready(roll)];
  if (roll.question) return ["asking", () => question(roll)];
  return roll.status === "total" ? ["told", () => told(roll)] : ["trouble", () => trouble(roll)];
}

/** @type {(drawing: string, ...words: import("./dom.js").Content[]) => HTMLElement} */
const saying = (drawing, ...words) => h("div.saying", {}, art(drawing), ...words);

/** @param {RollView | null} voided */
function waitingFor(voided) {
  const { camera, waiting, spoken } = page.state;
  if (waiting) return saying("granny", h("h2.message", {}, spoken.text));
  const blind = camera.status === "trouble";
  const hint = { live: "watching", off: "no-camera-hint", trouble: "blind-hint", opening: "camera.opening" }[
    camera.status
  ];
  const title = voided ? "voided" : camera.demo ? "demo-title" : blind ? "blind" : "roll-now";
  return [
    saying("granny", h("h2", {}, t(title)), h("p", {}, t(voided ? "voided-hint" : hint))),
    (blind || camera.status === "off") && cameraButton("take-photo", () => choosePhoto()),
  ];
}

/** @param {RollView} roll */
function ready(roll) {
  const announcing = page.state.settings.mode === "announce";
  const hint = roll.status !== "total" ? "may-ask-hint" : announcing ? "announce-hint" : "ready-hint";
  const oldHint = roll.place === "unseen" ? "unseen-hint" : "kept-hint";
  const show = button(t(isOld(roll) ? "show-old" : "show"), () => act("reveal", version(roll)), {
    kind: roll.counter === null ? "big huge" : "again",
    "data-key": "big",
  });
  return [
    saying(
      "granny",
      h("h2", {}, t(isOld(roll) ? "kept" : "ready")),
      h("p", {}, t(roll.nudge ? "nudged" : isOld(roll) ? oldHint : hint)),
    ),
    roll.counter !== null && countButton(roll, "enter-count", "big huge"),
    withSpace(show, roll.takesSpace),
  ];
}

/** @type {(roll: RollView, key: string, kind: string) => HTMLElement} */
const countButton = (roll, key, kind) =>
  withKey(
    button(t(key), () => enterCount(roll), { kind }),
    COUNT_KEY,
  );

/** @param {RollView} roll */
function trouble(roll) {
  const culprit = roll.pieces.findIndex((piece) => piece.trouble);
  const missing = roll.expected - roll.pieces.length;
  const isOnEdge = roll.status === "reroll";
  const add = t(roll.expected === 8 && missing === 1 ? "add-eighth" : "add-missing");
  return [
    saying(
      isOnEdge ? "edge" : "unclear",
      h("h2.message", {}, roll.message),
      missing < 0 && h("p", {}, t("too-many-hint")),
      areaOf(roll) && h("p", {}, t("outside-area")),
    ),
    missing > 0 && button(add, () => addPiece(roll), { kind: "big", icon: "add" }),
    culprit >= 0 &&
      button(t(isOnEdge ? "not-on-edge" : "name-it"), () => fixPiece(roll, culprit), { kind: isOnEdge ? null : "big" }),
    page.state.camera.status === "off" && cameraButton("next-photo", () => choosePhoto(), ""),
  ];
}

/** @param {RollView} roll */
function told(roll) {
  const { counting, nudge } = roll;
  const byPhoto = page.state.camera.status === "off" && !counting;
  const count = button(
    t(counting ? "stop-counting" : "count-aloud"),
    () => act("count-aloud", { ...version(roll), on: !counting }),
    {
      kind: byPhoto || counting || page.state.game ? "again" : "big calm",
      icon: "sound",
      "data-key": "big",
    },
  );
  /** @param {number} by */
  const countStep = (by) => act("count-step", { roll: roll.id, by });
  return [
    isOld(roll) && h("p.when", {}, placeOf(roll)),
    total(roll),
    roll.surplus.map((name) => h("p.note", {}, t("surplus", { name }))),
    !counting && (nudge ? nudgeOffer(roll, nudge) : h("ol.sum", { "aria-label": t("the-sum") }, roll.steps.map(step))),
    h(
      "div.counter",
      {},
      counting && stepButton("back", countStep),
      withSpace(count, roll.takesSpace && !byPhoto),
      counting ? stepButton("on", countStep) : countButton(roll, "but-i-got", "again"),
      byPhoto &&
        button(t("next-photo"), () => choosePhoto(), {
          kind: page.state.game ? "again" : "go next-photo",
          icon: "camera",
          disabled: page.busy,
        }),
    ),
  ];
}

/** @param {StepView} one */
const step = ({ label, text, halves, running }) =>
  h(
    "li",
    { title: text },
    amountArt(label),
    h("span.unseen", {}, text),
    h("strong", {}, figures(halves, true)),
    h("span.unseen", {}, t("makes"), figures(running)),
  );

/** @param {RollView} roll */
const smallButtons = (roll) =>
  h(
    "div.small-buttons",
    {},
    page.state.picked && quiet("back-to-latest", () => pickRoll(null), "play"),
    roll.changed && quiet("undo-change", () => act("undo-change", version(roll)), "undo"),
    roll.call !== null && !roll.changed && !page.state.game && h("small", {}, t("tap-to-fix")),
  );

/** @param {CameraView} camera */
function demoButtons({ paused, ended }) {
  const leave = () => act("demo", { on: false });
  if (ended) return h("div.offer.demo", {}, h("p", {}, t("demo-over")), button(t("demo-leave"), leave, { kind: "go" }));
  const next = button(t("demo-next"), () => act("demo-next"), { kind: "go", icon: "play", disabled: !paused });
  return h("div.pair.demo", {}, next, button(t("demo-leave"), leave));
}
