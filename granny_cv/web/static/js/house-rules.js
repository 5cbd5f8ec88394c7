// What each face is worth, as steppers. The file itself is a step further.
import { quiet } from "./buttons.js";
import { closeDialog, openDialog } from "./dialog.js";
import { art, button, h } from "./dom.js";
import { act, page } from "./server.js";
import { stepper } from "./stepper.js";
import { capital, t } from "./words.js";

let unsaved = null; // house rules that were typed, and outlive a stray Escape

export function houseRules() {
  const row = ({ label, name, halves }) =>
    h(
      "li",
      {},
      art(label),
      h("span.grow", {}, capital(name)),
      stepper(capital(name), halves, (to) => act("face-value", { label, halves: to }), { least: -20, most: 20 }),
    );
  const build = () => [
    h("p", {}, t("values-hint")),
    h("ul.rows", {}, page.state.values.map(row)),
    quiet("rules-file", editFile, "pencil"),
  ];
  openDialog("house-rules", build, { inputs: () => page.state.values });
}

function editFile() {
  openDialog("house-rules", () => {
    const attributes = { rows: 10, spellcheck: "false", autocapitalize: "off", "aria-label": t("house-rules") };
    const text = h("textarea", attributes, unsaved ?? (page.state.settings.houseRules || t("house-rules-example")));
    text.oninput = () => (unsaved = text.value);
    async function save() {
      if (await act("house-rules", { text: text.value })) return;
      unsaved = null;
      closeDialog();
    }
    return [h("p", {}, t("house-rules-hint")), text, button(t("save"), save, { kind: "big" })];
  });
}
