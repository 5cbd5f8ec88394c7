// @ts-check
// A phone as one player's buzzer.
import { maySleep, stayAwake, whenSleepChanges } from "./awake.js";
import { quiet } from "./buttons.js";
import { orderList } from "./buzzers.js";
import { device, keepTime, refereeTime } from "./clock.js";
import { $, h, paint } from "./dom.js";
import { followPhone, post, title } from "./phone-page.js";
import { mascotArt } from "./players.js";
import { loadWords, t } from "./words.js";

/** @import { BuzzerPlayer, BuzzerState } from "./view.js" */

const TOUCH_DELAY = 0.03; // seconds by which two touch screens may differ
const REPLY_TIME = 5000; // ms: a reply this soon after a buzz is to that buzz, and is shown for as long

let state = /** @type {BuzzerState | null} */ (null);
let fault = /** @type {string | null} */ (null);
let name = sessionStorage.getItem("player");
let buzzedAt = Number.NEGATIVE_INFINITY;
let reply = "";
let replyTimer = 0;

/** @param {string} chosen */
function choose(chosen) {
  name = chosen;
  sessionStorage.setItem("player", chosen);
  render();
}

/** @param {string} text */
function showReply(text) {
  reply = text;
  clearTimeout(replyTimer);
  if (text) replyTimer = setTimeout(() => showReply(""), REPLY_TIME);
  render();
}

/** @type {(player: number, event: PointerEvent) => Promise<void>} */
async function buzz(player, { timeStamp, pointerType }) {
  const time = refereeTime(timeStamp);
  buzzedAt = timeStamp;
  const slack = (time?.slack ?? 0) + (pointerType ? TOUCH_DELAY : 0);
  const response = time && (await post("/api/buzzer/buzz", { player, at: time.at, slack, device }));
  if (!response?.ok) showReply(t("buzz-lost"));
}

/** @param {BuzzerPlayer} player */
const seatButton = (player) =>
  h(
    "button.seat",
    { type: "button", "data-mascot": player.mascot, onclick: () => choose(player.name) },
    mascotArt(player.mascot),
    player.name,
  );

/** @type {(player: BuzzerPlayer, seat: number) => HTMLElement} */
function buzzer(player, seat) {
  /** @param {PointerEvent} event */
  const onpointerdown = (event) => buzz(seat, event);
  /** @param {PointerEvent} event */
  const onclick = (event) => event.detail || buzz(seat, event); // by the keyboard
  return h(
    "button.buzzer",
    { type: "button", "data-mascot": player.mascot, onpointerdown, onclick },
    mascotArt(player.mascot),
    h("strong", {}, player.name),
    t(player.rolls ? "you-roll" : "buzz"),
  );
}

function render() {
  const { players = [], buzzes = [], isOn = true } = state ?? {};
  const seat = players.findIndex((player) => player.name === name);
  const obstacle = fault ?? (!isOn ? "buzzers-off" : !players.length && "buzzer-no-game");
  paint($("top"), seat, () => [title(), seat >= 0 && quiet("not-me", () => choose(""))]);
  paint($("order"), [buzzes, players, obstacle, reply], () => [
    !obstacle && orderList(buzzes, players),
    reply && h("p.note", {}, reply),
  ]);
  paint($("buzzer"), [players, seat, obstacle], () => {
    if (obstacle) return h("p.note", {}, t(obstacle));
    return seat < 0 ? [h("h2", {}, t("who-are-you")), players.map(seatButton)] : buzzer(players[seat], seat);
  });
  paint($("sleep"), [maySleep, seat], () => maySleep && seat >= 0 && h("small", {}, t("screen-may-sleep")));
}

await loadWords();
whenSleepChanges(render);
stayAwake(true);
keepTime();
followPhone("/api/buzzer/state", (/** @type {BuzzerState | null} */ news, itsFault) => {
  const isReply = news?.reply.count !== state?.reply.count && performance.now() - buzzedAt < REPLY_TIME;
  [state, fault] = [news, itsFault];
  if (news && isReply) showReply(news.reply.text);
  else render();
});
