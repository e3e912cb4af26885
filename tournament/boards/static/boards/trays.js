// What lies beside the board.

import { h } from "../table/dom.js";
import { capital, figure } from "./pieces.js";

export const tray = (name, title, ...content) => h("section", { class: `tray ${name}` }, h("h2", {}, title), content);

export function armies(board, view, sides) {
  const army = (side) =>
    Object.entries(board.kinds).map(([kind, { title }]) => {
      const count = view.units.filter((piece) => piece.side === side && piece.kind === kind).length;
      return count > 0 && h("li", { title }, figure(board, side, kind), count, h("span", { class: "visually-hidden" }, ` ${title}`));
    });
  return tray("armies", "On the board", sides.map((side) => h("ul", { "aria-label": capital(side) }, army(side))));
}
