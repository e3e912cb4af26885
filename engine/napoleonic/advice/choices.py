"""All that a selection of units may do now."""

from collections.abc import Iterator

from engine.events import Json
from engine.hexes.grid import CORNERS
from engine.napoleonic.advice.attacks import ways_to_attack
from engine.napoleonic.advice.moves import Move, moves_of
from engine.napoleonic.advice.questions import AboutUnits, order_for, refusal
from engine.napoleonic.battlefield.units import FORMATIONS, Unit, movement_left
from engine.napoleonic.combat.fire import factors_of
from engine.napoleonic.marching.march import turning_cost
from engine.napoleonic.orders.drill import cavalry_threatens, forming_cost
from engine.napoleonic.state.knowledge import Knowledge


def choices(known: Knowledge, asked: AboutUnits) -> Json:
    """`moves` by hex, `actions` with any refusal, `targets`, and each firing unit's longest range."""
    units = asked.own(known)
    moves = moves_of(known, units) if units else {}
    ranges = {unit.id: len(factors) for unit in units if (factors := factors_of(unit, known.figures))}
    near = {hex_ for unit in units for hex_ in known.ground.grid.within(unit.at, ranges.get(unit.id, 1))}
    targets = [
        {"at": known.name(hex_), "verbs": verbs}
        for hex_ in sorted(known.enemy.stacks.keys() & (near | moves.keys()))
        if (verbs := ways_to_attack(known, units, hex_) + ["move"] * (hex_ in moves))
    ]
    return {
        "moves": {known.name(hex_): _described(known, move) for hex_, move in moves.items()},
        "actions": [*_turns(known, units), *_formations(known, units), *_other_drill(known, units)],
        "targets": targets,
        "ranges": ranges,
    }


def _described(known: Knowledge, move: Move) -> Json:
    pairs = list(zip(move.intent.units, move.arrivals, strict=True))
    notes = [f"breaks {each.rule}" for each in known.house.objections(known, move.intent)]
    if any(before.status != after.status for before, after in pairs):
        notes.append("disorders")
    if move.arrivals[0].halted:
        notes.append("halted by the enemy")
    return {
        "order": move.order(known),
        "path": [known.name(hex_) for hex_ in move.path],
        "cost": max(after.spent - before.spent for before, after in pairs),
        "left": min(movement_left(unit, known.figures) for unit in move.arrivals),
        "note": ", ".join(dict.fromkeys(notes)),
    }


def _action(known: Knowledge, verb: str, units: list[Unit], value: str | None = None, cost: int = 0) -> Json:
    order = order_for(verb, units, *filter(None, [value]))
    return {"verb": verb, "value": value, "order": order, "cost": cost, "refusal": refusal(known, order)}


def _turns(known: Knowledge, units: tuple[Unit, ...]) -> Iterator[Json]:
    for facing, corner in enumerate(CORNERS):
        turning = [unit for unit in units if unit.kind in known.figures.corner_cost and unit.facing != facing]
        if turning:
            cost = max(turning_cost(unit, facing, known.figures) for unit in turning)
            yield _action(known, "face", turning, corner, cost)


def _formations(known: Knowledge, units: tuple[Unit, ...]) -> Iterator[Json]:
    for kind, formations in FORMATIONS.items():
        for formation in formations:
            if forming := [unit for unit in units if unit.kind == kind and unit.formation != formation]:
                cost = max(forming_cost(unit, known.figures) for unit in forming)
                risky = any(cavalry_threatens(known, unit) for unit in forming)
                note = "enemy cavalry is near, so it takes a morale roll" if risky else ""
                yield _action(known, "form", forming, formation, cost) | {"note": note}


def _other_drill(known: Knowledge, units: tuple[Unit, ...]) -> Iterator[Json]:
    if horse := [unit for unit in units if unit.kind == "cavalry" and not unit.charging]:
        yield _action(known, "charge", horse)
    # These take one unit at a time: offer the first that can, or else the first one's reason.
    for verb, able in (
        ("detach", [unit for unit in units if unit.formed and not unit.parent]),
        ("rejoin", [unit for unit in units if unit.parent]),
    ):
        if actions := [_action(known, verb, [unit]) for unit in able]:
            yield min(actions, key=lambda action: action["refusal"] is not None)
