// Runs this device's camera, and sends its frames as ordinary requests: iOS refuses a WebSocket here.
import { pause } from "./server.js";
import { within } from "./within.js";

const LONGEST_SIDE = 1280;
const PERIOD = 110; // ms; a little more than the watcher leaves between its looks
const AFTER_MOVEMENT = 600; // pictures go on for this long, since the reader averages a few
const SETTLING = 5000; // and word that all is still goes often for this long
const WHEN_IDLE = { word: 700, picture: 5000 };
const THUMBNAIL = [96, 54];
const MOVED = 14; // levels of one colour in one cell

const id = crypto.getRandomValues(new Uint32Array(2)).join("");

/** `status` is "off", "opening", "sending", "lost", or a fault that has words under `sender.`. */
export class Sender {
  status = "off";
  #run = null;
  #thumbnail = new Thumbnails();
  #canvas = document.createElement("canvas");

  constructor(video, onChange) {
    Object.assign(video, { muted: true, playsInline: true });
    this.video = video;
    this.onChange = onChange;
  }

  async start() {
    if (this.#run) return;
    const run = (this.#run = { movedAt: 0, pictureAt: 0, wordAt: 0, sent: null });
    while (this.#run === run) {
      const began = performance.now();
      const status = await this.#step(run, began).catch(faultOf);
      if (this.#run !== run) break;
      if (status !== "sending") run.sent = null;
      this.#set(status);
      if (status === "refused") this.#run = null; // asking again and again would only annoy
      await pause(status === "sending" ? began + PERIOD - performance.now() : 700);
    }
    if (!this.#run) this.#release();
  }

  stop() {
    this.#run = null;
    this.#set("off");
  }

  async #step(run, now) {
    const [track] = this.video.srcObject?.getVideoTracks() ?? [];
    if (track?.readyState !== "live") await this.#open();
    if (this.video.paused) await this.video.play();
    // A locked phone keeps its last frame, which must not pass for a still table.
    if (track?.muted || !this.video.videoWidth) return "opening";
    const seen = this.#thumbnail.of(this.video);
    if (!run.sent || differ(run.sent, seen)) run.movedAt = now;
    const isPictureDue = now - run.movedAt < AFTER_MOVEMENT || now - run.pictureAt > WHEN_IDLE.picture;
    if (!isPictureDue && now - run.movedAt > SETTLING && now - run.wordAt < WHEN_IDLE.word) return "sending";
    const body = isPictureDue ? this.#jpeg() : "";
    if (isPictureDue) [run.sent, run.pictureAt] = [seen, now];
    run.wordAt = now;
    const request = { method: "POST", headers: { "Content-Type": "image/jpeg" }, body };
    const response = await fetch(`/api/frame?sender=${id}`, { ...request, signal: within(4000) });
    if (response.status === 403) return "unpaired";
    const { code, wantsPicture } = await response.json();
    if (wantsPicture) run.sent = null;
    return response.ok ? "sending" : ["not-the-camera", "another-sender"].includes(code) ? code : "lost";
  }

  async #open() {
    this.#release();
    if (this.status === "off") this.#set("opening");
    const video = { facingMode: "environment", width: 1280, height: 720, resizeMode: "none" }; // all are wishes
    this.video.srcObject = await navigator.mediaDevices.getUserMedia({ video });
  }

  #release() {
    this.video.srcObject?.getTracks().forEach((track) => track.stop());
    this.video.srcObject = null;
  }

  #jpeg() {
    const { videoWidth, videoHeight } = this.video;
    const scale = Math.min(1, LONGEST_SIDE / Math.max(videoWidth, videoHeight));
    const [width, height] = [videoWidth * scale, videoHeight * scale].map(Math.round);
    Object.assign(this.#canvas, { width, height });
    this.#canvas.getContext("2d", { willReadFrequently: true }).drawImage(this.video, 0, 0, width, height);
    // toBlob waits for the browser to be idle, which can take a second.
    const text = atob(this.#canvas.toDataURL("image/jpeg", 0.88).split(",")[1]);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    return bytes;
  }

  #set(status) {
    if (status === this.status) return;
    this.status = status;
    this.onChange();
  }
}

const faultOf = ({ name }) =>
  ({ NotAllowedError: "refused", NotFoundError: "no-camera", NotReadableError: "busy" })[name] ?? "lost";

/** Each cell is the mean of 4 × 4 samples, which takes out most of a sensor's noise. */
class Thumbnails {
  #canvas = Object.assign(document.createElement("canvas"), { width: 4 * THUMBNAIL[0], height: 4 * THUMBNAIL[1] });

  of(video) {
    const { width, height } = this.#canvas;
    const context = this.#canvas.getContext("2d", { willReadFrequently: true });
    context.drawImage(video, 0, 0, width, height);
    const { data } = context.getImageData(0, 0, width, height);
    const cells = new Float32Array(THUMBNAIL[0] * THUMBNAIL[1] * 3);
    for (let at = 0; at < width * height; at++) {
      const cell = 3 * (Math.floor(at / width / 4) * THUMBNAIL[0] + ((at % width) >> 2));
      for (let colour = 0; colour < 3; colour++) cells[cell + colour] += data[4 * at + colour] / 16;
    }
    return cells;
  }
}

const differ = (before, now) => now.some((level, at) => Math.abs(level - before[at]) > MOVED);
