// @ts-check
// The buttons that several parts of the page share. `key` is a key of the page's words.
import { button, h, icon } from "./dom.js";
import { page } from "./server.js";
import { t } from "./words.js";

/** @type {(key: string, onclick: () => unknown, icon?: string) => HTMLElement} */
export const quiet = (key, onclick, icon) => button(t(key), onclick, { kind: "quiet", icon });

/**
 * It takes a picture, and says that it is looking until that has been read.
 * @type {(key: string, onclick: () => unknown, kind?: string) => HTMLElement}
 */
export const cameraButton = (key, onclick, kind = "big") =>
  button(t(page.busy ? "looking" : key), onclick, { kind, icon: "camera", disabled: page.busy, "data-key": "snap" });

/**
 * One line back or on, in a count aloud.
 * @type {(name: "back" | "on", step: (by: number) => unknown) => HTMLElement}
 */
export function stepButton(name, step) {
  const attributes = { type: "button", "aria-label": t(`step-${name}`), "data-key": name, "data-repeats": "yes" };
  return h("button.step", { ...attributes, onclick: () => step(name === "back" ? -1 : 1) }, icon(name));
}

/** @type {(element: HTMLElement, key: string, shown?: string) => HTMLElement} */
export function withKey(element, key, shown = key.toUpperCase()) {
  element.ariaKeyShortcuts = key;
  element.append(h("kbd", { "aria-hidden": true }, shown));
  return element;
}

/** @type {(element: HTMLElement, takesSpace: boolean) => HTMLElement} */
export const withSpace = (element, takesSpace) => (takesSpace ? withKey(element, "Space", t("space")) : element);
