"""The battle, as a game that meets the contract."""

from collections.abc import Mapping
from typing import Any

import msgspec

from engine.errors import NOTATION, OrderError
from engine.events import REFEREE, Json, Reports
from engine.game import Game, Outcome
from engine.napoleonic import advice, rulings, turns
from engine.napoleonic.battlefield.scenario import scenario_for
from engine.napoleonic.house_rules.hooks import Objection
from engine.napoleonic.house_rules.melee_phase import tell_of_phase
from engine.napoleonic.house_rules.rule_set import HOUSE_RULES
from engine.napoleonic.orders import adjudication
from engine.napoleonic.orders.legal import orders_for
from engine.napoleonic.orders.notation import Order, parse_order
from engine.napoleonic.state import saving, score, undo
from engine.napoleonic.state.knowledge import Intent, Knowledge
from engine.napoleonic.state.position import Position
from engine.napoleonic.terms import TERMS
from engine.napoleonic.views.viewer import Viewer, board_of, take_reports


class Battle(Game[tuple[Order, str]]):
    name = "napoleonic"
    title = "Napoleonic battle"
    terms = TERMS
    turn_rule = "1.1"

    position: Position

    @property
    def player_turn(self) -> int:
        return self.position.situation.player_turn

    def knowledge(self, side: str) -> Knowledge:
        """What that side knows, in the form that the rules' own functions take."""
        return self.position.knowledge(self.sides.index(side))

    def board(self) -> Json:
        return super().board() | board_of(self.position.scenario)

    def ask(self, side: str, question: str, details: Mapping[str, Any]) -> Json:
        if side == REFEREE and question == "working":
            return rulings.working_of(self.position, details)
        if side not in self.sides:
            raise OrderError(NOTATION, f"Only a side can ask advice: {' or '.join(self.sides)}.")
        return advice.answer(self.knowledge(side), question, details)

    def _mover(self) -> str:
        return self.sides[self.position.situation.mover]

    def _set_up(self) -> None:
        scenario = scenario_for(self.setup)
        self.sides = scenario.sides
        self.position = turns.opening_position(scenario, self.rules, HOUSE_RULES, self.dice)
        self.position.discard_news()

    def _parse(self, text: str) -> tuple[Order, str]:
        return parse_order(text), text

    def _carry_out(self, order: tuple[Order, str]) -> Reports:
        position, before = self.position, self.position.situation
        position.dice = self.dice
        if order[0].verb == "undo":
            undo.undo(position)
        else:
            waiver = rulings.waiver_for(position, order[0]) if position.ledger(before.mover).allowed else None
            position.waived = waiver is not None
            try:
                self._play(*order, waiver)
            finally:
                position.waived = False
        return take_reports(position, before)

    def _play(self, order: Order, text: str, waiver: str | None) -> None:
        position, before = self.position, self.position.situation
        known = position.knowledge(before.mover)
        intent = adjudication.plan(known, order)
        breaches = known.house.judge(known, intent)
        if order.verb == "end":
            self._end_turn(known, breaches)
            return
        lookout = position.lookouts[before.mover]
        seen_before = lookout.seen if lookout else 0
        if waiver:
            position.enter(
                before.mover, allowed=tuple(each for each in known.ledger.allowed if each != waiver)
            )
        adjudication.accept(position, known, intent, breaches)
        adjudication.carry_out(position, order, intent)
        score.notice_objectives(position)
        if position.situation is not before:
            tell_of_phase(position.dispatches, before, position.situation, self.rules)
        undo.remember(position, text, before, seen_before)

    def _end_turn(self, known: Knowledge, breaches: list[Objection]) -> None:
        adjudication.accept(self.position, known, Intent("end"), breaches)
        self.outcome = turns.end_player_turn(self.position)
        score.notice_objectives(self.position)

    def _pass_turn(self) -> Reports:
        position, before = self.position, self.position.situation
        position.dice = self.dice
        known = position.knowledge(before.mover)
        self._end_turn(known, known.house.objections(known, Intent("end")))
        return take_reports(position, before)

    def _legal_orders(self, unit: str | None) -> list[str]:
        known = self.position.knowledge(self.position.situation.mover)
        if unit is not None:
            found = known.own.find(unit)
            return list(orders_for(known, found)) if found else []
        listed = [order for _, each in sorted(known.own.units.items()) for order in orders_for(known, each)]
        listed += ["undo"] * bool(self.position.undo_steps)
        return listed + ["end"] * (not known.house.refuses(known, Intent("end")))

    def _view(self, viewer: str) -> Json:
        return Viewer(self.position, viewer, over=self.outcome is not None).whole_view()

    def _result_shows(self, viewer: str) -> Json:
        view = self._view(viewer)
        return super()._result_shows(viewer) | {"score": view["score"], "objectives": view["objectives"]}

    def _save_position(self) -> saving.SavedPosition:
        return saving.save_position(self.position)

    def _load_position(self, saved: msgspec.Raw) -> None:
        scenario = scenario_for(self.setup)
        self.sides = scenario.sides
        self.position = saving.load_position(saved, scenario, self.rules, HOUSE_RULES, self.dice)

    def _unshare_position(self) -> None:
        self.position = self.position.copy(self.dice)

    def _forget_all_but(self, side: str) -> None:
        saving.cut_down_to(self.position, self.sides.index(side))
        self.setup = self.position.scenario.as_setup | {"rules": self.rules}

    def _rules_changed(self) -> None:
        self.position.agree(self.rules)
        turns.settle_fog(self.position)
        undo.forget(self.position)
        self.position.discard_news()

    def _correct(self, correction: Json) -> None:
        if self.outcome and set(correction) != {"points"}:
            raise OrderError(self.turn_rule, "the battle is over. Only its points can still be corrected.")
        rulings.correct(self.position, correction)
        score.notice_objectives(self.position)
        self.position.discard_news()

    def _awarded(self, winner: str | None, reason: str) -> Outcome:
        return score.awarded_to(self.position, winner, reason)

    def _as_it_stands(self, reason: str) -> Outcome:
        return score.on_the_score(self.position, reason)

    def _reconsidered(self, outcome: Outcome) -> Outcome:
        if outcome.on_points:
            return self._as_it_stands(outcome.reason)
        return self._awarded(outcome.winner, outcome.reason)
