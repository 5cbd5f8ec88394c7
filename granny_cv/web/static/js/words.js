import english from "./english.js";
import spanish from "./spanish.js";

export function t(key, blanks = {}) {
  const words = document.documentElement.lang === "es" ? spanish : english;
  return words[key].replace(/\{(\w+)\}/g, (_, name) => blanks[name]);
}

export const knows = (key) => key in english;

/** A count of half apples as people write it: 7 is "3½". */
export function figures(halves, signed = false) {
  const size = Math.abs(halves);
  const sign = halves < 0 ? "−" : signed && halves > 0 ? "+" : "";
  return sign + (size === 1 ? "" : Math.floor(size / 2)) + (size % 2 ? "½" : "");
}

export const callText = (call) => (call === "granny-apples" ? t("granny-apples") : figures(call));
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
