// The switches for all that is off by default: sounds, the show, buzzers and the replay.
import { BUZZER_KEYS } from "./buzzers.js";
import { openDialog } from "./dialog.js";
import { button, choice, group, h } from "./dom.js";
import { canListen } from "./microphone.js";
import { ownVoice } from "./own-voice.js";
import { isListening, switchListening } from "./recent-past.js";
import { changeSettings, page, showRefusal, slowly } from "./server.js";
import { t } from "./words.js";

function toggle(name) {
  const change = (on) => changeSettings({ [name]: on });
  return choice("checkbox", name, t(`extra.${name}`), t(`extra.${name}-hint`), page.state.settings[name], change);
}

export async function setReplay(on) {
  let isRefused = false;
  await slowly(() => switchListening(on).catch(() => (isRefused = true)));
  if (isRefused) showRefusal({ code: "microphone" });
}

export function openExtras() {
  const inputs = () => [page.state.settings, page.state.phone, isListening(), page.busy];
  openDialog("extras", () => h("div.columns", {}, show(), whoWasFirst()), { inputs });
}

const show = () =>
  h(
    "div",
    {},
    group(
      t("sounds-and-show"),
      toggle("chime"),
      toggle("show"),
      h(
        "div.buttons",
        {},
        canListen && button(t("own-voice"), ownVoice, { icon: "microphone" }),
        button(t("open-tv"), () => open("/tv", "tv"), { icon: "screen" }),
      ),
    ),
  );

function whoWasFirst() {
  const { settings, phone } = page.state;
  const forPhones = phone
    ? h("div.qr", {}, h("img", { src: `/phone.svg?buzzer&${page.state.version}`, alt: t("qr") }), h("p", {}, t("scan-for-buzzer")))
    : h("small", {}, t("buzzer-phones"));
  return h(
    "div",
    {},
    group(
      t("who-was-first"),
      canListen && choice("checkbox", "replay", t("replay"), t("replay-hint"), isListening(), setReplay, page.busy),
      toggle("buzzers"),
      settings.buzzers && [h("p", {}, t("buzzer-keys"), " ", h("strong", {}, BUZZER_KEYS.join(" "))), forPhones],
    ),
  );
}
