// @ts-check
import { $, button, h, icon, paint } from "./dom.js";
import { isSecondTap } from "./taps.js";
import { t } from "./words.js";

/**
 * @import { Content } from "./dom.js"
 * @typedef {object} Options
 * @property {() => unknown} [inputs] The dialog is rebuilt whenever they change.
 * @property {() => unknown} [about] It closes by itself when this changes, as it may on another screen.
 * @property {() => Content} [footer] Buttons that take the place of the cross, and always stay in view.
 * @property {() => unknown} [onCancel] What Esc does, in place of closing it.
 */

const dialog = () => /** @type {HTMLDialogElement} */ ($("dialog"));
let refresh = () => {};
let opened = 0;

/**
 * @param {string} title A key of the page's words.
 * @param {() => Content} build
 * @param {Options} options
 */
export function openDialog(title, build, { inputs, about, footer, onCancel } = {}) {
  const [which, subject] = [++opened, about?.()];
  const cross = () =>
    h(
      "button.close",
      { type: "button", "data-key": "close", "aria-label": t("close"), onclick: closeDialog },
      icon("wrong"),
    );
  const refusal = h("p.refusal", { role: "alert" }); // it outlasts a rebuild, until the next thing is tried
  const whole = () => [
    h("header", {}, h("h2", { id: "dialog-title" }, t(title)), !footer && cross()),
    h("div.body", {}, build()),
    h("footer", {}, refusal, footer && h("div.pair", {}, footer())),
  ];
  refresh = () => (about?.() === subject ? paint(dialog(), [which, inputs?.()], whole) : closeDialog());
  dialog().dataset.name = title;
  dialog().oncancel = (event) => {
    if (!onCancel) return;
    event.preventDefault();
    onCancel();
  };
  dialog().onclick = dialog().oninput = () => refusal.replaceChildren();
  dialog().onpointerdown = (event) => footer || closeIfOutside(event);
  refresh();
  if (!dialog().open) dialog().showModal();
  dialog().scrollTop = 0;
}

/** @param {PointerEvent} event */
function closeIfOutside(event) {
  const { left, right, top, bottom } = dialog().getBoundingClientRect();
  const { clientX, clientY } = event;
  const isOutside = clientX < left || clientX > right || clientY < top || clientY > bottom;
  if (isOutside && !isSecondTap(event) && !dialog().querySelector("form, textarea, .tray")) closeDialog();
}

export const closeDialog = () => dialog().close();
/** @param {unknown} refusal */
export const closeUnlessRefused = (refusal) => refusal || closeDialog();
export const isDialogOpen = () => dialog().open;

export function refreshDialog() {
  if (dialog().open) refresh();
}

/**
 * Asks before something that one stray tap must not do. The words are `key`, `key-hint` and `key-yes`.
 * @param {string} key
 * @param {() => Promise<unknown>} act
 * @param {() => unknown} about
 */
export function askFirst(key, act, about) {
  const yes = () => act().then(closeUnlessRefused);
  const build = () => [
    h("p", {}, t(`${key}-hint`)),
    h("div.pair", {}, button(t("cancel"), closeDialog), button(t(`${key}-yes`), yes, { kind: "danger" })),
  ];
  openDialog(key, build, { about });
}
