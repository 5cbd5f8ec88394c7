// @ts-check
// An amount drawn as apples, and each step of counting as a movement between them and the pieces.
import { art, h } from "./dom.js";

/**
 * @import { Line } from "./view.js"
 * @typedef {Line["row"]} Row
 * @typedef {{x: number, y: number, size: number}} Spot The middle of a drawing on the screen.
 * @typedef {{kind: string, spot: Spot}} Placed
 * @typedef {Placed & {element: Element}} Apple
 */

const FLIGHT = 650; // ms
const SLOW_FLIGHT = 1300; // for what a child should watch: a joining, a taking or a hunt

/**
 * A face's drawing where it stands for an amount, so that a half looks like half.
 * @param {string} name
 */
export const amountArt = (name) => art(name === "half" ? "half-apple" : name);

/** @param {Row} row */
export function appleRow(row) {
  const apples = row.map((kind) => h("span.apple", { "data-kind": kind }, amountArt(kind)));
  const attributes = { "aria-hidden": true, style: { "--apples": String(row.length || 1) } };
  return h("div.apple-row", attributes, apples.length ? apples : h("span.none", {}, art("plate")));
}

export function stopFlying() {
  for (const flyer of document.querySelectorAll(".flyer")) flyer.remove();
}

/**
 * Call it once the line's row is on the page. Returns the milliseconds until that row is whole.
 * @param {Line} line
 * @param {Element} row
 * @param {Element[]} pieces The rings on the picture, in the reading's order.
 */
export function playLine(line, row, pieces) {
  const spokenOf = line.pieces.flatMap((at) => pieces[at] ?? []);
  if (!spokenOf.length || matchMedia("(prefers-reduced-motion: reduce)").matches) return 0;
  if (line.prey && line.hunter) hunt(line.hunter, line.prey, spokenOf);
  if (String(line.before) === String(line.row)) return 0;

  const [old, now] = [measured(line.before, row), applesIn(row)];
  const stays = old.slice(0, line.kept).map((apple, at) => ({ from: apple.spot, apple: now[at] }));
  const [going, coming] = [old.slice(line.kept), now.slice(line.kept)];
  if (going.length && going.at(-1)?.kind === coming.at(-1)?.kind) {
    stays.push({ from: going.splice(-1)[0].spot, apple: coming.splice(-1)[0] }); // a half moves along
  }
  const isGain = line.gained.length > 0;
  const time = isGain && !line.joins ? FLIGHT : SLOW_FLIGHT;
  for (const { from, apple } of stays) {
    const there = `${from.x - apple.spot.x}px ${from.y - apple.spot.y}px`;
    const offset = isGain ? [0, 0, 0.5, 1] : [0, 0.6, 1, 1]; // room is made early, and a gap closes late
    apple.element.animate({ translate: [there, there, "0 0", "0 0"], offset }, time);
  }
  if (isGain) bring(line, spokenOf.map(spotOf), going, coming, time);
  else take(line.lost, spotOf(spokenOf[0]), going, coming, time);
  const plate = row.querySelector(".none");
  if (plate) appear(plate, time);
  return time;
}

/** @type {(line: Line, pieces: Spot[], going: Placed[], coming: Apple[], time: number) => void} */
function bring({ gained, joins }, pieces, going, coming, time) {
  const places = [...going.filter(isOwed), ...coming].map(({ spot }) => spot); // what is owed is paid first
  const last = places[places.length - 1];
  const isPair = gained.every((kind) => kind === "half");
  /** @type {(from: Spot, isRightHalf: boolean) => Spot[]} */
  const closingIn = (from, isRightHalf) => {
    const apart = { ...last, x: last.x + (isRightHalf ? last.size * 0.45 : 0) };
    return [from, apart, apart, last];
  };
  for (const apple of going) {
    fly(apple.kind, isOwed(apple) ? [apple.spot, apple.spot] : closingIn(apple.spot, false), time);
  }
  for (const [at, kind] of gained.entries()) {
    const [from, mirrored] = [pieces[isPair ? at : 0], joins && at === gained.length - 1];
    if (joins && kind === "half") fly(kind, closingIn(from, mirrored), time, mirrored);
    else fly(kind, [from, places[at] ?? last], time);
  }
  for (const { element } of coming) appear(element, time);
}

