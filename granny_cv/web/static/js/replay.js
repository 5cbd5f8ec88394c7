// The instant replay: picture, waveform and a speed.
import { openDialog } from "./dialog.js";
import { $, button, h } from "./dom.js";
import { asWav, peak } from "./microphone.js";
import { clip } from "./recent-past.js";
import { page } from "./server.js";
import { t } from "./words.js";

const BARS = 220;

export function openReplay() {
  const { samples, seconds, rest, shouts, frames } = clip();
  const sound = h("audio", { src: URL.createObjectURL(asWav(samples)) });
  const pictures = frames.map(({ blob, at }) => ({ at, url: URL.createObjectURL(blob) }));
  const screen = h("img.replayed", { alt: "", hidden: !pictures.length });
  const head = h("span.playhead");
  const across = (at) => ({ left: `${(100 * at) / seconds}%` });
  const figure = (number) => number.toLocaleString(page.state.language, { maximumFractionDigits: 2 });

  function playFrom(at) {
    sound.currentTime = Math.max(0, at);
    sound.play().catch(() => {});
  }
  function follow() {
    if (!sound.isConnected || !$("dialog").open) {
      sound.pause();
      return [sound.src, ...pictures.map(({ url }) => url)].forEach(URL.revokeObjectURL);
    }
    Object.assign(head.style, across(sound.currentTime));
    const { url } = pictures.findLast(({ at }) => at <= sound.currentTime) ?? pictures[0] ?? {};
    if (url && screen.src !== url) screen.src = url;
    requestAnimationFrame(follow);
  }
  const seek = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    playFrom(((clientX - left) / width) * seconds);
  };
  const flag = (kind, at, text) => h(`span.flag.${kind}`, { style: across(at) }, h("b", {}, text));
  const shout = (at, index) =>
    button(t("shout-at", { number: index + 1, seconds: figure(at - (rest ?? 0)) }), () => playFrom(at - 0.4));
  const pace = h("output", {}, "1×");
  const setPace = ({ target }) => (pace.value = `${figure((sound.playbackRate = target.valueAsNumber))}×`);

  openDialog("replay", () => [
    screen,
    h(
      "div.waveform",
      { onclick: seek },
      bars(samples),
      rest !== null && flag("rest", rest, t("at-rest")),
      shouts.map((at, index) => flag("shout", at, index + 1)),
      head,
    ),
    h("div.buttons", {}, shouts.slice(0, 6).map(shout)),
    h("label.pace", {}, t("speed"), h("input", { type: "range", min: 0.25, max: 1, step: 0.05, value: 1, oninput: setPace }), pace),
    button(t("play-or-pause"), () => (sound.paused ? playFrom(sound.ended ? 0 : sound.currentTime) : sound.pause()), { kind: "big", icon: "play" }),
    sound,
  ]);
  follow();
  playFrom((rest ?? 0) - 1);
}

function bars(samples) {
  const size = samples.length / BARS;
  const most = Math.max(peak(samples), 0.05);
  const bar = (_, at) => h("i", { style: { height: `${(100 * peak(samples.subarray(at * size, (at + 1) * size))) / most}%` } });
  return h("div.bars", {}, Array.from({ length: BARS }, bar));
}
