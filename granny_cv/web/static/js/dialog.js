import { $, h, icon, paint } from "./dom.js";
import { t } from "./words.js";

let repaint = null;
let opened = 0;

/** `title` is a key of the page's words. With `inputs`, the dialog is rebuilt whenever they change. */
export function openDialog(title, build, inputs = () => null) {
  const dialog = $("dialog");
  const which = ++opened;
  repaint = () =>
    paint(dialog, [which, inputs()], () => [
      h(
        "header",
        {},
        h("h2", { id: "dialog-title" }, t(title)),
        h(
          "button.close",
          { type: "button", "data-key": "close", "aria-label": t("close"), onclick: closeDialog },
          icon("wrong"),
        ),
      ),
      build(),
      h("p.refusal", { role: "alert" }),
    ]);
  dialog.dataset.name = title;
  repaint();
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

export const closeDialog = () => $("dialog").close();
export const closeUnlessRefused = (refusal) => refusal || closeDialog();

export function refreshDialog() {
  if ($("dialog").open) repaint();
}
