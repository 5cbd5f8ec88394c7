// @ts-check
// An answer as a child may type it, in figures or words of either language: 3.5, 3,5, 3 1/2, 7/2, tres y media.

/** @typedef {{wholes?: number, half?: boolean, minus?: boolean, granny_apples?: boolean}} Answer */

const NUMBERS = [
  "zero one two three four five six seven eight nine ten eleven twelve",
  "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce",
];
const MEANINGS = {
  1: "un una",
  "½": "half medio media mitad",
  "-": "minus negative menos",
  ".": "point punto coma",
  "!": "granny abuela",
  "": "and a an apple apples y con manzana manzanas de la",
};
const WORDS = new Map([
  ...NUMBERS.flatMap((words) => words.split(" ").map((word, at) => /** @type {const} */ ([word, `${at}`]))),
  ...Object.entries(MEANINGS).flatMap(([meaning, words]) =>
    words.split(" ").map((word) => /** @type {const} */ ([word, meaning])),
  ),
]);
const SHORTCUTS = new Map(Object.entries({ h: "½", m: "½", g: "!" }));
const SIGNS = new Map(Object.entries({ "−": "-", "–": "-", ",": ".", "'": ".", "’": ".", "´": "." }));

/**
 * The text after one more key, or null if that key can be no part of an answer.
 * @type {(text: string, key: string) => string | null}
 */
export function typedOn(text, key) {
  if (key.length !== 1 || text.length > 40) return null;
  if (key === " ") return /\S$/.test(text) ? `${text} ` : null;
  if (SIGNS.has(key) || /[\d./½-]/.test(key)) return text + key;
  const begun = text.match(/[a-z]*$/)?.[0] ?? "";
  if (begun === key && SHORTCUTS.has(key)) return text.slice(0, -1); // a second press takes it back
  /** @param {string} start */
  const beginsAWord = (start) => [...WORDS.keys()].some((word) => word.startsWith(start));
  if (beginsAWord(begun + key)) return text + key;
  return SHORTCUTS.has(key) && (WORDS.has(begun) || SHORTCUTS.has(begun)) ? `${text} ${key}` : null;
}

/**
 * Null if it is no number of wholes and halves, or not yet. A figure that would pass `most` starts afresh.
 * @type {(text: string, most: number) => Answer | null}
 */
export function readAnswer(text, most) {
  const signs = text
    .replace(/^a$/, "g") // for "abuela"
    .replace(/^(minus |menos )?(?:one|una?) (?:half|medi[oa]|mitad)/, "$1½")
    .replace(/^(?:an? )?(?:apple|manzana) (?:and|y)/, "1")
    .replace(/[a-z]+|[^\d ]/g, (part) => WORDS.get(part) ?? SHORTCUTS.get(part) ?? SIGNS.get(part) ?? part);
  if (signs.includes("!")) return { granny_apples: true };
  const figures = signs.replace(/[ ½-]/g, "");
  const [, wholes, rest] = figures.match(/^(\d*?)(\.(?:50*|0+)?|1\/2)?$/) ?? [];
  const halves = Number(figures.match(/^(\d\d?)\/2$/)?.[1]);
  const minus = signs.split("-").length % 2 === 0;
  if (wholes === undefined) return halves >= 0 ? { wholes: halves >> 1, half: halves % 2 === 1, minus } : null;
  const half = signs.includes("½") || (rest !== undefined && !rest.startsWith(".0"));
  return { wholes: [...wholes].reduce(withFigure(most), undefined), half, minus };
}

/** @type {(most: number) => (wholes: number | undefined, figure: string) => number | undefined} */
export const withFigure = (most) => (wholes, figure) => {
  const longer = Number(`${wholes ?? ""}${figure}`);
  return longer <= most ? longer : Number(figure);
};
