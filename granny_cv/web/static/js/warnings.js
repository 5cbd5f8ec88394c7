// @ts-check
// The notes above the page, each with the button that cures it.
import { browserOffer, senderFault, senderStatus } from "./browser-camera.js";
import { quiet } from "./buttons.js";
import { isDialogOpen } from "./dialog.js";
import { $, button, h, paint } from "./dom.js";
import { letIn } from "./phones.js";
import { act, explain, page } from "./server.js";
import { cancel, done } from "./settings-page.js";
import { t } from "./words.js";

/** @import { WarningView } from "./view.js" */

/** @type {Record<string, string>} */
const CURES = { token: "area", "new-picture": "pieces", lookalike: "pieces", mirrored: "pieces" };

export function showWarnings() {
  const { state, link } = page;
  const lost = {
    code: link === "lost" && state?.onPhone ? "lost-on-phone" : link,
    detail: "",
    cause: null,
    lasting: true,
  };
  const warnings = link === "ok" ? (state?.warnings ?? []) : [lost];
  const isDraftLeft = link === "ok" && Boolean(state?.draft) && !state.setUp && !state.camera.demo && !isDialogOpen();
  paint($("warnings"), [warnings, senderStatus(), isDraftLeft], () => [
    warnings.map(note),
    senderFault(),
    isDraftLeft && h("div.note", {}, h("p", {}, t("draft-left")), button(t("done"), done), quiet("cancel", cancel)),
  ]);
}

/** @param {WarningView} warning */
function note({ code, detail, cause, lasting }) {
  return h(
    "div.note",
    {},
    h("p", {}, explain({ code, detail }), cause && t(`fix.${cause}`)),
    code === "lay-out" && cure(code, "pieces", "teach-me"),
    code === "found-piece" && cure(code, "pieces"),
    cause && cure(code, CURES[cause] ?? "camera"),
    code === "camera" && browserOffer(),
    code === "network-unknown" && button(t("it-is-ours"), () => letIn()),
    !lasting && quiet("close", () => act("dismiss", { code })),
  );
}

/** @type {(code: string, screen: string, key?: string) => import("./dom.js").Content} */
function cure(code, screen, key = screen === "pieces" ? "teach-again" : `step.${screen}`) {
  const go = () => act("dismiss", { code }).then(() => act("set-up", { screen }));
  return (screen === "pieces" || page.state.camera.name) && button(t(key), go);
}
