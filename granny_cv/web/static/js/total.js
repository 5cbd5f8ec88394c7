// A revealed total, and the line that is being counted aloud.
import { art, h } from "./dom.js";
import { isOld } from "./evidence.js";
import { callText, figures, t } from "./words.js";

export function total(roll) {
  const { counting } = roll;
  const allUp = roll.call === "granny-apples" && !counting;
  const [, wholes, half] = (counting ? figures(counting.running) : callText(roll.call)).match(/(.*?)(½?)$/);
  const number = h("span", {}, wholes, half && h("span", { class: /\d/.test(wholes) && "fraction" }, half));
  const kind = counting ? "so-far" : allUp && "words";
  return h(
    "div.result",
    {},
    isOld(roll) && h("p.when", {}, t(`place.${roll.place}`, { number: roll.number })),
    h("h2.total", { class: kind, "aria-label": counting ? null : roll.message }, number, !allUp && art("whole")),
    roll.basket > 0 && !counting && h("p.for-basket", {}, art("basket"), t("for-basket", { count: roll.basket })),
  );
}

export const countingLine = ({ counting }) => counting && h("p.counting", {}, counting.text);
