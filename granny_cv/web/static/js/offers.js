// @ts-check
// Where the referee has made its best guess, and the players may overrule it.
import { quiet } from "./buttons.js";
import { closeUp } from "./corrections.js";
import { button, h } from "./dom.js";
import { act } from "./server.js";
import { callText, t } from "./words.js";

/** @import { NudgeView, RollView } from "./view.js" */

/** @type {(roll: RollView, keep: string) => () => unknown} */
const choose = (roll, keep) => () => act("nudge", { roll: roll.id, keep });

/** @type {(roll: RollView, nudge: NudgeView) => HTMLElement} */
export function nudgeOffer(roll, nudge) {
  /** @type {(keep: "before" | "after", shot: RollView | NudgeView) => HTMLElement} */
  function option(keep, shot) {
    const piece = nudge[keep];
    return h(
      "button",
      { type: "button", "data-key": keep, onclick: choose(roll, keep) },
      shot.photo && (piece ? closeUp(shot, piece) : h("img", { src: shot.photo, alt: "" })),
      h("span", {}, t(`nudge.${keep}`), " ", h("strong", {}, shot.call === null ? "?" : callText(shot.call))),
    );
  }
  return h(
    "div.nudge",
    {},
    h("p", {}, t("nudged"), " ", t("which-counts")),
    option("before", roll),
    option("after", nudge),
    quiet("nudge.both", choose(roll, "both")),
  );
}

/** @param {string[]} names */
export function swapOffer([one, other]) {
  /** @param {boolean} swap */
  const answer = (swap) => () => act("swap", { swap });
  return h(
    "div.note.offer",
    { role: "alert" },
    h("p", {}, t("swap-offer", { one, other })),
    h("div.pair", {}, button(t("swap-yes"), answer(true), { kind: "go" }), button(t("no"), answer(false))),
  );
}

/** @param {RollView} roll */
export const seenAgainOffer = (roll) =>
  h("div.seen-again", {}, h("p", {}, t("seen-again")), quiet("new-roll", choose(roll, "both")));
