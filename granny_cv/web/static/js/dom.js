// Building the page. Strings always become text nodes, so a player's name can never be markup.

const SVG = "http://www.w3.org/2000/svg";
const DRAWN = new Set("whole half worm bird pie granny dome edge unclear basket tree crown token jar books".split(" "));
const painted = new WeakMap();

export const $ = (id) => document.getElementById(id);

/** h("button.big", {onclick, "aria-label": "…"}, children…). Null and false are left out. */
export function h(spec, attributes = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || (value === false && !name.startsWith("aria-"))) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
  element.classList.add(...classes);
  element.append(...nodes(children));
  return element;
}

const nodes = (children) => [children].flat(Infinity).filter((child) => child != null && child !== false);

function symbol(name, className) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", className);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `/static/art.svg#${name}`);
  return svg;
}

export const icon = (name) => symbol(name, "icon");

/** A drawing of a face. A house piece gets its initial. */
export const art = (name) =>
  DRAWN.has(name) ? symbol(name, "art") : h("span.art.initial", { "aria-hidden": true }, [...name][0]);

export function button(text, onclick, { kind, icon: name, ...attributes } = {}) {
  const all = { type: "button", class: kind, "data-key": text, onclick, ...attributes };
  return h("button", all, name && icon(name), h("span", {}, text));
}

/** Rebuild an element only when `inputs` have changed, and keep the keyboard's place in it. */
export function paint(element, inputs, build) {
  const signature = JSON.stringify([document.documentElement.lang, inputs]);
  if (painted.get(element) === signature) return;
  painted.set(element, signature);
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  element.replaceChildren(...nodes(build()));
  if (!focused) return;
  const same = [...element.querySelectorAll("[data-key]")].find(
    (el) => el.dataset.key === focused.dataset.key,
  );
  element.tabIndex = -1;
  (same && !same.disabled ? same : element).focus({ preventScroll: true });
}

export function choice(type, name, label, hint, checked, onchange, disabled = false) {
  const input = h("input", { type, name, checked, disabled, "data-key": label });
  input.addEventListener("change", () => onchange(input.checked));
  return h("label.choice", {}, input, h("span", {}, h("strong", {}, label), hint && h("small", {}, hint)));
}

export const group = (title, ...children) => h("fieldset", {}, h("legend", {}, title), children);
