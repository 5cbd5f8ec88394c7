import { openDialog } from "./dialog.js";
import { art, h } from "./dom.js";
import { page } from "./server.js";
import { ADVANCED_RULES } from "./settings.js";
import { capital, knows, t } from "./words.js";

export function howToPlay() {
  const goal = page.state.game ? page.state.game.goal / 2 : 12;
  const part = (key, ...more) => [h("h3", {}, t(`help.${key}-title`)), h("p", {}, t(`help.${key}`, { goal })), more];
  const face = ({ label, name, worth }) =>
    h(
      "li",
      {},
      art(label),
      h("strong", {}, worth),
      h("span", {}, capital(name)),
      knows(`help.face.${label}`) && h("small", {}, t(`help.face.${label}`)),
    );
  const rule = (name) => h("li", {}, h("strong", {}, t(`rule.${name}`), ". "), t(`rule.${name}-hint`));
  openDialog("how-to-play", () => [
    h("p.lead", {}, t("help.lead")),
    h("ul.worths", {}, page.state.faces.map(face)),
    h(
      "div.columns",
      {},
      h("div", {}, part("round"), part("all-up"), part("again")),
      h("div", {}, part("end"), part("young"), part("more", h("ul", {}, ADVANCED_RULES.map(rule)))),
    ),
  ]);
}
