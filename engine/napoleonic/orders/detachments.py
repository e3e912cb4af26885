"""2.5: skirmishers and squadrons leave their parents, and come back."""

from itertools import count

from msgspec.structs import replace

from engine.errors import OrderError
from engine.napoleonic.battlefield.figures import Figures
from engine.napoleonic.battlefield.units import AMMUNITION, STATUSES, Unit
from engine.napoleonic.state.knowledge import Intent, Knowledge, require_ready
from engine.napoleonic.state.position import Position


def _most_detachments(unit: Unit, figures: Figures) -> int:
    if unit.kind == "cavalry":
        return 0 if unit.parent else figures.cavalry_detachments
    if unit.kind != "infantry" or unit.type == "militia":
        return 0
    return figures.light_detachments if unit.type in ("light", "guard") else figures.line_detachments


def _detached_men(unit: Unit, figures: Figures) -> int:
    return unit.strength // (figures.squadron_share if unit.kind == "cavalry" else figures.skirmisher_share)


def plan_detach(known: Knowledge, unit: Unit) -> Intent:
    require_ready((unit,))
    figures = known.figures
    most = _most_detachments(unit, figures)
    if not most:
        fault = "has nothing to detach. Only cavalry regiments, and infantry other than militia, do."
    elif unit.status != "good":
        fault = "is disordered. It can detach once it has recovered."
    elif unit.charging:
        fault = "is charging. Detach a squadron before the charge."
    elif unit.rejoined:
        fault = "has just taken a detachment back. It can detach again next turn."
    elif sum(each.parent == unit.id for each in known.own.brigade_of(unit)) >= most:
        fault = f"has all its detachments out ({most}). One must rejoin first."
    elif not _detached_men(unit, figures):
        fault = "is too weak to detach anyone."
    elif len(known.own.at(unit.at)) >= figures.counters_per_hex:
        raise OrderError("2.4", f"{known.name(unit.at)} has no room for another counter. Move one out first.")
    else:
        return Intent("detach", (unit,))
    raise OrderError("2.5", f"{unit.title} {fault}")


def detach(position: Position, intent: Intent) -> None:
    (parent,) = intent.units
    army, ledger = position.armies[parent.side], position.ledger(parent.side)
    elsewhere = {each.casefold() for each in (*ledger.coming, *(leader.id for leader in ledger.successors))}
    number = next(
        n
        for n in count(1)
        if not army.find(f"{parent.id}-{n}") and f"{parent.id}-{n}".casefold() not in elsewhere
    )
    men, mounted = _detached_men(parent, position.figures), parent.kind == "cavalry"
    detachment = replace(
        parent,
        id=f"{parent.id}-{number}",
        kind="cavalry" if mounted else "skirmisher",
        name=parent.name and f"{parent.name} ({'squadron' if mounted else 'skirmishers'} {number})",
        formation=None,
        strength=men,
        parent=parent.id,
    )
    position.change(parent, strength=parent.strength - men)
    position.put(detachment)
    text = f"{{0}} detached {'a squadron' if mounted else 'skirmishers'}."
    position.dispatches.tell("detach", text, [parent], at=position.ground.grid.name(parent.at))


def plan_rejoin(known: Knowledge, unit: Unit) -> Intent:
    require_ready((unit,))
    parent = known.own.units.get(unit.parent)
    if parent is None:
        fault = "has lost its parent." if unit.parent else "is not a detachment. Name the detachment itself."
    elif parent.at != unit.at:
        fault = f"can rejoin {parent.title} only in the same hex. Move it to {known.name(parent.at)} first."
    elif parent.status == "routed":
        fault = f"cannot rejoin {parent.title} until it has rallied."
    elif parent.charging or unit.charging:
        fault = f"cannot rejoin {parent.title} during a charge. Wait for next turn."
    else:
        return Intent("rejoin", (unit, parent))
    raise OrderError("2.5", f"{unit.title} {fault}")


def rejoin(position: Position, intent: Intent) -> None:
    unit, parent = intent.units
    position.dispatches.tell("rejoin", "{0} rejoined.", [unit], at=position.ground.grid.name(unit.at))
    position.remove(unit)
    flags = ("moved", "halted", "fired", "fought", "busy")
    position.change(
        parent,
        strength=parent.strength + unit.strength,
        spent=max(parent.spent, unit.spent),
        status=max(parent.status, unit.status, key=STATUSES.index),
        fatigue=max(parent.fatigue, unit.fatigue),
        ammunition=max(parent.ammunition, unit.ammunition, key=AMMUNITION.index),
        rejoined=True,
        **{flag: getattr(parent, flag) or getattr(unit, flag) for flag in flags},
    )
