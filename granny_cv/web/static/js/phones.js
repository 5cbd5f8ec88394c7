// @ts-check
// Letting phones join, and seeing which have.
import { PHONE } from "./browser-camera.js";
import { button, choice, fold, group, h } from "./dom.js";
import { actAndKeep } from "./keep.js";
import { post } from "./phone-page.js";
import { act, page, showRefusal } from "./server.js";
import { t } from "./words.js";

/** @import { DeviceView, ScriptKey } from "./view.js" */

/** The server keeps only its hash, so it can be shown only here, and only until Settings is left. */
let scriptKey = /** @type {ScriptKey | null} */ (null);
let isHelpOpen = false;

/** What the parts below are drawn from. */
export function phoneInputs() {
  if (!page.state.draft) scriptKey = null;
  return [page.state.phones, scriptKey];
}

/** Where phones are on but shut out, choosing one does not say that this network is home. */
export const choosePhone = async () =>
  (!page.state.phones.isOn && (await act("home-network", { on: true }))) || act("camera", { source: PHONE });

/** Shown wherever the phone is the camera, and is not sending. */
export const cameraCode = () => code("camera");
export const buzzerCode = () => code("buzzer");

export function phoneSettings() {
  const { phones, onPhone } = page.state;
  return group(
    t("phone"),
    choice("checkbox", "phone", t("phone-on"), t("phone-hint"), phones.isOn, (on) => act("home-network", { on })),
    phones.isOn && code("page"),
    onPhone && button(t("use-this-phone"), becomeTheCamera, { icon: "camera" }),
    phones.devices.length > 0 && h("ul.devices", { "aria-label": t("paired") }, phones.devices.map(deviceLine)),
    phones.origin && button(t("make-script-key"), makeScriptKey, { kind: "quiet" }),
    phones.devices.some(({ id }) => id === scriptKey?.id) &&
      h(
        "p.note.script-key",
        { role: "status" },
        t("script-key"),
        h("code", {}, `${phones.origin}/v1/events?token=${scriptKey?.key}`),
      ),
  );
}

/** @param {string} [address] */
export const letIn = (address) => actAndKeep("home-network", { on: true, address });

/** @param {"page" | "camera" | "buzzer"} role */
function code(role) {
  const { isOn, links } = page.state.phones;
  if (!links[role]) {
    const why = h("p", {}, t(isOn ? "another-network" : "phones-shut"));
    return h(
      "div.qr",
      {},
      h(
        "div",
        {},
        why,
        button(t("show-a-code"), () => letIn(), { kind: "go" }),
      ),
    );
  }
  return h(
    "div.qr",
    {},
    h("img", { src: `/phone.svg?role=${role}&shown=${Date.now()}`, alt: t("qr") }),
    h("div", {}, h("p", {}, t(`scan-for-${role}`)), help(links[role])),
  );
}

/** @param {string} link */
function help(link) {
  /** @param {string} address */
  const other = (address) => button(t("try-address", { address }), () => letIn(address));
  const { otherAddresses } = page.state.phones;
  return fold(
    t("cannot-connect"),
    isHelpOpen,
    (open) => (isHelpOpen = open),
    h(
      "ul",
      {},
      otherAddresses.length > 0 && h("li", {}, t("cannot-connect.address"), " ", otherAddresses.map(other)),
      ["wifi", "android", "firewall", "vpn", "old"].map((cause) => h("li", {}, t(`cannot-connect.${cause}`))),
      h("li", {}, t("cannot-connect.link"), h("code", {}, link)),
    ),
  );
}

/** @param {DeviceView} device */
function deviceLine({ id, role, kind, pairedAt }) {
  const name = [t(`role.${role}`), kind].filter(Boolean).join(" · ");
  const when = new Date(pairedAt * 1000).toLocaleString(page.state.language, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return h(
    "li",
    {},
    h("span", {}, h("strong", {}, name), h("small", {}, t("paired-at", { when }))),
    button(t("remove-device"), () => act("remove-device", { id }), {
      "aria-label": `${t("remove-device")}: ${name}, ${when}`,
      "data-key": id,
    }),
  );
}

async function makeScriptKey() {
  const response = await post("/api/script-key", {});
  if (response?.ok) scriptKey = await response.json();
  else showRefusal(response ? await response.json() : { code: "lost" });
  page.render();
}

async function becomeTheCamera() {
  if (!((await act("camera", { source: PHONE })) || (await act("done")))) location.assign("/camera");
}
