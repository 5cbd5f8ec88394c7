// Who was first.
import { device, refereeTime } from "./clock.js";
import { h } from "./dom.js";
import { act, page } from "./server.js";
import { t } from "./words.js";

const TOUCH_DELAY = 0.03; // seconds by which two touch screens may differ

export function buzz(player, { timeStamp, pointerType }) {
  const time = refereeTime(timeStamp);
  const slack = time?.slack + (pointerType ? TOUCH_DELAY : 0);
  if (time) act("buzz", { player, at: time.at, slack, device }, () => {});
}

export function buzzOrder(roll) {
  const { game, settings } = page.state;
  const buzzes = roll?.buzzes.filter(({ player }) => game?.players[player]) ?? [];
  if (!buzzes.length || !settings.buzzers) return null;
  const isTie = buzzes.filter((one) => one.is_first).length > 1;
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  const gap = ({ is_first, behind }) =>
    is_first
      ? t(isTie ? "buzz-tie" : "buzz-first")
      : t("buzz-behind", { seconds: behind.toLocaleString(page.state.language, digits) });
  const line = (one) =>
    h("li", { class: one.is_first && "first" }, h("strong", {}, game.players[one.player].name), " ", gap(one));
  return h("ol.buzzes", { "aria-label": t("who-was-first") }, buzzes.map(line));
}
