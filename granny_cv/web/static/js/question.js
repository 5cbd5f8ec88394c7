// A doubt, as one close-up and one question.
import { closeUp, version } from "./corrections.js";
import { art, h } from "./dom.js";
import { act } from "./server.js";
import { capital, t } from "./words.js";

const answer = (roll, { label }) => act("answer", { ...version(roll), label });

export function question(roll) {
  const { piece, text, guesses, answers } = roll.question;
  const option = (one, at) =>
    h(
      "button.face",
      { type: "button", "data-key": one.label, "aria-keyshortcuts": at + 1, onclick: () => answer(roll, one) },
      art(one.label === "ignore" ? "token" : one.label),
      h("span", {}, capital(one.name)),
      at < 9 && h("kbd", { "aria-hidden": true }, at + 1),
    );
  const options = answers.map(option);
  return h(
    "div.question",
    {},
    h("div.subject", {}, roll.photo && closeUp(roll, piece), h("h2", {}, text)),
    guesses > 0 && h("div.guesses", {}, options.slice(0, guesses)),
    h("div.other-answers", {}, options.slice(guesses)),
    h("small", {}, t("reroll-last")),
  );
}
