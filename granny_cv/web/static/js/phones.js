// @ts-check
// Letting phones join, on the computer's page.
import { PHONE } from "./browser-camera.js";
import { choice, group, h } from "./dom.js";
import { act, page } from "./server.js";
import { t } from "./words.js";

/** What the parts below are drawn from. */
export const phoneInputs = () => page.state.phone;

export const choosePhone = async () => (await act("home-network", { on: true })) || act("camera", { source: PHONE });

/** @param {string} purpose */
const code = (purpose) => h("img", { src: `/phone.svg?${purpose}&${page.state.version}`, alt: t("qr") });

export function phoneSettings() {
  const { phone, onPhone } = page.state;
  const switcher = choice("checkbox", "phone", t("phone-on"), t("phone-hint"), Boolean(phone), (on) =>
    act("home-network", { on }),
  );
  return group(
    t("phone"),
    switcher,
    phone && h("div.qr", {}, code("page"), h("p", {}, t("qr-hint"), h("code", {}, phone))),
    onPhone && h("a", { href: "/camera" }, t("use-this-phone")),
  );
}

/** Shown wherever the phone is the camera, and is not sending. */
export const cameraCode = () => page.state.phone && h("div.qr", {}, code("camera"), h("p", {}, t("scan-for-camera")));

export const buzzerCode = () =>
  page.state.phone
    ? h("div.qr", {}, code("buzzer"), h("p", {}, t("scan-for-buzzer")))
    : h("small", {}, t("buzzer-phones"));
