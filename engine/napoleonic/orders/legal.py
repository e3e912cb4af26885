"""The orders that a side could give now, each tried against the same checks that play uses."""

from collections.abc import Callable, Iterator
from typing import Any

from engine.errors import OrderError
from engine.hexes.grid import CORNERS
from engine.napoleonic.battlefield.units import FORMATIONS, Unit
from engine.napoleonic.combat import fire, melee
from engine.napoleonic.marching.routes import Route, reach
from engine.napoleonic.orders import detachments, drill
from engine.napoleonic.state.knowledge import Intent, Knowledge, why_idle


def is_accepted(known: Knowledge, plan: Callable[..., Intent], *details: Any) -> bool:
    try:
        known.house.judge(known, plan(known, *details))
    except OrderError:
        return False
    return True


def legal_routes(known: Knowledge, unit: Unit) -> dict[int, Route]:
    """The cheapest route to each hex in which the unit may end a move."""
    routes = reach(known, unit)
    if unit.charging:
        routes |= reach(known, unit, mind_flagged=True)
    return {
        hex_: route
        for hex_, route in routes.items()
        if not known.house.refuses(known, Intent("move", (unit,), hex_, route.steps))
    }


def fire_targets(known: Knowledge, unit: Unit) -> list[int]:
    if why_idle(unit) or fire.why_cannot_fire(known, unit):
        return []
    longest = len(fire.factors_of(unit, known.figures))
    near = sorted(hex_ for hex_ in known.enemy.stacks if known.distance(unit.at, hex_) <= longest)
    return [hex_ for hex_ in near if is_accepted(known, fire.plan_fire, (unit,), hex_)]


def melee_targets(known: Knowledge, unit: Unit) -> list[int]:
    """The hexes that it may attack alone."""
    beside = [hex_ for hex_ in known.ground.grid.neighbours[unit.at] if hex_ in known.enemy.stacks]
    return [hex_ for hex_ in beside if is_accepted(known, melee.plan_melee, (unit,), hex_)]


def orders_for(known: Knowledge, unit: Unit) -> Iterator[str]:
    if why_idle(unit):
        return
    name, beside = known.ground.grid.name, known.ground.grid.neighbours[unit.at]
    for hex_, route in sorted(legal_routes(known, unit).items()):
        # A neighbour named alone means the direct step, so a way round to one is spelled out.
        path = [step.end for step in route.steps] if hex_ in beside else [hex_]
        yield f"move {unit.id} {' '.join(map(name, path))}"
    if unit.kind in known.figures.corner_cost:
        for facing, corner in enumerate(CORNERS):
            if facing != unit.facing and is_accepted(known, drill.plan_face, (unit,), facing):
                yield f"face {unit.id} {corner}"
    for formation in FORMATIONS.get(unit.kind, ()):
        if formation != unit.formation and is_accepted(known, drill.plan_form, (unit,), formation):
            yield f"form {unit.id} {formation}"
    yield from (f"fire {unit.id} {name(hex_)}" for hex_ in fire_targets(known, unit))
    yield from (f"melee {unit.id} {name(hex_)}" for hex_ in melee_targets(known, unit))
    if unit.kind == "cavalry" and is_accepted(known, drill.plan_charge, (unit,)):
        yield f"charge {unit.id}"
    if unit.formed and is_accepted(known, detachments.plan_detach, unit):
        yield f"detach {unit.id}"
    if unit.parent and is_accepted(known, detachments.plan_rejoin, unit):
        yield f"rejoin {unit.id}"