/** @type {(lost: Row, piece: Spot, going: Placed[], coming: Apple[], time: number) => void} */
function take(lost, piece, going, coming, time) {
  const held = going.filter((apple) => !isOwed(apple));
  for (const [at, kind] of lost.entries()) {
    const isCutOff = kind === "half" && held[held.length - 1].kind === "whole";
    const { spot } = held[Math.min(at, held.length - 1)];
    const lifted = { ...spot, y: spot.y - spot.size * 0.3 };
    const reached = { ...spot, x: piece.x + (at - (lost.length - 1) / 2) * spot.size, y: piece.y }; // side by side
    fly(kind, [spot, lifted, reached, { ...piece, size: 0 }], time, isCutOff);
  }
  for (const { kind, spot } of going.filter(isOwed)) fly(kind, [spot, spot], time);
  for (const { element } of coming.filter(isOwed)) appear(element, time);
}

/**
 * The hunter fetches its prey. Only a bird gets away.
 * @type {(hunter: string, prey: string, rings: Element[]) => void}
 */
function hunt(hunter, prey, rings) {
  const [time, den] = [1.5 * SLOW_FLIGHT, rings[rings.length - 1]];
  const home = spotOf(den);
  const beside = (/** @type {Spot} */ at) => ({ ...at, x: at.x - at.size * 0.6, y: at.y - at.size * 0.25 });
  // On the drawn table a face leaves its ring, or there would be two of it.
  const faceIn = (/** @type {Element} */ ring) => ring.querySelector(":scope > .art");
  faceIn(den)?.animate({ opacity: [0, 0] }, time);
  for (const ring of rings.slice(0, -1)) {
    const spot = spotOf(ring);
    const away = prey === "bird" ? { ...spot, x: spot.x + 2 * spot.size, y: -spot.size } : home;
    faceIn(ring)?.animate({ opacity: [0, 0, 0.25], offset: [0, 0.9, 1] }, { duration: time, fill: "forwards" });
    fly(prey, [spot, spot, spot, away, { ...away, size: 0 }], time);
    fly(hunter, [home, beside(spot), beside(spot), beside(home), home], time);
  }
}

/** @param {Placed} apple */
const isOwed = ({ kind }) => kind.startsWith("owed");

/** @param {Element} element */
function spotOf(element) {
  const { left, top, width, height } = (element.querySelector(":scope > .art") ?? element).getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2, size: height };
}

/** @type {(row: Element) => Apple[]} */
const applesIn = (row) =>
  [...row.querySelectorAll(".apple")].map((element) => ({
    element,
    kind: element.getAttribute("data-kind") ?? "",
    spot: spotOf(element),
  }));

/**
 * Where these apples would lie in the place of `row`.
 * @type {(apples: Row, row: Element) => Placed[]}
 */
function measured(apples, row) {
  const standIn = appleRow(apples);
  row.replaceWith(standIn);
  const placed = applesIn(standIn);
  standIn.replaceWith(row);
  return placed;
}

/** @type {(element: Element, after: number) => void} */
function appear(element, after) {
  element.animate({ opacity: [0, 0] }, after);
  element.animate({ scale: [1, 1.2, 1] }, { delay: after, duration: 250 });
}

/** @type {(name: string, path: Spot[], duration: number, mirrored?: boolean) => void} */
function fly(name, path, duration, mirrored = false) {
  const flyer = h("span.flyer", { class: mirrored && "mirrored", "aria-hidden": true }, amountArt(name));
  document.body.append(flyer);
  const frames = path.map(({ x, y, size }, at) => ({
    left: `${x}px`,
    top: `${y}px`,
    fontSize: `${size}px`,
    easing: "ease-in-out",
    offset: at / (path.length - 1),
  }));
  flyer.animate(frames, { duration, fill: "both" }).onfinish = () => flyer.remove();
}
