import { $, button, h, icon, paint } from "./dom.js";
import { t } from "./words.js";

let repaint = null;
let isStale = null;
let opened = 0;

/**
 * `title` is a key of the page's words. With `inputs`, the dialog is rebuilt whenever they change.
 * It closes by itself when what it is `about` changes, as it may on another screen.
 */
export function openDialog(title, build, { inputs = () => null, about = () => null } = {}) {
  const dialog = $("dialog");
  const which = ++opened;
  const subject = about();
  isStale = () => about() !== subject;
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
  if ($("dialog").open) isStale() ? closeDialog() : repaint();
}

/** Asks before something that one stray tap must not do. The words are `key`, `key-hint` and `key-yes`. */
export function askFirst(key, act, about) {
  const yes = () => act().then(closeUnlessRefused);
  const build = () => [
    h("p", {}, t(`${key}-hint`)),
    h("div.pair", {}, button(t("cancel"), closeDialog), button(t(`${key}-yes`), yes, { kind: "danger" })),
  ];
  openDialog(key, build, { about });
}
