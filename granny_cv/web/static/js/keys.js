// The table by keyboard.
import { BUZZER_KEYS, buzz } from "./buzzers.js";
import { pressSpace } from "./call.js";
import { $ } from "./dom.js";
import { answer } from "./question.js";
import { act, page, toast } from "./server.js";
import { endCelebration } from "./show.js";
import { t } from "./words.js";

const BOUNCE = 400; // ms; a number that answers a question must not also name a player
let lastNumber = -Infinity;

const isFree = ({ target, ctrlKey, metaKey, altKey }) =>
  page.state && !$("dialog").open && !target.matches("input, select, summary") && !(ctrlKey || metaKey || altKey);

export function listenToKeys(shownRoll) {
  // At the table Space is always the big button, whatever was clicked last. Enter presses the others.
  // It is in set-up too, where the screen may be tipped out of sight.
  addEventListener("keydown", (event) => {
    if (!isFree(event)) return;
    if (event.code === "Space") event.preventDefault();
    if (event.repeat) return;
    endCelebration();
    if (!page.state.firstRun) atTheTable(event, shownRoll());
    else if (event.code === "Space") $("guide").querySelector("button.big")?.click();
  });
  addEventListener("keyup", (event) => isFree(event) && event.code === "Space" && event.preventDefault());
}

function atTheTable(event, roll) {
  const { game, settings } = page.state;
  const letter = event.key.toUpperCase();
  const digit = event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
  if (event.code === "Space") pressSpace(roll);
  else if (digit) number(Number(digit), event.timeStamp, roll);
  else if (game && letter === "X") wrong(game, roll);
  else if (game && settings.buzzers && BUZZER_KEYS.includes(letter)) buzz(BUZZER_KEYS.indexOf(letter), event);
}

function number(digit, time, roll) {
  const { game } = page.state;
  const isBounce = time - lastNumber < BOUNCE;
  if (roll?.question || game?.players[digit - 1]) lastNumber = time;
  if (isBounce) return;
  if (roll?.question) return roll.question.answers[digit - 1] && answer(roll, roll.question.answers[digit - 1]);
  if (!game || game.winners.length) return;
  if (digit === 0) return roll?.round && act("nobody", { roll: roll.id });
  if (game.players[digit - 1]) shouted(game, digit - 1, roll);
}

function shouted(game, player, roll) {
  const { round, id, call } = roll ?? {};
  const isForNext = round?.scored && roll.place === "gone";
  if (round && !isForNext) {
    if (round.mayShout.includes(player)) return act("shout", { roll: id, player, right: true, call, is_claim: true });
  } else if ((player === game.keeper) === game.takeTurns || page.state.rolls.some((one) => one.unscored)) {
    return act("ask", { player });
  }
  toast(t(game.takeTurns ? "not-your-turn" : "sits-out", game.players[player]));
}

function wrong(game, roll) {
  const player = roll?.round?.last ?? (game.takeTurns ? roll?.round?.turn : null);
  if (player != null) act("shout", { roll: roll.id, player, right: false, call: roll.call });
}
