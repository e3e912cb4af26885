// A private fork of the game, from what the player knows, in which to try a plan.

import { byId } from "../dom.js";
import { counted } from "../words.js";
import { randomKey } from "./api.js";
import { Trial } from "./trial.js";

export class Sandbox {
  /** `page` moves the table between scenes; `turn` is the typed turn, which takes the orders as a draft. */
  constructor(page, turn) {
    this.page = page;
    const { table } = page;
    const onClick = (id, act) => byId(id).addEventListener("click", () => table.attempt(act));
    onClick("open-sandbox", () => this.open([]));
    onClick("try-turn", () => this.open(turn.lines));
    onClick("sandbox-back", () => this.trial.stepBack());
    onClick("sandbox-dice", () => this.open(this.trial.orders));
    onClick("sandbox-keep", () => {
      turn.adopt(this.trial.orders, this.fromDraft);
      page.returnToGame();
      table.showTab("orders");
      table.say("The sandbox's orders are in your draft. Nothing is played until you send it.");
    });
    onClick("sandbox-leave", async () => {
      const text = `Its ${counted(this.trial.orders.length, "order")} will be forgotten.`;
      if (!this.trial.orders.length || (await table.confirm({ title: "Leave the sandbox?", text, yes: "Leave" })))
        page.returnToGame();
    });
  }

  async open(orders) {
    const { page } = this;
    if (page.table.scene !== this.trial) this.fromDraft = orders.length > 0;
    const trial = new Trial(page.live.api, randomKey());
    trial.on("changed", ({ answer: { view }, events }) => {
      if (view.to_move !== page.table.side && !trial.orders.length) {
        page.returnToGame();
        return page.table.say("You have no turn left to plan.");
      }
      this.trial = trial;
      page.enter("sandbox", trial);
      page.table.show(view, { events, canOrder: view.to_move === page.table.side });
      byId("sandbox-count").textContent = `${counted(trial.orders.length, "order")}.`;
      byId("sandbox-ahead").hidden = page.live.canOrder;
      for (const id of ["sandbox-back", "sandbox-keep"]) byId(id).disabled = !trial.orders.length;
    });
    await this.#replay(trial, orders);
  }

  /** The game has moved on beneath the sandbox, so its plan is tried again on what is known now. */
  async followTheGame() {
    const { table } = this.page;
    if (table.scene !== this.trial) return;
    const stands = await this.#replay(this.trial, this.trial.orders);
    if (stands && table.scene === this.trial) table.say("The game has moved on, and your plan was tried again.");
  }

  /** Whether every order was played. */
  async #replay(trial, orders) {
    const { results } = await trial.replay(orders);
    const fault = results.find(({ status }) => status === "refused" || status === "malformed");
    if (fault) this.page.table.refuse(fault);
    // A plan that lost lines on the way in must not replace the draft that still has them.
    this.fromDraft &&= !fault;
    return !fault;
  }
}
