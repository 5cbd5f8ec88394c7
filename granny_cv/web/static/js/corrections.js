// Telling the referee what really lies on the table.
import { closeUnlessRefused, openDialog, refreshDialog } from "./dialog.js";
import { art, button, h } from "./dom.js";
import { act, page } from "./server.js";
import { capital, t } from "./words.js";

/** What a request must name, so that the referee can refuse one from a stale screen. */
export const version = ({ id, revision }) => ({ roll: id, revision });

export const revisionOf = (roll) => () => page.state.rolls.find(({ id }) => id === roll.id)?.revision;

function faceButtons(faces, onPick, { current, usedUp = () => false, repeats } = {}) {
  const one = (face) =>
    h(
      "button.face",
      {
        type: "button",
        "data-key": face.label,
        "data-repeats": repeats,
        "aria-current": face.label === current,
        disabled: usedUp(face),
        onclick: () => onPick(face),
      },
      art(face.label),
      h("span", {}, capital(face.name)),
    );
  return h("div.faces", {}, faces.map(one));
}

/** The piece itself, cut from the photo, since the dialog hides it. */
export function closeUp(roll, { x, y, radius }) {
  const side = radius * 3;
  const share = (pixels) => `${(pixels / side) * 100}%`;
  const style = { width: share(roll.width), left: share(side / 2 - x), top: share(side / 2 - y) };
  return h("div.cutout", {}, h("img", { src: roll.photo, alt: "", style }));
}

export function fixPiece(roll, index) {
  const piece = roll.pieces[index];
  const which = { ...version(roll), piece: index };
  const rename = ({ label }) => act("rename", { ...which, label }).then(closeUnlessRefused);
  const build = () => [
    roll.photo && closeUp(roll, piece),
    faceButtons(page.state.faces, rename, { current: piece.label }),
    h(
      "div.buttons",
      {},
      h("button", { type: "button", onclick: () => rename({ label: "edge" }) }, art("edge"), t("on-edge")),
      button(t("not-a-piece"), () => act("remove", which).then(closeUnlessRefused), { icon: "wrong" }),
      button(t("add-missing"), () => addPiece(roll), { icon: "add" }),
    ),
  ];
  openDialog("which-piece", build, { about: revisionOf(roll) });
}

export function addPiece(roll, ...point) {
  const add = ({ label }) => act("add", { ...version(roll), label, at: point.length ? point : null }).then(closeUnlessRefused);
  openDialog("add-piece", () => faceButtons(page.state.faces, add), { about: revisionOf(roll) });
}

export function enterByHand() {
  const id = crypto.getRandomValues(new Uint32Array(2)).join("x");
  chooseFaces(page.state, t("count-it"), (labels) => act("enter", { id, labels }));
}

/** `onChosen` is given a label for each piece, and resolves to a refusal or to null. */
export function chooseFaces({ faces, pieceCount }, doneText, onChosen) {
  const chosen = [];
  const change = (how) => {
    how();
    refreshDialog();
  };
  const usedUp = (face) =>
    chosen.length === pieceCount ||
    chosen.filter(({ label }) => label === face.label).length >= (face.most ?? Infinity);
  const slot = (face, index) =>
    face
      ? h(
          "button",
          {
            type: "button",
            "aria-label": t("take-out", face),
            onclick: () => change(() => chosen.splice(index, 1)),
          },
          art(face.label),
        )
      : h("span");
  const send = () => onChosen(chosen.map(({ label }) => label)).then(closeUnlessRefused);
  openDialog(
    "by-hand-title",
    () => [
      h("p", { role: "status" }, t("by-hand-hint", { count: chosen.length, of: pieceCount })),
      h(
        "div.tray",
        {},
        Array.from({ length: pieceCount }, (_, index) => slot(chosen[index], index)),
      ),
      faceButtons(faces, (face) => change(() => chosen.push(face)), { usedUp, repeats: "yes" }),
      button(doneText, send, { kind: "big", disabled: chosen.length < pieceCount }),
    ],
    { inputs: () => chosen },
  );
}
