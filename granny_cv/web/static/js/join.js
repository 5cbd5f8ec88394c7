// @ts-check
// Where a scanned code leads. It exchanges the code for this device's key, or says why it cannot.
import { $, button, h, paint } from "./dom.js";
import { post, title } from "./phone-page.js";
import { loadWords, t } from "./words.js";

/** @type {Record<string, string>} */
const PAGES = { page: "/", camera: "/camera", buzzer: "/buzzer" };
const code = location.hash.slice(1);
const [role] = code.split("-");

/** @param {import("./dom.js").Content} content */
const show = (content) => $("help").replaceChildren(...h("div", {}, content).childNodes);
/** @param {string} key */
const note = (key) => h("p.note", { role: "alert" }, t(key));

async function join() {
  const response = await post("/api/join", { code });
  if (response?.ok) location.replace(PAGES[role]);
  else if (response) show(note("error.code-spent"));
  else show([note("error.lost-on-phone"), button(t("try-again"), join, { kind: "big" })]);
}

/** @param {string} encryptedOrigin */
function warningGuide(encryptedOrigin) {
  /** @type {(system: string, taps: number[]) => HTMLElement} */
  const screen = (system, taps) =>
    h(
      "figure.card",
      {},
      h("figcaption", {}, t(`warning.${system}`)),
      h("div.drawn-warning", {}, h("b", {}, "!"), h("strong", {}, t(`warning.${system}-says`))),
      h(
        "ol",
        {},
        taps.map((tap) => h("li", {}, h("span", {}, t(`warning.${system}-${tap}`)))),
      ),
    );
  const screens = [screen("iphone", [1, 2, 3]), screen("android", [1, 2])];
  return [
    h("h2", {}, t("warning-title")),
    h("p", {}, t("warning-why")),
    /Android/.test(navigator.userAgent) ? screens.reverse() : screens,
    h("p", {}, role === "camera" && [t("warning-then"), " "], t("warning-again")),
    button(t(`warning-go.${role}`), () => location.assign(`${encryptedOrigin}/join#${code}`), { kind: "big" }),
  ];
}

addEventListener("hashchange", () => location.reload());
await loadWords();
/** @type {import("./view.js").JoinView | null} */
const view = await fetch("/api/join")
  .then((response) => (response.ok ? response.json() : null))
  .catch(() => null);
document.documentElement.lang = view?.language ?? "en";
paint($("top"), null, title);
if (!view) show(note("error.lost-on-phone"));
else if (!Object.keys(PAGES).includes(role)) show(note("error.locked"));
else if (role === "page" && !window.HTMLDialogElement) show(note("too-old-for-page"));
else if (role === "buzzer" || location.protocol === "https:") join();
else show(warningGuide(view.encryptedOrigin));
