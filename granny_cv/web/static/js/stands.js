// Two ways to stand a camera that work.
import { art, h } from "./dom.js";
import { t } from "./words.js";

export const stands = (names = ["jar", "books"]) =>
  h("div.stands", {}, names.map((name) => h("figure", {}, art(name), h("figcaption", {}, t(`stand.${name}`)))));
