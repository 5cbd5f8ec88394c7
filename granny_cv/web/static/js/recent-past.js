// The last seconds of sound and picture, for the replay. They stay in this page's memory.
import { keepTime, refereeTime } from "./clock.js";
import { joined, listen, peak } from "./microphone.js";
import { page, pause } from "./server.js";
import { audio } from "./sounds.js";

// Seconds round the moment of rest. With no such moment, the replay ends now.
const [BEFORE, AFTER] = [2, 10];
let stop = null;
let blocks = [];
let frames = [];

export const isListening = () => Boolean(stop);

const secondsAgo = (time) => (performance.now() - time) / 1000;
export const pageTime = (at) => (at - refereeTime(0).at) * 1000;

function restedAt() {
  const { restedAt, rolls } = page.state;
  return restedAt !== null && rolls[0]?.byCamera && refereeTime() ? pageTime(restedAt) : null;
}

const isNear = (rest) => ({ time }) => rest !== null && time > rest - BEFORE * 1000 && time < rest + AFTER * 1000;
const isRecent = ({ time }) => secondsAgo(time) < AFTER;
const pruned = (some) => some.filter((one) => isRecent(one) || isNear(restedAt())(one));

export async function switchListening(on) {
  stop?.();
  [stop, blocks, frames] = [null, [], []];
  if (!on) return;
  keepTime();
  const mine = (stop = await listen((samples, time) => (blocks = [...pruned(blocks), { samples, time }])));
  keepFrames(() => stop === mine);
}

async function keepFrames(isOn) {
  for (; isOn(); await pause(100)) {
    if (page.state.camera.status !== "live") continue;
    const response = await fetch("/live.jpg?width=640").catch(() => null);
    const blob = response?.status === 200 && (await response.blob().catch(() => null));
    if (blob && isOn()) frames = [...pruned(frames), { blob, time: performance.now() }];
  }
}

/** Its times are in seconds from its start. */
export function clip() {
  const rest = blocks.some(isNear(restedAt())) ? restedAt() : null;
  const wanted = rest === null ? isRecent : isNear(rest);
  const heard = blocks.filter(wanted);
  const samples = joined(heard.map((block) => block.samples));
  const rate = audio().sampleRate;
  // A block can reach the page late, but never early.
  let length = 0;
  const began = Math.min(...heard.map((block) => block.time - ((length += block.samples.length) / rate) * 1000));
  const since = (time) => (time - began) / 1000;
  return {
    samples,
    seconds: samples.length / rate,
    rest: rest === null ? null : Math.max(0, since(rest)),
    shouts: shoutsIn(samples, rate).filter((at) => rest === null || at > since(rest) - 0.5),
    frames: frames.filter(wanted).map(({ blob, time }) => ({ blob, at: since(time) })),
  };
}

/** Where the loudness leaps above what came just before, and stays up for longer than a clatter does. */
function shoutsIn(samples, rate) {
  const STEP = 0.02;
  const size = Math.round(rate * STEP);
  const levels = Array.from({ length: Math.floor(samples.length / size) }, (_, at) => peak(samples.subarray(at * size, (at + 1) * size)));
  const sorted = [...levels].sort((one, other) => one - other);
  const loud = Math.max(0.02, 3 * sorted[sorted.length >> 2], 0.15 * sorted.at(-1));
  const shouts = [];
  for (let at = 6; at < levels.length - 6; at++) {
    const before = Math.max(...levels.slice(at - 6, at - 1));
    const held = Math.min(...levels.slice(at, at + 6));
    if (held > loud && held > 1.5 * before && at * STEP - (shouts.at(-1) ?? -1) > 0.12) shouts.push((at * size) / rate);
  }
  return shouts;
}
