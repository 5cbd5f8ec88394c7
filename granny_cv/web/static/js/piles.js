// Setting the piles to match the real tokens. Nothing changes until Done.
import { closeDialog, openDialog, refreshDialog } from "./dialog.js";
import { art, button, h } from "./dom.js";
import { act, page } from "./server.js";
import { stepper } from "./stepper.js";
import { figures, t } from "./words.js";

export function setPiles() {
  const changes = new Map(); // in halves, by player, or by null for the basket
  let isSending = false;
  async function keep() {
    if (isSending) return;
    isSending = true;
    // Apples go back to the orchard first, so that it has them to give.
    for (const [player, halves] of [...changes].sort((one, other) => one[1] - other[1])) {
      if (await act("recount", { player, halves })) break;
      changes.delete(player);
    }
    isSending = false;
    if (!changes.size) closeDialog();
  }
  const build = () => {
    const { game } = page.state;
    const orchard = [...changes.values()].reduce((left, halves) => left - halves, game.orchard);
    function row(drawing, name, before, player) {
      const held = before + (changes.get(player) ?? 0);
      function change(halves) {
        changes.set(player, (changes.get(player) ?? 0) + halves);
        refreshDialog();
      }
      const amount = stepper(name, held, change, { least: 0, most: held + orchard });
      return h("li", {}, art(drawing), h("span.grow", {}, name), amount);
    }
    return [
      h("p", {}, t("piles-hint")),
      h(
        "ul.rows",
        {},
        game.players.map(({ name, apples, mascot }, seat) => row(mascot, name, apples, seat)),
        row("basket", t("basket"), game.basket, null),
        h("li", {}, art("tree"), h("span.grow", {}, t("orchard")), h("div.stepper", {}, h("output", {}, figures(orchard)))),
      ),
      button(t("done"), keep, { kind: "big" }),
    ];
  };
  const inputs = () => [page.state.gameRevision, [...changes]];
  openDialog("piles", build, { inputs, about: () => Boolean(page.state.game) });
}
