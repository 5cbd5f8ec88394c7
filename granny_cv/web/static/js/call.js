// What the referee says of a roll, and the one big button.
import { cameraButton, quiet } from "./buttons.js";
import { buzzOrder } from "./buzzers.js";
import { addPiece, closeUp, fixPiece, revisionOf, version } from "./corrections.js";
import { askFirst } from "./dialog.js";
import { $, art, button, h, paint } from "./dom.js";
import { areaOf, isOld, pickRoll } from "./evidence.js";
import { question } from "./question.js";
import { isListening } from "./recent-past.js";
import { openReplay } from "./replay.js";
import { act, choosePhoto, page, toast } from "./server.js";
import { countingLine, total } from "./total.js";
import { callText, figures, t } from "./words.js";

const reveal = (roll) => act("reveal", version(roll));

const countAloud = (roll) => act("count-aloud", { ...version(roll), on: !roll.counting });
const pressFor = (roll) => (roll.revealed && roll.call !== null ? countAloud(roll) : reveal(roll));

// Once a roll has been told and picked up, Space is meant for the next one. The old total would mislead.
const takesSpace = (roll) =>
  Boolean(roll) && !roll.repeated && !(roll.revealed && roll.place === "gone" && !roll.counting);

/** Only the referee knows whether pieces are landing, so it chooses the roll unless that is plain. */
export function pressSpace(roll) {
  const isPlain = takesSpace(roll) && (roll.revealed || page.picked || roll.place === "earlier");
  return isPlain ? pressFor(roll) : ask();
}

async function ask() {
  await act("ask");
  const { waiting, spoken } = page.state;
  if (!waiting && !spoken.roll && spoken.parts.length) toast(spoken.text);
}

function moodOf(roll) {
  if (!roll || roll.repeated || page.state.waiting) return "waiting";
  if (roll.keptBack) return "ready";
  return roll.question ? "asking" : roll.status === "total" ? "told" : "trouble";
}

export function showCall(roll) {
  const { camera, settings, swap } = page.state;
  const mood = moodOf(roll);
  $("call").dataset.mood = mood;
  $("call").classList.toggle("old", Boolean(roll && isOld(roll)) && mood !== "waiting");
  $("call").ariaLabel = t("referee");
  paint($("call"), [roll, camera, settings, swap, page.busy, pendingWords(), isListening()], () => [
    { waiting, trouble, told, ready, asking: question }[mood](roll),
    buzzOrder(roll),
    swap && swapOffer(swap),
    roll?.seenAgain && seenAgain(roll),
    roll && smallButtons(roll),
    camera.demo && demoButtons(camera),
  ]);
}

const pendingWords = () => page.state.waiting && page.state.spoken.text;

function waiting(roll) {
  if (pendingWords()) return h("div.saying", {}, art("granny"), h("h2.message", {}, pendingWords()));
  const { status, demo } = page.state.camera;
  const blind = status === "trouble";
  const hint = { live: "watching", off: "no-camera-hint", trouble: "blind-hint" }[status] ?? "camera.opening";
  return [
    h(
      "div.saying",
      {},
      art("granny"),
      h("h2", {}, t(roll ? "repeat" : demo ? "demo-title" : blind ? "blind" : "roll-now")),
      h("p", {}, t(roll ? "repeat-hint" : hint)),
    ),
    (blind || status === "off") && cameraButton("take-photo", () => choosePhoto()),
  ];
}

function ready(roll) {
  const announcing = page.state.settings.mode === "announce";
  const hint = roll.status !== "total" ? "may-ask-hint" : announcing ? "announce-hint" : "ready-hint";
  const oldHint = roll.place === "unseen" ? "unseen-hint" : "kept-hint";
  return [
    h(
      "div.saying",
      {},
      art("granny"),
      h("h2", {}, t(isOld(roll) ? "kept" : "ready")),
      h(
        "p",
        {},
        t(roll.nudge ? "nudged" : isOld(roll) ? oldHint : hint),
      ),
    ),
    bigButton(t(isOld(roll) ? "show-old" : "show"), roll, "big huge"),
  ];
}

function bigButton(text, roll, kind, icon) {
  const element = button(text, () => pressFor(roll), { kind, icon, "data-key": "big" });
  if (takesSpace(roll)) {
    element.ariaKeyShortcuts = "Space";
    element.append(h("kbd", { "aria-hidden": true }, t("space")));
  }
  return element;
}

