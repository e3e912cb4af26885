// The board of every side game, as the game page lays it on its table.

import { fill, h } from "../table/dom.js";
import { Controls } from "./controls.js";
import { Grid } from "./grid.js";
import { capital, figure, hitPoints, sign } from "./pieces.js";
import { armies } from "./trays.js";

/**
 * A game's own script, in games/, may give `trays(board, view, sides)` to fill the space beside the board, with the
 * viewer's own side first, and `prompt(view)` to say what to pick first.
 */
export function createBoard(table, { trays = armies, prompt } = {}) {
  const { board, areas } = table;
  const sides = board.sides.toSorted((a, b) => (b === table.side) - (a === table.side));
  const grid = new Grid(board, {
    label: `${board.title} board. Arrow keys move, Enter picks, Escape cancels.`,
    flipped: table.side === "dark",
    onPick: (square) => controls.pick(square),
    onDrag: (square) => controls.start(square),
  });
  const controls = new Controls(table, grid, prompt);
  const beside = h("div", { class: "trays" });
  fill(areas.stage, h("div", { class: "side-game" }, grid.element, beside));
  areas.tools.append(h("button", { type: "button", class: "button small", onclick: () => grid.flip() }, "Flip the board"));
  fill(table.addTab("pieces", "Pieces"), key(board, sides[0], table.rulesUrl));

  return {
    orderHelp: board.order_help,

    show(view, { events, canOrder, speed }) {
      grid.show(view, { animate: events.length > 0, speed });
      fill(beside, trays(board, view, sides));
      controls.reset(canOrder);
    },

    measures(view) {
      const count = (side) => ({ name: capital(side), value: view.units.filter((piece) => piece.side === side).length });
      return [{ title: "Pieces", series: board.sides.map(count) }];
    },
  };
}

function key(board, side, rulesUrl) {
  const kinds = Object.entries(board.kinds);
  const line = (picture, ...words) => h("li", {}, picture, h("span", {}, words));
  const signs = kinds.some(([, kind]) => kind.hp) && [
    line(hitPoints(1, 2), "Hit points: one left of two."),
    line(sign("step"), "A step left this turn."),
    line(sign("action"), "An action, attack or shot left. A faded piece is new, and waits a turn."),
  ];
  return [
    h("ul", { class: "piece-key" }, kinds.map(([kind, { title, summary }]) => line(figure(board, side, kind), h("b", {}, capital(title)), " ", summary)), signs),
    h("p", { class: "small muted" }, "Click or tap a piece, then a marked square. By keyboard: arrow keys move, Enter picks and Escape cancels."),
    h("p", {}, h("a", { href: rulesUrl }, `The rules of ${board.title}`)),
  ];
}
