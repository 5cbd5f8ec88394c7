// @ts-check
import { closeUnlessRefused } from "./dialog.js";
import { button, choice, group, h } from "./dom.js";
import { openExtras } from "./extras.js";
import { houseRules } from "./house-rules.js";
import { myPieces } from "./my-pieces.js";
import { phoneSettings } from "./phones.js";
import { act, changeSettings, page } from "./server.js";
import { openSettingsPage } from "./settings-page.js";
import { t } from "./words.js";

/** @import { DraftView } from "./view.js" */

export const ADVANCED_RULES = ["worm-half", "bird-eats-pie", "granny-scares-bird"];

export async function openSettings() {
  if (await act("open-settings")) return;
  showSettings();
  page.render();
}

function showSettings() {
  openSettingsPage("settings", (draft) =>
    h(
      "div.columns",
      {},
      h("div", {}, mode(), rules(), extras()),
      h("div", {}, voice(), table(), evening(draft), phoneSettings()),
    ),
  );
}

function mode() {
  const { mode, delay } = page.state.settings;
  /** @param {string} name */
  const option = (name) =>
    choice("radio", "mode", t(`mode.${name}`), t(`mode.${name}-hint`), mode === name, () =>
      changeSettings({ mode: name }),
    );
  const seconds = h("input", {
    type: "number",
    min: 0,
    max: 60,
    step: "any",
    required: true,
    value: delay,
    "data-key": "delay",
  });
  seconds.onchange = () => seconds.reportValidity() && changeSettings({ delay: seconds.valueAsNumber });
  return group(
    t("mode"),
    option("referee"),
    option("announce"),
    mode === "announce" && h("label.field", {}, t("delay"), seconds),
  );
}

function rules() {
  const { rules, houseAdvanced } = page.state.settings;
  /** @param {string} name */
  function option(name) {
    const fixed = houseAdvanced.includes(name);
    /** @param {boolean} on */
    const toggle = (on) =>
      changeSettings({ rules: [...rules.filter((other) => other !== name), ...(on ? [name] : [])] });
    const hint = fixed ? t("set-by-house") : t(`rule.${name}-hint`);
    return choice("checkbox", name, t(`rule.${name}`), hint, fixed || rules.includes(name), toggle, fixed);
  }
  const house = button(t("house-rules"), () => houseRules(showSettings), { icon: "pencil" });
  return group(t("advanced-rules"), ADVANCED_RULES.map(option), house);
}

const extras = () =>
  group(
    t("extras"),
    button(t("extras-button"), () => openExtras(showSettings), { icon: "play" }),
  );

function voice() {
  const { settings, voice } = page.state;
  /** @type {(language: string | null, name: string) => HTMLElement} */
  const option = (language, name) =>
    choice("radio", "language", name, null, settings.language === language, () => changeSettings({ language }));
  return group(
    t("language-and-sound"),
    h("div.side-by-side", {}, option(null, t("automatic")), option("en", "English"), option("es", "Español")),
    button(t("sound-test"), () => act("sound-test"), { icon: "sound" }),
    h("small", {}, t(`voice.${voice.status}`), " ", voice.problem),
  );
}

function table() {
  /** @param {string} screen */
  const open = (screen) => () => act("set-up", { screen }).then(closeUnlessRefused);
  return group(
    t("camera-and-pieces"),
    h(
      "div.buttons",
      {},
      button(t("step.camera"), open("camera"), { icon: "camera" }),
      button(t("step.area"), open("area"), { icon: "zoom", disabled: !page.state.camera.name }),
      button(t("my-pieces"), () => myPieces(showSettings), { icon: "book" }),
      button(t("teach-again"), open("pieces"), { icon: "repeat" }),
    ),
  );
}

/** @param {DraftView} draft */
function evening({ evening }) {
  return Object.values(evening).some(Boolean) && group(t("this-evening"), h("p", {}, t("evening-tally", evening)));
}
