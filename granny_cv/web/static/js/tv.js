// The view for the far side of the room. It changes nothing.
import { stayAwake } from "./awake.js";
import { buzzOrder } from "./buzzers.js";
import { $, art, button, h, paint } from "./dom.js";
import { isOld, marks } from "./evidence.js";
import { picture } from "./picture.js";
import { follow, page } from "./server.js";
import { isNewCall, perform } from "./show.js";
import { audio } from "./sounds.js";
import { countingLine, total } from "./total.js";
import { figures, loadWords, t } from "./words.js";

let hasSound = false;
let stopSpeaking = () => {};

page.render = () => {
  if (!page.state) return;
  const { language, rolls, game, settings, firstRun } = page.state;
  document.documentElement.lang = language;
  const shown = firstRun ? null : (rolls.find(({ id }) => id === page.picked) ?? rolls[0]);
  const roll = shown && page.link !== "ok" ? { ...shown, place: "earlier" } : shown;
  paint($("top"), hasSound, () => [
    h("h1", {}, art("whole"), t("title")),
    button(t("sound-here"), switchSound, { icon: "sound", "aria-pressed": hasSound }),
  ]);
  paint($("warnings"), page.link, () => page.link !== "ok" && h("p.note", {}, t(`error.${page.link}`)));
  paint($("stage"), roll, () => evidence(roll));
  $("call").classList.toggle("old", Boolean(roll && isOld(roll)));
  paint($("call"), [roll, settings.buzzers], () => [call(roll), buzzOrder(roll)]);
  paint($("scores"), game, () => game && scores(game));
  if (!isNewCall()) return;
  perform({ chime: hasSound && settings.chime, sounds: hasSound, celebrations: true });
  if (hasSound) speak(page.state.spoken);
};

function evidence(roll) {
  if (!roll) return h("div.blank", {}, h("div.parade", {}, ["worm", "bird", "pie", "granny"].map(art)));
  const still = marks(roll).map((mark) => ({ ...mark, onclick: null }));
  return [
    picture(roll, still, { alt: t("roll-photo", roll), closeUp: true }),
    h("p.ribbon", { class: isOld(roll) && "old" }, t(`place.${roll.place}`, roll)),
  ];
}

function call(roll) {
  if (roll?.call != null) return [total(roll), countingLine(roll)];
  const words = !roll ? t("roll-now") : roll.repeated ? t("repeat") : roll.keptBack ? t(isOld(roll) ? "kept" : "ready") : null;
  return h("div.saying", {}, art("granny"), h("h2", { class: !words && "message" }, words ?? roll.message));
}

function scores({ players, keeper, winners, basket, goal }) {
  const card = (drawing, name, amount, kind) =>
    h("li.card", { class: kind }, h("h3", {}, name), h("p.apples", {}, art(drawing), h("strong", {}, amount)));
  return [
    players.map(({ name, apples }, seat) =>
      winners.includes(seat)
        ? card("crown", name, figures(apples), "winner")
        : card("whole", name, figures(apples), seat === keeper && !winners.length && "keeper"),
    ),
    card("basket", t("basket"), t("of", { count: figures(basket), goal: figures(goal) })),
  ];
}

function switchSound() {
  hasSound = !hasSound;
  audio();
  stopSpeaking();
  stayAwake(true);
  page.render();
}

async function speak({ parts, language }) {
  if (!parts.length) return;
  stopSpeaking();
  let isStopped = false;
  const recording = new Audio();
  stopSpeaking = () => {
    isStopped = true;
    recording.pause();
    speechSynthesis.cancel();
  };
  // Any other voice would send the words to the browser's maker.
  const voice = speechSynthesis.getVoices().find((one) => one.localService && one.lang.startsWith(language));
  for (const { text, call } of parts) {
    if (isStopped || !(call || voice)) continue;
    await new Promise((done) => {
      if (call) Object.assign(recording, { src: `/voice/${call}`, onended: done }).play().catch(done);
      else speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, onend: done, onerror: done }));
    });
  }
}

history.replaceState(null, "", "/tv");
speechSynthesis.getVoices(); // they load on the first asking
await loadWords();
follow();
stayAwake(true);
