"""3.2, 3.3 and 7.1: facing, formation, and the call to charge."""

from engine.errors import OrderError
from engine.hexes.grid import CORNERS, hexes_in
from engine.napoleonic.battlefield.figures import Figures
from engine.napoleonic.battlefield.units import FORMATIONS, Formation, Unit, movement_left, titles
from engine.napoleonic.forces import morale
from engine.napoleonic.marching.march import turning_cost
from engine.napoleonic.state.knowledge import Intent, Knowledge, require_ready, require_released
from engine.napoleonic.state.position import Position


def _require_movement(known: Knowledge, unit: Unit, cost: int, rule: str, purpose: str) -> None:
    if unit.halted:
        raise OrderError(
            "3.4",
            f"{unit.title} has entered an enemy zone of control, and has no movement left to {purpose}. "
            "It may still fire and melee.",
        )
    if cost > (left := movement_left(unit, known.figures)):
        raise OrderError(
            rule, f"{unit.title} needs {cost} movement to {purpose}, and has {left}. Do it next turn."
        )


def plan_face(known: Knowledge, units: tuple[Unit, ...], facing: int) -> Intent:
    require_ready(units)
    turning = tuple(unit for unit in units if unit.facing != facing)
    if not turning:
        raise OrderError("3.2", f"{CORNERS[facing]} is already the facing of {titles(units)}. Name another.")
    for unit in turning:
        _require_movement(known, unit, turning_cost(unit, facing, known.figures), "3.1", "turn that far")
    return Intent("face", turning)


def face(position: Position, intent: Intent, facing: int) -> None:
    for unit in intent.units:
        position.change(unit, facing=facing, spent=unit.spent + turning_cost(unit, facing, position.figures))
        position.dispatches.tell("face", f"{{0}} faced {CORNERS[facing].upper()}.", [unit])


def forming_cost(unit: Unit, figures: Figures) -> int:
    if unit.kind == "infantry":
        return figures.infantry_form_cost
    return figures.horse_guns_form_cost if unit.type == "horse" else figures.guns_form_cost


def cavalry_threatens(known: Knowledge, unit: Unit) -> bool:
    """3.3: whether infantry must pass a morale roll to change formation here."""
    threat_range = known.figures.cavalry_threat_range
    near = hexes_in(known.ground.grid.box_around(threat_range)(unit.at) & known.enemy.occupied)
    return unit.kind == "infantry" and any(
        enemy.kind == "cavalry" and enemy.formed and known.distance(unit.at, hex_) <= threat_range
        for hex_ in near
        for enemy in known.enemy.at(hex_)
    )


def plan_form(known: Knowledge, units: tuple[Unit, ...], formation: Formation) -> Intent:
    require_ready(units)
    forming = tuple(unit for unit in units if unit.formation != formation)
    if not forming:
        raise OrderError("3.3", f"{formation} is already the formation of {titles(units)}. Name another.")
    for unit in forming:
        if formation not in (possible := FORMATIONS.get(unit.kind, ())):
            remedy = (
                f"It can be {' or '.join(possible)}."
                if possible
                else "Only infantry and guns have formations."
            )
            raise OrderError("2.2", f"{unit.title} cannot take the formation '{formation}'. {remedy}")
        if unit.kind == "infantry" and unit.status != "good":
            raise OrderError(
                "3.3", f"{unit.title} is disordered. It can change formation once it has recovered."
            )
        _require_movement(known, unit, forming_cost(unit, known.figures), "3.1", "change formation")
    return Intent("form", forming)


def form(position: Position, intent: Intent, formation: Formation) -> None:
    deed = {"limbered": "limbered up", "unlimbered": "unlimbered"}.get(formation, f"formed {formation}")
    for unit in intent.units:
        paid = position.change(unit, spent=unit.spent + forming_cost(unit, position.figures))
        if cavalry_threatens(position.knowledge(unit.side), paid) and not morale.holds(position, paid):
            morale.disorder(position, paid, "With cavalry so near, {0} fell into disorder.")
        else:
            position.change(paid, formation=formation)
            position.dispatches.tell("form", f"{{0}} {deed}.", [paid])


def plan_charge(known: Knowledge, units: tuple[Unit, ...]) -> Intent:
    require_ready(units)
    for unit in units:
        if unit.kind != "cavalry":
            raise OrderError("7.1", f"{unit.title} is not cavalry, and cannot charge. It may still melee.")
        if unit.charging:
            raise OrderError("7.1", f"{unit.title} is already charging. Move it, or order its melee.")
        if unit.status != "good":
            raise OrderError("7.1", f"{unit.title} is disordered. It can charge once it has recovered.")
        if unit.fought:
            raise OrderError("7.1", f"{unit.title} has already attacked. It may charge next turn.")
        require_released(unit)
    return Intent("charge", units)


def charge(position: Position, intent: Intent) -> None:
    for unit in intent.units:
        position.change(unit, charging=True, busy=True)
        position.dispatches.tell("charge", "{0} sounded the charge.", [unit], quiet=True)
