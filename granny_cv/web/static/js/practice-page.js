// @ts-check
// Practice: a roll on the drawn table, the child's answer, and then the sum.
import { amountArt } from "./apples.js";
import { stepButton } from "./buttons.js";
import { chooseFaces } from "./corrections.js";
import { isDialogOpen } from "./dialog.js";
import { $, art, button, h, icon, paint } from "./dom.js";
import { marks } from "./evidence.js";
import { picture } from "./picture.js";
import { afterKey, guessShown, guessText, isComplete, keys } from "./practice-keypad.js";
import { ask, inAddress, LEVELS, wantedInAddress } from "./practice-server.js";
import { showRefusal } from "./server.js";
import { guardTaps } from "./taps.js";
import { moveApples, total } from "./total.js";
import { callText, loadWords, t } from "./words.js";

/**
 * @import { PracticeAnswer, PracticeQuestion } from "./view.js"
 * @import { Guess } from "./practice-keypad.js"
 * @import { Refusal } from "./server.js"
 */

let wanted = wantedInAddress();
let isByHand = false;
/** @type {PracticeQuestion | null} */
let question = null;
/** @type {Guess} */
let guess = {};
/** @type {PracticeAnswer | null} */
let answer = null;
/** @type {number | null} */
let lineOnShow = null;
let latest = new AbortController();

const labels = () => question?.roll.pieces.map(({ label }) => label);

/**
 * Does one thing in place of whatever was going on. Resolves to the refusal, if there is one.
 * @param {(signal: AbortSignal) => Promise<unknown>} work
 */
async function instead(work) {
  latest.abort();
  latest = new AbortController();
  const { signal } = latest;
  $("toast").replaceChildren();
  try {
    await work(signal);
  } catch (refusal) {
    if (refusal instanceof Error) throw refusal;
    if (!signal.aborted) showRefusal(/** @type {Refusal} */ (refusal));
    render();
    return refusal;
  }
  return null;
}

/**
 * Resolves when it has been said.
 * @type {(text: string, signal: AbortSignal) => Promise<unknown>}
 */
function say(text, signal) {
  $("spoken").replaceChildren(text);
  return ask("say", { labels: labels(), guess: isComplete(guess) ? guess : null, text }, signal);
}

/** @param {string[] | null} byHand */
const roll = (byHand = null) =>
  instead(async (signal) => {
    question = await ask("question", { ...wanted, labels: byHand }, signal);
    [isByHand, guess, answer, lineOnShow] = [Boolean(byHand), {}, null, null];
    render();
    say(question.text, signal).catch(() => {}); // nothing waits for it, and it is on the screen
  });

/** @param {Guess | null} given */
const reveal = (given) =>
  instead(async (signal) => {
    answer = await ask("answer", { labels: labels(), guess: given }, signal);
    guess = given ?? {};
    if (answer.outcome !== "right") return countFrom(0, signal);
    render();
    await say(answer.text, signal);
  });

/** @type {(at: number, signal: AbortSignal) => Promise<unknown>} */
async function showLine(at, signal) {
  const line = answer?.lines[at];
  lineOnShow = line ? at : null;
  render();
  return line && say(line.text, signal);
}

/** @type {(at: number, signal: AbortSignal) => Promise<void>} */
async function countFrom(at, signal) {
  if (await showLine(at, signal)) await countFrom(at + 1, signal);
}

/** @param {number} by */
function step(by) {
  const from = lineOnShow ?? (by > 0 ? 0 : (answer?.lines.length ?? 0));
  instead((signal) => showLine(Math.max(0, from + by), signal));
}

const startOrStopCounting = () =>
  instead((signal) => (lineOnShow === null ? countFrom(1, signal) : showLine(Infinity, signal)));

/** @param {string} key */
function press(key) {
  const changed = question && !answer && afterKey(guess, key, question.keypad);
  if (!changed) return false;
  guess = changed;
  render();
  $("spoken").replaceChildren(guessText(guess));
  return true;
}

function goOn() {
  if (answer || !question) roll();
  else if (isComplete(guess)) reveal(guess);
}

/** @param {Partial<typeof wanted>} change */
function choose(change) {
  wanted = { ...wanted, ...change };
  history.replaceState(null, "", `/practice${inAddress(wanted)}`);
  roll();
}

