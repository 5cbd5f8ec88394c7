import { h } from "./dom.js";
import { figures, t } from "./words.js";

/** An amount of apples, with buttons that change it by a half. `onchange` is told the step. */
export function stepper(name, halves, onchange, { least = -Infinity, most = Infinity } = {}) {
  const step = (key, sign, by) =>
    h(
      "button",
      {
        type: "button",
        "data-key": `${key} ${name}`,
        "data-repeats": "yes",
        "aria-label": t(key, { name }),
        disabled: halves + by < least || halves + by > most,
        onclick: () => onchange(by),
      },
      sign,
    );
  const amount = h("output", { "aria-label": name }, halves === null ? "?" : figures(halves));
  return h("div.stepper", {}, step("less", "−", -1), amount, step("more", "+", 1));
}
