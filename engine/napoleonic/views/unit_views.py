"""A unit as it appears in a view: whole, or as the enemy sees it."""

from itertools import compress
from operator import ne

from msgspec.structs import astuple

from engine.events import Json
from engine.hexes.grid import CORNERS
from engine.napoleonic.battlefield.units import QUALITIES, Unit, allowance, movement_left
from engine.napoleonic.state.position import Position

# Fields that play can change, and that a view shows just as they are.
_SEEN_AS_THEY_ARE = frozenset({"formation", "status", "strength", "exact"})
_SHOWN_AS_THEY_ARE = _SEEN_AS_THEY_ARE | {
    *("fatigue", "ammunition", "fixed", "fire_range", "ignore_skirmishers"),
    *("moved", "fired", "fought", "halted", "charging", "charge_melees"),
}
_BEAR_ON_MOVEMENT = frozenset({"spent", "status", "halted", "finished"})


def sighting_view(position: Position, unit: Unit) -> Json:
    return {
        "key": unit.id,
        "side": position.scenario.sides[unit.side],
        "kind": unit.kind,
        "at": position.ground.grid.name(unit.at),
        "facing": CORNERS[unit.facing],
        "formation": unit.formation,
        "status": unit.status,
        "strength": None if unit.kind == "leader" else unit.strength,
        "exact": unit.exact,
    }


def unit_view(position: Position, unit: Unit) -> Json:
    return sighting_view(position, unit) | {
        "id": unit.id,
        "name": unit.name or unit.id,
        "nation": unit.nation,
        "brigade": unit.brigade or None,
        "division": unit.division or None,
        "corps": unit.corps or None,
        "parent": unit.parent or None,
        "type": unit.type or None,
        "weapon": unit.weapon or None,
        "quality": QUALITIES[unit.quality],
        "fatigue": unit.fatigue,
        "ammunition": unit.ammunition,
        "fixed": unit.fixed,
        "release": unit.release,
        "fire_range": unit.fire_range,
        "ignore_skirmishers": unit.ignore_skirmishers,
        "allowance": allowance(unit, position.figures),
        "movement_left": movement_left(unit, position.figures),
        "moved": unit.moved,
        "fired": unit.fired,
        "fought": unit.fought,
        "halted": unit.halted,
        "charging": unit.charging,
        "charge_melees": unit.charge_melees,
    }


def changed_unit_fields(position: Position, old: Unit, new: Unit, whole: bool) -> Json:
    """What differs between the two units' views, found without making them: every order asks this."""
    changed = list(compress(Unit.__struct_fields__, map(ne, astuple(old), astuple(new))))
    plain = _SHOWN_AS_THEY_ARE if whole else _SEEN_AS_THEY_ARE
    fields = {}
    for name in changed:
        if name in plain:
            fields[name] = getattr(new, name)
        elif name == "at":
            fields[name] = position.ground.grid.name(new.at)
        elif name == "facing":
            fields[name] = CORNERS[new.facing]
        elif name == "quality":
            fields[name] = QUALITIES[new.quality]
        elif name == "name":
            fields[name] = new.name
    if whole and not _BEAR_ON_MOVEMENT.isdisjoint(changed):
        figures = position.figures
        if (left := movement_left(new, figures)) != movement_left(old, figures):
            fields["movement_left"] = left
        if new.status != old.status and (full := allowance(new, figures)) != allowance(old, figures):
            fields["allowance"] = full
    return fields
