// @ts-check
// The photo in which too few or too many pieces were found. A tap adds a ring, or takes one off.
import { paint } from "./dom.js";
import { picture } from "./picture.js";
import { act, slowly } from "./server.js";
import { t } from "./words.js";

/**
 * @param {HTMLElement} stage
 * @param {import("./view.js").MendingView} mending
 * @param {(refusal: object | null) => void} report Told why a tap was refused, or null if it was taken.
 */
export function showMending(stage, { shot, pieces }, report) {
  /** @type {(action: string, x: number, y: number) => Promise<void>} */
  const send = (action, x, y) => slowly(async () => report(await act(action, { x, y }, () => {})));
  const rings = pieces.map((piece, index) => ({
    ...piece,
    trouble: true, // a plain ring is hard to tell from a pale rim
    name: t("unmark-button", { number: index + 1 }),
    onclick: () => send("unmark-piece", piece.x, piece.y),
  }));
  paint(stage, [shot, pieces], () =>
    picture(shot, rings, { alt: t("mending-photo"), onTable: send.bind(null, "mark-piece") }),
  );
}
