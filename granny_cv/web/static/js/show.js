// The sounds and celebrations that go with each new thing that the referee says.
import { $, art, h } from "./dom.js";
import { page } from "./server.js";
import { playSounds } from "./sounds.js";
import { t } from "./words.js";

const CELEBRATION = 4500; // ms
let heard = null;
let timer = null;

/** True once for each new call, and not for the one that was there when the page opened. */
export function isNewCall() {
  const { run, spoken } = page.state;
  const isNew = heard?.run === run && heard.count !== spoken.count;
  heard = { run, count: spoken.count };
  return isNew;
}

export function perform({ chime, sounds, celebrations }) {
  const { spoken } = page.state;
  playSounds(spoken.cues.filter((cue) => (cue === "ready" ? chime : sounds)));
  endCelebration();
  if (spoken.cues.includes("win")) celebrate();
  else if (celebrations && spoken.cues.includes("granny-apples")) celebrate("granny", t("granny-apples"));
}

function celebrate(drawing, words) {
  const apple = (_, at) =>
    h("span", { style: { left: `${(at * 37) % 97}%`, animationDelay: `${-((at * 0.61) % 2.4)}s` } }, art(at % 3 ? "whole" : "half-apple"));
  $("celebration").replaceChildren(h("div.rain", {}, Array.from({ length: 22 }, apple)), ...(words ? [art(drawing), h("p", {}, words)] : []));
  $("celebration").classList.toggle("clear", !words);
  $("celebration").hidden = false;
  $("celebration").onclick = endCelebration;
  timer = setTimeout(endCelebration, CELEBRATION);
}

export function endCelebration() {
  clearTimeout(timer);
  $("celebration").hidden = true;
}
