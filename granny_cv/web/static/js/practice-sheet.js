// @ts-check
// A page of rolls to print, and a second with their answers.
import { appleRow } from "./apples.js";
import { $, art, button, h, icon, paint } from "./dom.js";
import { ask, inAddress, wantedInAddress } from "./practice-server.js";
import { showRefusal } from "./server.js";
import { callText, capital, loadWords, t } from "./words.js";

/** @import { DrawnRoll, PracticeSheet, SheetRoll } from "./view.js" */

const wanted = wantedInAddress();

/**
 * Placed by shares and not by pixels, since paper is not as wide as the screen.
 * @param {DrawnRoll} roll
 */
function table({ width, height, pieces }) {
  const drawings = pieces.map(({ x, y, radius, label }) => {
    const [left, top, size] = [x / width, y / height, (2.6 * radius) / width].map((share) => `${100 * share}%`);
    return h("span", { style: { left, top, width: size } }, art(label ?? ""));
  });
  const names = pieces.map(({ name }) => name).join(", ");
  return h("div.roll", { role: "img", "aria-label": names, style: { aspectRatio: `${width} / ${height}` } }, drawings);
}

/** @param {SheetRoll} one */
const question = ({ roll }) => h("li", {}, table(roll), h("p.box", {}, "=", h("span")));

/** @param {SheetRoll} one */
const answer = ({ roll, sum, working }) =>
  h(
    "li",
    {},
    table(roll),
    h("p.working", {}, working.join(" ")),
    h("div.answer", {}, h("strong", {}, callText(sum.call)), sum.call !== "granny-apples" && appleRow(sum.row)),
  );

/** @param {PracticeSheet} sheet */
const pages = ({ faces, rules, rolls }) => [
  h(
    "section.paper",
    {},
    h("header", {}, h("h2", {}, t("practice.sheet-title")), h("p.name", {}, t("practice.name"))),
    h(
      "p.key",
      {},
      faces.map(({ label, name, worth }) => h("span", { title: capital(name) }, art(label), `= ${worth}`)),
    ),
    rules.length > 0 && h("p.rules", {}, rules.join(" ")),
    h("ol", {}, rolls.map(question)),
  ),
  h("section.paper", {}, h("header", {}, h("h2", {}, t("practice.answers"))), h("ol.answers", {}, rolls.map(answer))),
];

async function throwRolls() {
  const sheet = await ask("sheet", wanted).catch(showRefusal);
  document.title = `${t("practice")} · ${t("title")}`;
  paint($("top"), null, () => [
    h("a.button", { href: `/practice${inAddress(wanted)}` }, icon("back"), t("practice.leave")),
    h("h1", {}, art("whole"), t("practice")),
    h(
      "nav",
      {},
      button(t("practice.other-rolls"), throwRolls, { icon: "repeat" }),
      button(t("practice.print"), () => print(), { kind: "go" }),
    ),
  ]);
  if (sheet) paint($("sheet"), sheet, () => pages(sheet));
}

await loadWords();
throwRolls();
