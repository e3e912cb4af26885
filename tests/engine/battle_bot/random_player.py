"""A player with no plan, to measure the computer against and to shake faults out of the rules."""

from collections import defaultdict
from random import Random

from engine.game import AnyGame
from engine.napoleonic.battle import Battle
from engine.napoleonic.house_rules.skirmishers import adrift_skirmishers

_VERB_WEIGHTS = {"move": 4, "fire": 8, "melee": 8}
"""Any other verb weighs 1."""


class RandomPlayer:
    """Gives each unit one order a turn: it draws a verb, and then one of the legal orders with that verb.

    Drawing from all legal orders alike would do little but move, since moves far outnumber the rest.
    """

    def __init__(self, seed: str) -> None:
        self._random = Random(seed)
        self._player_turn = 0
        self._waiting: list[str] = []

    def next_orders(self, known: AnyGame) -> list[str]:
        if not isinstance(known, Battle) or known.to_move is None:
            raise TypeError("This player needs a battle that is still being fought.")
        knowledge = known.knowledge(known.to_move)
        if self._player_turn != known.player_turn:
            self._player_turn = known.player_turn
            self._waiting = sorted(knowledge.own.units)
            self._random.shuffle(self._waiting)
        while self._waiting:
            if orders := known.legal_orders(self._waiting.pop()):
                return [self._draw(orders)]
        if known.rules["S.1"] == "enforce":
            for stray in adrift_skirmishers(knowledge):
                if moves := [order for order in known.legal_orders(stray.id) if order.startswith("move")]:
                    return [self._random.choice(moves)]
        return ["end"]

    def _draw(self, orders: list[str]) -> str:
        by_verb = defaultdict(list)
        for order in orders:
            by_verb[order.partition(" ")[0]].append(order)
        (verb,) = self._random.choices(list(by_verb), [_VERB_WEIGHTS.get(each, 1) for each in by_verb])
        return self._random.choice(by_verb[verb])
