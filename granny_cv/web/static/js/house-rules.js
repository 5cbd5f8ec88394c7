// What each face is worth, as steppers. The file itself is a step further.
import { quiet } from "./buttons.js";
import { art, h } from "./dom.js";
import { act, page } from "./server.js";
import { done, openSettingsPage } from "./settings-page.js";
import { stepper } from "./stepper.js";
import { capital, t } from "./words.js";

export function houseRules(back) {
  const row = ({ label, name, halves }) =>
    h(
      "li",
      {},
      art(label),
      h("span.grow", {}, capital(name)),
      stepper(capital(name), halves, (by) => act("face-value", { label, by }), { least: -20, most: 20 }),
    );
  const build = ({ faces }) => [
    h("p", {}, t("values-hint")),
    h("ul.rows", {}, faces.map(row)),
    quiet("rules-file", () => editFile(() => houseRules(back)), "pencil"),
  ];
  openSettingsPage("house-rules", build, { back });
}

function editFile(back) {
  const attributes = { rows: 10, spellcheck: "false", autocapitalize: "off", "aria-label": t("house-rules") };
  const text = h("textarea", attributes, page.state.settings.houseRules || t("house-rules-example"));
  const tryOut = async () => text.value !== text.defaultValue && act("house-rules", { text: text.value });
  openSettingsPage("house-rules", () => [h("p", {}, t("house-rules-hint")), text], {
    inputs: () => null,
    back: async () => (await tryOut()) || back(),
    onDone: async () => (await tryOut()) || done(),
  });
}
