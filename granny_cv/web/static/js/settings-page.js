// @ts-check
// A page of Settings. The server holds every change as a draft, until Done or Cancel.
import { closeUnlessRefused, openDialog } from "./dialog.js";
import { button } from "./dom.js";
import { phoneInputs } from "./phones.js";
import { act, page } from "./server.js";
import { t } from "./words.js";

/** @import { Content } from "./dom.js" */

export const done = () => act("done");
export const cancel = () => act("cancel");

/**
 * @param {string} title
 * @param {(draft: import("./view.js").DraftView) => Content} build
 * @param {{back?: () => unknown, inputs?: () => unknown, onDone?: () => Promise<unknown>}} options
 */
export function openSettingsPage(title, build, { back, inputs, onDone = done } = {}) {
  const everything = () => {
    const { settings, draft, voice, camera } = page.state;
    return [settings, draft, voice, camera.name, phoneInputs(), page.busy];
  };
  openDialog(title, () => page.state.draft && build(page.state.draft), {
    inputs: inputs ?? everything,
    about: () => Boolean(page.state.draft),
    onCancel: cancel,
    footer: () => [
      back && button(t("back"), back, { icon: "back" }),
      button(t("cancel"), () => cancel().then(closeUnlessRefused)),
      button(t("done"), () => onDone().then(closeUnlessRefused), { kind: "go" }),
    ],
  });
}
