// @ts-check
// What the referee knows of each face and of the tokens, and where each sample came from.
import { art, button, h } from "./dom.js";
import { act, page, slowly } from "./server.js";
import { openSetFile } from "./set-file.js";
import { openSettingsPage } from "./settings-page.js";
import { capital, t } from "./words.js";

/** @import { DraftView, SampleView } from "./view.js" */

const TOKEN = "ignore";

/** @param {DraftView} draft */
const shelves = ({ faces, tokens }) => [...faces, { label: TOKEN, name: t("tokens"), samples: tokens }];
/** @param {DraftView} draft Only marked photos teach these, so most sets have no such shelf. */
const onEdge = ({ edges }) => (edges.length ? [{ label: "edge", name: t("on-edge"), samples: edges }] : []);
/** @param {string} label */
const drawing = (label) => art(label === TOKEN ? "token" : label);

/** @param {() => unknown} back */
export function myPieces(back) {
  const reopen = () => myPieces(back);
  /** @param {{label: string, name: string, samples: SampleView[]}} shelf */
  function shelf({ label, name, samples }) {
    /** @type {(sample: SampleView, at: number) => HTMLElement} */
    const one = (sample, at) =>
      h(
        "button.sample",
        {
          type: "button",
          "aria-label": `${capital(name)} ${at + 1}: ${t(`source.${sample.source}`)}`,
          onclick: () => editSample(sample, label, reopen),
        },
        h("img", { src: sample.photo, alt: "" }),
        h("small", {}, t(`source.${sample.source}`)),
      );
    const row = samples.length ? samples.map(one) : h("small", {}, t("no-samples"));
    return h("section.shelf", {}, h("h3", {}, drawing(label), capital(name)), h("div", {}, row));
  }
  /** @param {DraftView} draft */
  const build = (draft) => [
    h("p", { class: draft.setIsNew && "note", role: "status" }, t(draft.setIsNew ? "set-is-new" : "my-pieces-hint")),
    setButtons(draft),
    h("div.shelves", {}, [...shelves(draft), ...onEdge(draft)].map(shelf)),
  ];
  openSettingsPage("my-pieces", build, { back });
}

/** @param {DraftView} draft */
function setButtons({ setIsEdited, setIsNew, hasEarlierSet }) {
  /** @param {string} action */
  const run = (action) => () => slowly(() => act(action));
  const disabled = page.busy;
  return h(
    "div.buttons",
    {},
    button(t("undo"), run("undo-set"), { icon: "undo", disabled: disabled || !setIsEdited }),
    button(t("save-set"), () => h("a", { href: "/api/set", download: "" }).click(), { icon: "save" }),
    button(t("open-set"), openSetFile, { icon: "add", disabled }),
    hasEarlierSet && !setIsNew && button(t("earlier-set"), run("earlier-set"), { icon: "repeat", disabled }),
  );
}

/** @type {(sample: SampleView, current: string, back: () => unknown) => void} */
function editSample({ photo, source }, current, back) {
  /** @param {string | null} label */
  const rename = (label) => () =>
    slowly(async () => (label !== current && (await act("rename-sample", { photo, label }))) || back());
  /** @param {{label: string, name: string}} face */
  const option = ({ label, name }) =>
    h(
      "button.face",
      { type: "button", "aria-current": label === current, onclick: rename(label) },
      drawing(label),
      h("span", {}, capital(name)),
    );
  /** @param {DraftView} draft */
  const build = (draft) => [
    h("figure.one-sample", {}, h("img", { src: photo, alt: "" }), h("figcaption", {}, t(`source.${source}`))),
    h("div.faces", {}, shelves(draft).map(option)),
    button(t("remove-sample"), rename(null), { icon: "wrong" }),
  ];
  openSettingsPage("which-piece", build, { back, inputs: () => null });
}
