// @ts-check
// A report for the people who make granny-cv. It shows all that is inside, and only saves a file.
import { openDialog, refreshDialog } from "./dialog.js";
import { h, icon } from "./dom.js";
import { explain } from "./server.js";
import { knows, t } from "./words.js";

/** @import { ReportFile, ReportView } from "./view.js" */

/** @param {string | null} roll With null, the whole evening. */
export async function openReport(roll) {
  /** @type {ReportView | import("./server.js").Refusal | null} */
  let made = null;
  const build = () => {
    if (!made) return h("p", { role: "status" }, t("report-making"));
    return "code" in made ? h("p.note", { role: "alert" }, explain(made)) : contents(made);
  };
  openDialog("report", build, { inputs: () => made });
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ roll }) };
  made = await fetch("/api/report", request).then(
    (response) => response.json(),
    () => ({ code: "lost" }),
  );
  refreshDialog();
}

/** @param {ReportView} report */
function contents({ files, zip }) {
  /** @param {ReportFile} file */
  const photo = ({ name, url }) => name.endsWith(".jpg") && h("img", { src: url, alt: name });
  /** @param {ReportFile} file */
  const line = ({ name, size }) =>
    h(
      "li",
      {},
      h("span.grow", {}, name, knows(`report.${name}`) && h("small", {}, t(`report.${name}`))),
      `${Math.ceil(size / 1000)} kB`,
    );
  return [
    h("p", {}, t("report-hint")),
    h("div.report-photos", {}, files.map(photo)),
    h("ul.rows", {}, files.map(line)),
    h("a.button.go", { href: zip, download: "" }, icon("save"), t("report-save")),
  ];
}
