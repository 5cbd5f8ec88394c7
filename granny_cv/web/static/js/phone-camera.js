// The phone's page while it is the camera. On the plain address it prepares for the browser's warning.
import { stayAwake } from "./awake.js";
import { $, art, button, h, icon, paint } from "./dom.js";
import { Sender } from "./sender.js";
import { act, follow, page } from "./server.js";
import { stands } from "./stands.js";
import { loadWords, t } from "./words.js";

const sender = new Sender($("view"), () => page.render());
const isEncrypted = location.protocol === "https:";
const claim = () => act("camera", { source: "page:phone" }, () => {});

page.render = () => {
  if (!page.state) return;
  document.documentElement.lang = page.state.language;
  paint($("top"), null, () => h("h1", {}, art("whole"), t("title")));
  if (!isEncrypted) return paint($("help"), page.state.phoneCamera, warningGuide);
  $("view").hidden = !sender.video.srcObject;
  paint($("status"), [sender.status, page.state.camera.advice], status);
  paint($("help"), null, () => [h("p", {}, t("phone-stays")), stands(["jar"]), wayRound()]);
};

function status() {
  if (sender.status !== "sending") {
    const mend = { refused: () => sender.start(), "not-the-camera": claim }[sender.status];
    return [h("p.note", {}, t(`sender.${sender.status}`)), mend && button(t("use-this-phone"), mend, { kind: "big" })];
  }
  const { advice } = page.state.camera;
  if (advice?.length) return advice.map((text) => h("p.note", {}, text));
  return h("p.note.good", {}, icon("right"), t(advice ? "view-good" : "watching"));
}

const wayRound = () => h("a", { href: "/" }, t("phone-way-round"));

function warningGuide() {
  const screen = (system, taps) =>
    h(
      "figure.card",
      {},
      h("figcaption", {}, t(`warning.${system}`)),
      h("div.drawn-warning", {}, h("b", {}, "!"), h("strong", {}, t(`warning.${system}-says`))),
      h("ol", {}, taps.map((tap) => h("li", {}, h("span", {}, t(`warning.${system}-${tap}`))))),
    );
  const screens = [screen("iphone", [1, 2, 3]), screen("android", [1, 2])];
  return [
    h("h2", {}, t("warning-title")),
    h("p", {}, t("warning-why")),
    /Android/.test(navigator.userAgent) ? screens.reverse() : screens,
    h("p", {}, t("warning-then")),
    button(t("warning-go"), () => location.assign(page.state.phoneCamera), { kind: "big", icon: "camera" }),
    wayRound(),
  ];
}

await loadWords();
follow();
if (isEncrypted) {
  stayAwake(true);
  addEventListener("pointerdown", () => stayAwake()); // some phones grant it only after a touch
  await claim();
  sender.start();
}
