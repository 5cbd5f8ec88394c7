// The referee's clock, as this page reckons it. The quickest of a few round trips bounds the error.
import { pause } from "./server.js";
import { within } from "./within.js";

const DRIFT = 1e-4; // seconds a second, between two ordinary clocks
let trips = [];
let started = false;

export const device = crypto.getRandomValues(new Uint32Array(2)).join("x");

/** {at, slack} in seconds for a time from `performance.now` or an event, or null until the first answer. */
export function refereeTime(time = performance.now()) {
  const slackOf = (trip) => trip.slack + (DRIFT * Math.abs(time - trip.time)) / 1000;
  const [best] = [...trips].sort((one, other) => slackOf(one) - slackOf(other));
  return best ? { at: time / 1000 + best.offset, slack: slackOf(best) } : null;
}

export async function keepTime() {
  if (started) return;
  started = true;
  document.addEventListener("visibilitychange", () => (trips = [])); // a phone's clock stops while it sleeps
  for (;;) {
    const sent = performance.now();
    const theirs = await fetch("/api/clock", { signal: within(3000) })
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
    const time = performance.now();
    const trip = { time, offset: theirs - (sent + time) / 2000, slack: (time - sent) / 2000 };
    const agrees = (other) => Math.abs(other.offset - trip.offset) <= other.slack + trip.slack + 0.01;
    if (theirs !== null) trips = [...trips.filter(agrees).slice(-9), trip];
    await pause(trips.length < 4 ? 150 : 1000);
  }
}