function render() {
  const counting = (lineOnShow !== null && answer?.lines[lineOnShow]) || null;
  document.title = `${t("practice")} · ${t("title")}`;
  paint($("top"), Boolean(question), header);
  $("levels").setAttribute("aria-label", t("practice.levels"));
  paint($("levels"), [wanted, isByHand, question?.setSize], () => [
    Object.entries(LEVELS).map(levelButton),
    question && howMany(question),
  ]);
  paint($("stage"), [question, answer?.worths, counting], () => {
    if (!question) return h("div.blank");
    const pieces = question.roll.pieces.map((piece) => ({ ...piece, worth: answer?.worths[piece.label ?? ""] ?? "" }));
    return picture(question.roll, marks({ pieces, counting }, null), {});
  });
  $("stage").classList.toggle("thrown", !answer);
  $("card").dataset.outcome = answer?.outcome ?? "";
  paint($("card"), [question, guess, answer, lineOnShow], () => {
    if (answer) return [banner(answer), total({ ...answer.sum, counting }), counter(), nextButton()];
    return question ? asking(question) : nextButton();
  });
  moveApples({ counting });
}

function header() {
  const byHand = () => question && chooseFaces(question, t("practice.set-it"), roll);
  return [
    h("a.button", { href: "/" }, icon("back"), t("practice.leave")),
    h("h1", {}, art("whole"), t("practice")),
    h(
      "nav",
      {},
      button(t("by-hand"), byHand, { icon: "pencil", disabled: !question }),
      button(t("practice.sheet"), () => location.assign(`/practice/sheet${inAddress(wanted)}`), { icon: "book" }),
    ),
  ];
}

/** @param {[string, string[]]} level */
const levelButton = ([name, faces]) =>
  h(
    "button",
    {
      type: "button",
      "data-key": name,
      "aria-pressed": name === wanted.level && !isByHand,
      onclick: () => choose({ level: name }),
    },
    h("span.drawings", {}, faces.map(amountArt)),
    t(`practice.level.${name}`),
  );

/** @param {PracticeQuestion} asked */
function howMany({ setSize }) {
  const counts = Array.from({ length: setSize }, (_, at) => setSize - at);
  const options = counts.map((count) => h("option", { selected: count === wanted.pieces }, count));
  const menu = h("select", { "data-key": "pieces" }, options);
  menu.onchange = () => choose({ pieces: menu.selectedIndex ? Number(menu.value) : null });
  return h("label", {}, t("practice.pieces"), menu);
}

/** @param {PracticeQuestion} asked */
const asking = ({ text, keypad }) => [
  h("h2.banner", {}, art("granny"), text),
  guessShown(guess),
  keys(guess, keypad, press),
  h(
    "div.choices",
    {},
    button(t("practice.show-me"), () => reveal(null), { kind: "again", icon: "sound" }),
    button(t("practice.check"), goOn, {
      kind: "big calm",
      icon: "right",
      "data-key": "big",
      disabled: !isComplete(guess),
    }),
  ),
];

/** @param {PracticeAnswer} told */
const banner = ({ outcome, guess: call }) =>
  h(
    "h2.banner",
    {},
    outcome === "right" ? h("span.tick", {}, icon("right")) : art("granny"),
    t(`practice.${outcome}`, { guess: call === null ? "" : callText(call) }),
  );

function counter() {
  const text = t(lineOnShow === null ? "count-aloud" : "stop-counting");
  const count = button(text, startOrStopCounting, { kind: "again", icon: "sound", "data-key": "count" });
  return h("div.counter", {}, stepButton("back", step), count, stepButton("on", step));
}

const nextButton = () => button(t("practice.next"), goOn, { kind: "big", icon: "repeat", "data-key": "big" });

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (isDialogOpen() || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const isOnControl = Boolean(document.activeElement?.closest("button, a, select"));
  const isGoOn = key === "enter" || (key === " " && Boolean(answer)); // before that, Space is part of "3 1/2"
  if (event.repeat && key !== "tab") event.preventDefault();
  else if (isGoOn && !isOnControl) goOn();
  else if (answer && (key === "arrowleft" || key === "arrowright")) step(key === "arrowleft" ? -1 : 1);
  else if (key === "?" && question && !answer) reveal(null);
  else if ((key === " " && isOnControl) || !press(key)) return;
  event.preventDefault();
  // Enter then goes on, whichever button was used last.
  $("card").tabIndex = -1;
  $("card").focus({ preventScroll: true });
}

history.replaceState(null, "", `/practice${inAddress(wanted)}`);
await loadWords();
guardTaps();
addEventListener("keydown", onKey);
roll();
