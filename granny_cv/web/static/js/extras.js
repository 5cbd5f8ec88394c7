// The switches for all that is off by default: sounds, the show, buzzers and the replay.
import { button, choice, group, h } from "./dom.js";
import { canListen } from "./microphone.js";
import { ownVoice } from "./own-voice.js";
import { buzzerCode } from "./phones.js";
import { isListening, switchListening } from "./recent-past.js";
import { changeSettings, page, showRefusal, slowly } from "./server.js";
import { openSettingsPage } from "./settings-page.js";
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

export function openExtras(back) {
  openSettingsPage("extras", (draft) => h("div.columns", {}, show(() => openExtras(back)), whoWasFirst(draft)), { back });
}

const show = (back) =>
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
        canListen && button(t("own-voice"), () => ownVoice(back), { icon: "microphone" }),
        button(t("open-tv"), () => open("/tv", "tv"), { icon: "screen" }),
      ),
    ),
  );

function whoWasFirst({ buzzerKeys }) {
  const { settings } = page.state;
  return h(
    "div",
    {},
    group(
      t("who-was-first"),
      canListen && choice("checkbox", "replay", t("replay"), t("replay-hint"), isListening(), setReplay, page.busy),
      toggle("buzzers"),
      settings.buzzers && [h("p", {}, t("buzzer-keys"), " ", h("strong", {}, buzzerKeys)), buzzerCode()],
    ),
  );
}
