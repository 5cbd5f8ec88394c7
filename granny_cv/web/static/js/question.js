// @ts-check
// A doubt, as one close-up and one question. Each answer has the same place and key every time.
import { withKey } from "./buttons.js";
import { closeUp, version } from "./corrections.js";
import { art, h } from "./dom.js";
import { act } from "./server.js";
import { capital, t } from "./words.js";

/** @import { AnswerView, RollView } from "./view.js" */

/** @param {RollView} roll */
export function question(roll) {
  if (!roll.question) return null;
  const { piece, text, number, of, answers } = roll.question;
  /** @param {AnswerView} answer */
  function option({ label, name, key, offered, guessed }) {
    const onclick = () => act("answer", { ...version(roll), label });
    const attributes = { type: "button", class: guessed && "guessed", "data-key": label, disabled: !offered, onclick };
    const element = h(
      "button.face",
      attributes,
      art(label === "ignore" ? "token" : label),
      h("span", {}, capital(name)),
    );
    return key ? withKey(element, key) : element;
  }
  return h(
    "div.question",
    {},
    h(
      "div.subject",
      {},
      roll.photo && closeUp(roll, piece),
      h("div", {}, h("p.progress", {}, t("question-of", { number, of })), h("h2", {}, text)),
    ),
    h("div.piece-answers", {}, answers.map(option)),
    h("small", {}, t("reroll-last")),
  );
}
