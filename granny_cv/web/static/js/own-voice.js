// Recording the calls in the family's own voice.
import { quiet } from "./buttons.js";
import { refreshDialog } from "./dialog.js";
import { $, button, h } from "./dom.js";
import { asWav, joined, listen, peak } from "./microphone.js";
import { page, pause, send, showRefusal } from "./server.js";
import { openSettingsPage } from "./settings-page.js";
import { audio } from "./sounds.js";
import { t } from "./words.js";

const LONGEST = 5000; // ms
let recording = null; // the call
let isEnding = false;

export function ownVoice(back) {
  const row = ({ call, text, recorded }) =>
    h(
      "li",
      { "aria-label": text },
      h("span.grow", {}, text),
      recorded && quiet("listen", () => new Audio(`/voice/${call}?${Date.now()}`).play(), "sound"),
      recorded && quiet("delete", () => send("DELETE", `/voice/${call}`)),
      recording === call
        ? button(t("stop-recording"), () => (isEnding = true), { kind: "danger", icon: "microphone", "data-key": call })
        : button(t("record"), () => record(call), { icon: "microphone", "data-key": call, disabled: Boolean(recording) }),
    );
  const build = ({ calls }) => [h("p", {}, t("own-voice-hint")), h("ul.rows", {}, calls.map(row))];
  openSettingsPage("own-voice", build, { back, inputs: () => [page.state.draft?.calls, recording] });
}

async function record(call) {
  const blocks = [];
  const stop = await listen((samples) => blocks.push(samples)).catch(() => null);
  if (!stop) return showRefusal({ code: "microphone" });
  [recording, isEnding] = [call, false];
  refreshDialog();
  const began = performance.now();
  while (!isEnding && $("dialog").open && performance.now() - began < LONGEST) await pause(50);
  stop();
  recording = null;
  if (!$("dialog").open) return;
  refreshDialog();
  const samples = joined(blocks);
  if (peak(samples) < 0.01) showRefusal({ code: "silence" });
  else send("POST", `/voice/${call}`, "audio/wav", asWav(trimmed(samples)));
}

/** Without the silence before and after, which would make the call late. */
function trimmed(samples) {
  const [loud, margin] = [0.1 * peak(samples), Math.round(0.12 * audio().sampleRate)];
  const isLoud = (sample) => Math.abs(sample) > loud;
  return samples.subarray(Math.max(0, samples.findIndex(isLoud) - margin), samples.findLastIndex(isLoud) + margin);
}
