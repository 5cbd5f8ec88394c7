// @ts-check
// Building the page. Strings always become text nodes, so a player's name can never be markup.

/**
 * @typedef {Node | string | number | false | null | undefined} Leaf
 * @typedef {Leaf | Array<Leaf | Array<Leaf | Array<Leaf | Leaf[]>>>} Content Null and false are left out.
 * @typedef {Record<string, unknown>} Attributes
 */

const SVG = "http://www.w3.org/2000/svg";
const DRAWN = new Set(
  `whole half worm bird pie granny dome edge unclear basket tree crown token jar books
  half-apple owed-whole owed-half plate cat fish sun flower rabbit boat`.split(/\s+/),
);
/** @type {WeakMap<Element, string>} */
const painted = new WeakMap();
const LONGEST_PRESS = 600; // ms
/** The press that began on a control, and is not yet a click. */
let press = /** @type {PointerEvent | null} */ (null);
/** @type {Map<Element, () => void>} */
const postponed = new Map();

/** @param {string} id */
export const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * h("button.big", {onclick, "aria-label": "…"}, children…)
 * @template {string} Spec
 * @param {Spec} spec
 * @param {Attributes} attributes
 * @param {Content[]} children
 * @returns {Spec extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Spec] : HTMLElement}
 */
export function h(spec, attributes = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    const isState = name.startsWith("aria-");
    if (value === null || value === undefined || (value === false && !isState)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name === "style") setStyle(element, /** @type {Record<string, string>} */ (value));
    else element.setAttribute(name, value === true && !isState ? "" : String(value));
  }
  element.classList.add(...classes);
  element.append(...nodes(children));
  return /** @type {never} */ (element);
}

/** @type {(element: HTMLElement, style: Record<string, string>) => void} */
function setStyle(element, style) {
  for (const [name, value] of Object.entries(style)) {
    if (name.startsWith("--")) element.style.setProperty(name, value);
    else Object.assign(element.style, { [name]: value });
  }
}

/** @type {(content: Content | Content[]) => Array<Node | string>} */
function nodes(content) {
  if (Array.isArray(content)) return content.flatMap(nodes);
  if (content === null || content === undefined || content === false) return [];
  return [typeof content === "number" ? String(content) : content];
}

/** @type {(name: string, className: string) => SVGElement} */
function symbol(name, className) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", className);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `/static/art.svg#${name}`);
  return svg;
}

/** @param {string} name */
export const icon = (name) => symbol(name, "icon");

/**
 * A drawing of a face. A house piece gets its initial.
 * @param {string} name
 */
export const art = (name) =>
  DRAWN.has(name) ? symbol(name, "art") : h("span.art.initial", { "aria-hidden": true }, [...name][0]);

/**
 * @param {string} text
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {{kind?: string | null, icon?: string} & Attributes} options
 */
export function button(text, onclick, { kind, icon: name, ...attributes } = {}) {
  const all = { type: "button", class: kind, "data-key": text, onclick, ...attributes };
  return h("button", all, name ? icon(name) : null, h("span", {}, text));
}

/**
 * A title that opens to show more. `remember` is told at the click, since "toggle" may come after a redraw.
 * @param {string} title
 * @param {boolean} open
 * @param {(open: boolean) => void} remember
 * @param {Content} content
 */
export function fold(title, open, remember, content) {
  const onclick = () => remember(!details.open);
  /** @type {HTMLDetailsElement} */
  const details = h("details", { open }, h("summary", { "data-key": title, onclick }, title), content);
  return details;
}

/** @param {PointerEvent} event */
function beginPress(event) {
  if (!(event.target instanceof Element && event.target.closest("button, summary, .choice"))) return;
  press = event;
  setTimeout(() => press === event && endPress(), LONGEST_PRESS);
}

function endPress() {
  press = null;
  // The click comes first.
  setTimeout(() => {
    for (const repaint of [...postponed.values()]) repaint();
  });
}

addEventListener("pointerdown", beginPress, true);
for (const end of ["pointerup", "pointercancel"]) addEventListener(end, endPress, true);

/**
 * Rebuild an element only when `inputs` have changed, and keep the keyboard's place in it.
 * It waits for a press to end, because a control that is rebuilt under the pointer gets no click.
 * @param {HTMLElement} element
 * @param {unknown} inputs
 * @param {() => Content} build
 */
export function paint(element, inputs, build) {
  const signature = JSON.stringify([document.documentElement.lang, inputs]);
  postponed.delete(element);
  if (painted.get(element) === signature) return;
  if (press?.target instanceof Node && element.contains(press.target)) {
    postponed.set(element, () => paint(element, inputs, build));
    return;
  }
  painted.set(element, signature);
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  element.replaceChildren(...nodes(build()));
  if (!focused) return;
  const key = CSS.escape(focused.getAttribute("data-key") ?? "");
  const same = /** @type {HTMLElement | null} */ (element.querySelector(`[data-key="${key}"]:not(:disabled)`));
  element.tabIndex = -1;
  (same ?? element).focus({ preventScroll: true });
}

/**
 * @param {"radio" | "checkbox"} type
 * @param {string} name
 * @param {string} label
 * @param {string | null} hint
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} onchange
 */
export function choice(type, name, label, hint, checked, onchange, disabled = false) {
  const input = h("input", { type, name, checked, disabled, "data-key": label });
  input.addEventListener("change", () => onchange(input.checked));
  const words = h("span", {}, h("strong", {}, label), hint ? h("small", {}, hint) : null);
  return h("label", { class: "choice" }, input, words);
}

/** @type {(title: string, ...children: Content[]) => HTMLElement} */
export const group = (title, ...children) => h("fieldset", {}, h("legend", {}, title), ...children);
