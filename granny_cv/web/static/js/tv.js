// The view for the far side of the room. It changes nothing.
import { stayAwake } from "./awake.js";
import { buzzOrder } from "./buzzers.js";
import { $, art, button, h, paint } from "./dom.js";
import { recap } from "./ending.js";
import { isOld, marks, parade, placeOf } from "./evidence.js";
import { workings } from "./game.js";
import { picture } from "./picture.js";
import { fitted, mascotArt, pile, playerName } from "./players.js";
import { follow, page, rollOnShow } from "./server.js";
import { isNewCall, perform } from "./show.js";
import { audio } from "./sounds.js";
import { moveApples, total } from "./total.js";
import { callText, figures, loadWords, t } from "./words.js";

// A Mac lists these among its voices, some of them first.
const JOKE_VOICES =
  /^(Albert|Bad News|Bahh|Bells|Boing|Bubbles|Cellos|Good News|Jester|Organ|Superstar|Trinoids|Whisper|Wobble|Zarvox|Eddy|Flo|Fred|Grandma|Grandpa|Junior|Kathy|Ralph|Reed|Rocko|Sandy|Shelley)\b/;
let hasSound = false;
let stopSpeaking = () => {};

page.render = () => {
  if (!page.state) return;
  const { language, game, settings, setUp, prompt } = page.state;
  document.documentElement.lang = language;
  const roll = setUp ? null : rollOnShow();
  const over = game?.showsRecap && game;
  paint($("top"), hasSound, () => [
    h("h1", {}, art("whole"), t("title")),
    button(t("sound-here"), switchSound, { icon: "sound", "aria-pressed": hasSound }),
  ]);
  paint($("warnings"), page.link, () => page.link !== "ok" && h("p.note", {}, t(`error.${page.link}`)));
  paint($("stage"), roll, () => evidence(roll));
  $("call").classList.toggle("old", Boolean(roll && isOld(roll) && !over));
  paint($("call"), [roll, settings.buzzers, game, prompt], () =>
    over ? recap(game) : [call(roll), buzzOrder(roll), !roll?.counting && news(roll, prompt, game)],
  );
  moveApples(roll);
  $("scores").hidden = Boolean(over); // the recap has the piles
  paint($("scores"), game, () => game && scores(game));
  if (!isNewCall()) return;
  perform({ chime: hasSound && settings.chime, sounds: hasSound, celebrations: true });
  if (hasSound) speak(page.state.spoken);
};

function evidence(roll) {
  if (!roll) return h("div.blank", {}, parade());
  return [
    picture(roll, marks(roll, null), { alt: t("roll-photo", roll), closeUp: true, around: roll.rings }),
    h("p.ribbon", { class: isOld(roll) && "old" }, placeOf(roll)),
  ];
}

function call(roll) {
  if (roll?.call != null) return [isOld(roll) && h("p.when", {}, placeOf(roll)), total(roll)];
  const words = !roll ? t("roll-now") : roll.repeated ? t("voided") : roll.keptBack ? t(isOld(roll) ? "kept" : "ready") : null;
  return h("div.saying", {}, art("granny"), h("h2", { class: !words && "message" }, words ?? roll.message));
}

function news(roll, prompt, game) {
  const nudged = roll?.call != null && roll.nudge;
  return [
    nudged && h("p.note", {}, t("nudged"), " ", t("nudge.after"), " ", nudged.call === null ? "?" : callText(nudged.call)),
    prompt?.text ? h("div.heading", {}, fitted("h2", prompt.text)) : roll?.round?.scored && workings(game),
  ];
}

function scores({ players, keeper, winners, basket, basketPile, basketRoom, goal }) {
  const card = (drawing, name, amount, apples, kind) =>
    h("li.card", { class: kind }, playerName({ name }), h("p.apples", {}, drawing, h("strong", {}, amount)), apples);
  return [
    players.map(({ name, apples, mascot, pile: held }, seat) =>
      card(mascotArt(mascot), name, figures(apples), pile(held), winners.length ? winners.includes(seat) && "winner" : seat === keeper && "keeper"),
    ),
    card(art("basket"), t("basket"), t("of", { count: figures(basket), goal: figures(goal) }), pile(basketPile, basketRoom)),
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
  const local = speechSynthesis.getVoices().filter((one) => one.localService && one.lang.startsWith(language));
  // Safari marks every voice as the default, so there the mark says nothing.
  const marked = local.filter((one) => one.default);
  const plain = local.filter((one) => !JOKE_VOICES.test(one.name));
  const voice = marked.length === 1 ? marked[0] : (plain.find((one) => one.lang === navigator.language) ?? plain[0]);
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
