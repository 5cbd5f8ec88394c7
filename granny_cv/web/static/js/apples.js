// @ts-check
// An amount drawn as apples, and each step of counting as a movement between them and the pieces.
import { art, h } from "./dom.js";

/**
 * @import { Line } from "./view.js"
 * @typedef {Line["row"]} Row
 */

const FLIGHT = 650; // ms

/**
 * A face's drawing where it stands for an amount, so that a half looks like half.
 * @param {string} name
 */
export const amountArt = (name) => art(name === "half" ? "half-apple" : name);

/** @param {Row} row */
export function appleRow(row) {
  const apples = row.map((kind) => h("span.apple", { "data-kind": kind }, amountArt(kind)));
  const attributes = { "aria-hidden": true, style: { "--apples": String(row.length) } };
  return h("div.apple-row", attributes, apples.length ? apples : h("span.none", {}, art("plate")));
}

/**
 * Call it once the line's row is on the page.
 * @param {Line} line
 * @param {Element} row
 * @param {Element[]} pieces The rings on the picture, in the reading's order.
 */
export function playLine(line, row, pieces) {
  const spokenOf = line.pieces.map((at) => pieces[at]).filter(Boolean);
  if (!spokenOf.length || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const arrivals = [...row.querySelectorAll(".apple")].slice(line.kept);
  const end = arrivals[0] ?? row.lastElementChild;
  const [first, last] = [spokenOf[0], spokenOf[spokenOf.length - 1]];
  const bringers = line.joins ? spokenOf : [first];
  for (const [at, piece] of bringers.entries()) {
    for (const kind of line.gained)
      fly(amountArt(kind), piece, end, { mirrored: line.joins && at === bringers.length - 1 });
  }
  for (const [at, kind] of line.lost.entries()) fly(amountArt(kind), end, first, { after: 180 * at });
  if (line.prey) fly(art(line.prey), first, last, { vanishes: true });
  for (const apple of line.gained.length ? arrivals : []) {
    apple.animate({ opacity: [0, 0, 1], offset: [0, 0.99, 1] }, FLIGHT);
    apple.animate({ scale: [1, 1.25, 1] }, { delay: FLIGHT, duration: 300 });
  }
}

/** @type {(drawing: Element, from: Element, to: Element, how: {after?: number, mirrored?: boolean, vanishes?: boolean}) => void} */
function fly(drawing, from, to, { after = 0, mirrored = false, vanishes = false }) {
  const flyer = h("span.flyer", { class: mirrored && "mirrored" }, drawing);
  document.body.append(flyer);
  const [start, finish] = [from, to].map((element) => {
    const { left, top, height, width } = element.getBoundingClientRect();
    const middle = left + (element.matches(".apple") ? height : width) / 2;
    return { left: `${middle}px`, top: `${top + height / 2}px`, fontSize: `${height}px` };
  });
  const frames = vanishes ? [start, { ...finish, offset: 0.7 }, { ...finish, fontSize: "0px" }] : [start, finish];
  const flight = flyer.animate(frames, {
    duration: FLIGHT * (vanishes ? 2 : 1),
    delay: after,
    easing: "ease-in-out",
    fill: "both",
  });
  flight.onfinish = () => flyer.remove();
}
