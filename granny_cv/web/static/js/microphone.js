// Sound as samples in this page's memory.
import { audio } from "./sounds.js";

export const canListen = Boolean(navigator.mediaDevices && window.AudioWorkletNode);

/** `onSamples` gets each block, with the `performance.now` of its end. Resolves to a function that stops. */
export async function listen(onSamples) {
  const context = audio();
  // Left on, these would take a second shout for noise, or for the echo of the first.
  const raw = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  await context.audioWorklet.addModule("/static/js/microphone-worklet.js");
  const stream = await navigator.mediaDevices.getUserMedia({ audio: raw });
  const source = context.createMediaStreamSource(stream);
  const blocks = new AudioWorkletNode(context, "blocks", { numberOfOutputs: 0 });
  blocks.port.onmessage = ({ data }) => onSamples(data, performance.now());
  source.connect(blocks);
  return () => {
    blocks.port.onmessage = null;
    source.disconnect();
    for (const track of stream.getTracks()) track.stop();
  };
}

export function joined(blocks) {
  const samples = new Float32Array(blocks.reduce((sum, block) => sum + block.length, 0));
  blocks.reduce((at, block) => (samples.set(block, at), at + block.length), 0);
  return samples;
}

export const peak = (samples) => samples.reduce((most, one) => Math.max(most, Math.abs(one)), 0);

/** 16-bit mono, as loud as it can be. */
export function asWav(samples) {
  const rate = audio().sampleRate;
  const gain = 30000 / Math.max(peak(samples), 0.05);
  const size = samples.length * 2;
  const numbers = (...some) => new Uint32Array(some);
  const format = [numbers(16), new Uint16Array([1, 1]), numbers(rate, rate * 2), new Uint16Array([2, 16])];
  const data = Int16Array.from(samples, (one) => one * gain);
  return new Blob(["RIFF", numbers(36 + size), "WAVEfmt ", ...format, "data", numbers(size), data], { type: "audio/wav" });
}