function trouble(roll) {
  const culprit = roll.pieces.findIndex((piece) => piece.trouble);
  const missing = roll.expected - roll.pieces.length;
  const last = roll.expected === 8 && missing === 1;
  return [
    h(
      "div.saying",
      {},
      art(roll.status === "reroll" ? "edge" : "unclear"),
      h("h2.message", {}, roll.message),
      missing < 0 && h("p", {}, t("too-many-hint")),
      areaOf(roll) && h("p", {}, t("outside-area")),
    ),
    missing > 0 &&
      button(t(last ? "add-eighth" : "add-missing"), () => addPiece(roll), { kind: "big", icon: "add" }),
    culprit >= 0 &&
      button(t(roll.status === "reroll" ? "not-on-edge" : "name-it"), () => fixPiece(roll, culprit), {
        kind: roll.status === "reroll" ? null : "big",
      }),
  ];
}

function told(roll) {
  const sum = countingLine(roll) ?? h("ol.sum", { "aria-label": t("the-sum") }, roll.steps.map(step));
  return [
    total(roll),
    roll.surplus.map((name) => h("p.note", {}, t("surplus", { name }))),
    roll.nudge && !roll.counting ? nudge(roll) : sum,
    h(
      "div.pair",
      {},
      bigButton(t(roll.counting ? "stop-counting" : "count-aloud"), roll, "again", "sound"),
      page.state.camera.status === "off" &&
        button(t("next-photo"), () => choosePhoto(), { kind: "go", icon: "camera", disabled: page.busy }),
    ),
  ];
}

function step({ label, text, halves, running }) {
  return h(
    "li",
    {},
    art(label),
    h("span.what", {}, text),
    h("strong", {}, figures(halves, true)),
    h(
      "span.running",
      {},
      h("span", { "aria-hidden": true }, "= "),
      h("span.unseen", {}, t("makes")),
      figures(running),
    ),
  );
}

function nudge(roll) {
  const choose = (keep) => () => act("nudge", { roll: roll.id, keep });
  const option = (keep, shot) =>
    h(
      "button",
      { type: "button", "data-key": keep, onclick: choose(keep) },
      shot.photo && (roll.nudge[keep] ? closeUp(shot, roll.nudge[keep]) : h("img", { src: shot.photo, alt: "" })),
      h("span", {}, t(`nudge.${keep}`), " ", h("strong", {}, shot.call == null ? "?" : callText(shot.call))),
    );
  return h(
    "div.nudge",
    {},
    h("p", {}, t(roll.nudge.moved ? "nudged" : "differs"), " ", t("which-counts")),
    option("before", roll),
    option("after", roll.nudge),
    quiet("nudge.both", choose("both")),
  );
}

export function swapOffer([one, other]) {
  const answer = (swap) => () => act("swap", { swap });
  return h(
    "div.note.offer",
    { role: "alert" },
    h("p", {}, t("swap-offer", { one, other })),
    h("div.pair", {}, button(t("swap-yes"), answer(true), { kind: "go" }), button(t("no"), answer(false))),
  );
}

function seenAgain(roll) {
  const choose = (keep) => () => act("nudge", { roll: roll.id, keep });
  return h(
    "div.note.offer",
    {},
    h("p", {}, t("seen-again", roll)),
    h("div.pair", {}, button(t("same-roll"), choose("before")), button(t("new-roll"), choose("both"))),
  );
}

function repeat(roll) {
  const send = () => act("repeat", version(roll));
  return roll.round?.scored ? askFirst("repeat-paid", send, revisionOf(roll)) : send();
}

function smallButtons(roll) {
  return h(
    "div.small-buttons",
    {},
    roll.place === "earlier" && page.picked && quiet("back-to-latest", () => pickRoll(null), "play"),
    !roll.repeated && quiet("repeat", () => repeat(roll), "repeat"),
    !roll.keptBack && !roll.repeated && quiet(roll.call === null ? "say-it" : "say-again", () => reveal(roll), "sound"),
    isListening() && quiet("replay", openReplay, "play"),
    roll.changed && quiet("undo-change", () => act("undo-change", version(roll)), "undo"),
    roll.revealed &&
      roll.status === "total" &&
      !roll.changed &&
      !roll.repeated &&
      h("small", {}, t("tap-to-fix")),
  );
}

function demoButtons({ paused, ended }) {
  const leave = () => act("demo", { on: false });
  if (ended) return h("div.offer.demo", {}, h("p", {}, t("demo-over")), button(t("demo-leave"), leave, { kind: "go" }));
  return h(
    "div.pair.demo",
    {},
    button(t("demo-next"), () => act("demo-next"), { kind: "go", icon: "play", disabled: !paused }),
    button(t("demo-leave"), leave),
  );
}
