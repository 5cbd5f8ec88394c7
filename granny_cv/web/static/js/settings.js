import { closeUnlessRefused, openDialog } from "./dialog.js";
import { button, choice, group, h } from "./dom.js";
import { openExtras } from "./extras.js";
import { houseRules } from "./house-rules.js";
import { act, changeSettings, page } from "./server.js";
import { t } from "./words.js";

export const ADVANCED_RULES = ["worm-half", "bird-eats-pie", "granny-scares-bird"];

export function openSettings() {
  const inputs = () => [page.state.settings, page.state.phone, page.state.voice, page.state.camera.name];
  openDialog(
    "settings",
    () => h("div.columns", {}, h("div", {}, mode(), rules(), extras()), h("div", {}, voice(), table(), phone())),
    { inputs },
  );
}

function mode() {
  const { mode, delay } = page.state.settings;
  const option = (name) =>
    choice("radio", "mode", t(`mode.${name}`), t(`mode.${name}-hint`), mode === name, () =>
      changeSettings({ mode: name }),
    );
  const onchange = ({ target }) => target.reportValidity() && changeSettings({ delay: Number(target.value) });
  const seconds = h("input", {
    type: "number",
    min: 0,
    max: 60,
    step: "any",
    required: true,
    value: delay,
    "data-key": "delay",
    onchange,
  });
  return group(
    t("mode"),
    option("referee"),
    option("announce"),
    mode === "announce" && h("label.field", {}, t("delay"), seconds),
  );
}

function rules() {
  const { rules, houseAdvanced } = page.state.settings;
  const option = (name) => {
    const fixed = houseAdvanced.includes(name);
    const toggle = (on) =>
      changeSettings({ rules: [...rules.filter((other) => other !== name), ...(on ? [name] : [])] });
    const hint = fixed ? t("set-by-house") : t(`rule.${name}-hint`);
    return choice("checkbox", name, t(`rule.${name}`), hint, fixed || rules.includes(name), toggle, fixed);
  };
  return group(
    t("advanced-rules"),
    ADVANCED_RULES.map(option),
    button(t("house-rules"), houseRules, { icon: "pencil" }),
  );
}

const extras = () => group(t("extras"), button(t("extras-button"), openExtras, { icon: "play" }));

function voice() {
  const { settings, voice } = page.state;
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
  const open = (step) => () => act("set-up", { step }).then(closeUnlessRefused);
  return group(
    t("camera-and-pieces"),
    h(
      "div.buttons",
      {},
      button(t("step.camera"), open("camera"), { icon: "camera" }),
      button(t("step.area"), open("area"), { icon: "zoom", disabled: !page.state.camera.name }),
      button(t("teach-again"), open("faces"), { icon: "repeat" }),
    ),
  );
}

function phone() {
  const { phone } = page.state;
  const toggle = (on) =>
    act("home-network", { on }).then((refusal) => refusal && (switcher.control.checked = !on));
  const switcher = choice("checkbox", "phone", t("phone-on"), t("phone-hint"), Boolean(phone), toggle);
  return group(
    t("phone"),
    switcher,
    phone &&
      h(
        "div.qr",
        {},
        h("img", {
          src: `/phone.svg?${page.state.version}`,
          alt: t("qr"),
          onload: ({ target }) => target.scrollIntoView({ block: "nearest" }),
        }),
        h("p", {}, t("qr-hint"), h("code", {}, phone)),
      ),
    page.state.onPhone && h("a", { href: "/camera" }, t("use-this-phone")),
  );
}
