"""Reads the text of an order. Nothing here looks at the position."""

import re
from difflib import get_close_matches
from typing import get_args

from msgspec import Struct

from engine.errors import NOTATION, OrderError
from engine.hexes.grid import CORNERS
from engine.napoleonic.battlefield.units import Formation

EXAMPLES = {
    "move": "move F1 6,4",
    "face": "face F1 ne",
    "form": "form F1 square",
    "fire": "fire F1 6,4",
    "melee": "melee F1+F2 6,4",
    "charge": "charge C1",
    "detach": "detach F1",
    "rejoin": "rejoin F1-1",
    "standing": "standing F1 4 ignore-skirmishers",
    "undo": "undo",
    "end": "end",
    "resign": "resign",
}

_FORMATIONS: dict[str, Formation] = {name: name for name in get_args(Formation)}
_HEX = re.compile(r"(-?[0-9]{1,6}),(-?[0-9]{1,6})")
_UNITS = re.compile(r"[\w.~-]+(\+[\w.~-]+)*")
_SPACE_AT_JOINTS = re.compile(r" ?([,+]) ?")
_MOST_QUOTED = 40


class Order(Struct, frozen=True):
    verb: str
    units: tuple[str, ...] = ()
    hexes: tuple[tuple[int, int], ...] = ()
    facing: int = 0
    formation: Formation = "line"
    fire_range: int | None = None
    ignore_skirmishers: bool = False


def parse_order(text: str) -> Order:
    if " ," in text or ", " in text or "+" in text:
        text = _SPACE_AT_JOINTS.sub(r"\1", text)
    first, *words = text.split() or [""]
    verb = first.lower()
    if verb not in EXAMPLES:
        guess = get_close_matches(verb[:_MOST_QUOTED], EXAMPLES, 1)
        hint = f"Did you mean '{guess[0]}'?" if guess else f"An order starts with: {', '.join(EXAMPLES)}."
        raise OrderError(NOTATION, f"'{first[:_MOST_QUOTED]}' is not an order. {hint}")
    if verb in ("undo", "end", "resign"):
        _expect(not words, verb, "nothing more on its line")
        return Order(verb)
    _expect(bool(words and _UNITS.fullmatch(words[0])), verb, "a unit's id, or several joined by +")
    units, rest = tuple(words[0].split("+")), [word.lower() for word in words[1:]]
    if verb in ("move", "fire", "melee"):
        hexes = [found for word in rest if (found := _HEX.fullmatch(word))]
        wanted = "one or more hexes" if verb == "move" else "one hex"
        _expect(
            len(hexes) == len(rest) and (len(rest) == 1 or (verb == "move" and bool(rest))),
            verb,
            f"{wanted}, as x,y",
        )
        return Order(verb, units, tuple([(int(found[1]), int(found[2])) for found in hexes]))
    if verb == "face":
        _expect(len(rest) == 1 and rest[0] in CORNERS, verb, f"one of the corners {', '.join(CORNERS)}")
        return Order(verb, units, facing=CORNERS.index(rest[0]))
    if verb == "form":
        _expect(len(rest) == 1 and rest[0] in _FORMATIONS, verb, f"one of {', '.join(_FORMATIONS)}")
        return Order(verb, units, formation=_FORMATIONS[rest[0]])
    if verb == "standing":
        readable = bool(rest and re.fullmatch("any|[0-9]{1,2}", rest[0])) and rest[1:] in (
            [],
            ["ignore-skirmishers"],
        )
        _expect(readable, verb, "a range in hexes or 'any', and then 'ignore-skirmishers' if you wish")
        return Order(
            verb,
            units,
            fire_range=None if rest[0] == "any" else int(rest[0]),
            ignore_skirmishers=len(rest) > 1,
        )
    _expect(not rest, verb, "nothing after the unit")
    _expect(verb == "charge" or len(units) == 1, verb, "one unit at a time")
    return Order(verb, units)


def _expect(found: bool, verb: str, wanted: str) -> None:
    if not found:
        raise OrderError(NOTATION, f"'{verb}' takes {wanted}. For example: {EXAMPLES[verb]}")
