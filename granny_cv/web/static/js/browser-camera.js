// This computer's browser as the camera, for when OpenCV cannot open one.
import { quiet } from "./buttons.js";
import { h } from "./dom.js";
import { actAndKeep } from "./keep.js";
import { Sender } from "./sender.js";
import { page } from "./server.js";
import { t } from "./words.js";

export const BROWSER = "page:browser";
export const PHONE = "page:phone";
const sender = new Sender(h("video.unseen", { "aria-hidden": true }), () => page.render());

export const senderStatus = () => sender.status;

export function followCameraChoice() {
  if (page.state.onPhone || page.state.camera.pushed !== BROWSER) return sender.stop();
  if (!sender.video.isConnected) document.body.append(sender.video);
  if (sender.status === "off") sender.start();
}

export function senderFault() {
  if (!["refused", "no-camera", "busy"].includes(sender.status)) return null;
  return h("div.note", {}, h("p", {}, t(`sender.${sender.status}`)), quiet("try-again", () => sender.start()));
}

/** The way on from a camera that will not open. */
export function browserOffer() {
  const { onPhone, camera } = page.state;
  return !onPhone && !camera.pushed && quiet("through-browser", () => actAndKeep("camera", { source: BROWSER }), "camera");
}
