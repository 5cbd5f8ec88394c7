// Setting the piles to match the real tokens.
import { closeDialog, openDialog } from "./dialog.js";
import { art, button, h } from "./dom.js";
import { act, page } from "./server.js";
import { stepper } from "./stepper.js";
import { figures, t } from "./words.js";

export function setPiles() {
  const build = () => {
    const { game } = page.state;
    const row = (drawing, name, held, player) =>
      h(
        "li",
        {},
        art(drawing),
        h("span.grow", {}, name),
        stepper(name, held, (halves) => act("recount", { player, halves }), { least: 0, most: held + game.orchard }),
      );
    return [
      h("p", {}, t("piles-hint")),
      h(
        "ul.rows",
        {},
        game.players.map(({ name, apples, mascot }, seat) => row(mascot, name, apples, seat)),
        row("basket", t("basket"), game.basket, null),
        h("li", {}, art("tree"), h("span.grow", {}, t("orchard")), h("div.stepper", {}, h("output", {}, figures(game.orchard)))),
      ),
      button(t("done"), closeDialog, { kind: "big" }),
    ];
  };
  openDialog("piles", build, { inputs: () => page.state.gameRevision, about: () => Boolean(page.state.game) });
}
