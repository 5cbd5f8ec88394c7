// A phone as one player's buzzer.
import { stayAwake } from "./awake.js";
import { quiet } from "./buttons.js";
import { buzz, buzzOrder } from "./buzzers.js";
import { keepTime } from "./clock.js";
import { $, art, button, h, paint } from "./dom.js";
import { follow, page } from "./server.js";
import { loadWords, t } from "./words.js";

let name = sessionStorage.getItem("player");

function choose(chosen) {
  name = chosen;
  sessionStorage.setItem("player", chosen);
  stayAwake(true);
  page.render();
}

page.render = () => {
  if (!page.state) return;
  const { game, rolls, language, settings } = page.state;
  document.documentElement.lang = language;
  const names = game?.players.map((player) => player.name) ?? [];
  const seat = names.indexOf(name);
  const fault =
    page.link !== "ok" ? "error.lost-on-phone" : !settings.buzzers ? "buzzers-off" : !game && "buzzer-no-game";
  paint($("top"), seat, () => [h("h1", {}, art("whole"), t("title")), seat >= 0 && quiet("not-me", () => choose(""))]);
  paint($("order"), [rolls[0]?.buzzes, rolls[0]?.place], () => rolls[0]?.place !== "gone" && buzzOrder(rolls[0]));
  paint($("buzzer"), [names, seat, fault, game?.keeper], () => {
    if (fault) return h("p.note", {}, t(fault));
    if (seat < 0) return [h("h2", {}, t("who-are-you")), names.map((one) => button(one, () => choose(one), { kind: "big" }))];
    const press = (event) => buzz(seat, event);
    const keeps = seat === game.keeper && !game.takeTurns;
    return h(
      "button.buzzer",
      { type: "button", onpointerdown: press, onclick: (event) => event.detail || press(event) },
      h("strong", {}, name),
      t(keeps ? "you-roll" : "buzz"),
    );
  });
};

history.replaceState(null, "", "/buzzer");
await loadWords();
follow();
keepTime();
