"""What is wrong with a draft. The engine stops at a set-up's first fault, so it is shown each part alone."""

from collections import defaultdict
from collections.abc import Iterator

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from engine.errors import SetupError
from engine.events import Json
from engine.formats.conversion import check_battle
from engine.hexes.grid import OFF_MAP
from engine.napoleonic.battlefield.scenario import Scenario, scenario_for
from engine.napoleonic.battlefield.scenario_format import ScenarioSpec, UnitSpec
from engine.napoleonic.battlefield.units import FIGHTING_KINDS

_MOST_FAULTS = 50


class Fault(Struct, frozen=True):
    text: str
    at: str | None = None
    stops_play: bool = True


def ground_of(draft: Json) -> Json:
    """The draft as a set-up with nothing on its map."""
    bare = {
        key: value
        for key, value in draft.items()
        if key not in ("reinforcements", "objectives", "thresholds")
    }
    return bare | {"units": []}


def require_shape(draft: Json) -> None:
    """Raises SetupError unless the editor could open it again: its keys, and its map, must be sound."""
    check_battle(ground_of(draft))
    try:
        _spec_of(draft)
    except msgspec.ValidationError:
        scenario_for(draft)  # It says the same in plain words.


def faults_of(draft: Json) -> list[Fault]:
    """Those that stop play come first. The draft must have its shape."""
    spec = _spec_of(draft)
    bare, broken = scenario_for(ground_of(draft)), []
    try:
        scenario_for(draft)
    except SetupError as first:
        broken = list(_faults_of_parts(spec, bare))
        if all(fault.text != first.advice for fault in broken):
            broken.insert(0, Fault(first.advice))
    return [*broken, *_missing_armies(spec), *_doubts(spec, bare)][:_MOST_FAULTS]


def _spec_of(draft: Json) -> ScenarioSpec:
    return msgspec.convert({key: draft[key] for key in draft if key != "rules"}, ScenarioSpec)


def _faults_of_parts(spec: ScenarioSpec, bare: Scenario) -> Iterator[Fault]:
    stacks: dict[str | None, list[UnitSpec]] = defaultdict(list)
    for unit in spec.units:
        stacks[unit.at].append(replace(unit, parent=""))
    parts = [(at, replace(bare.spec, units=stack)) for at, stack in stacks.items()]
    parts.append((None, replace(bare.spec, thresholds=spec.thresholds)))
    for at, part in parts:
        try:
            Scenario(part, bare.ground)
        except SetupError as fault:
            yield Fault(fault.advice, at if at and bare.ground.grid.find(at) != OFF_MAP else None)


def _missing_armies(spec: ScenarioSpec) -> Iterator[Fault]:
    coming = [unit for group in spec.reinforcements if group.turn <= spec.turns for unit in group.units]
    for side in spec.sides:
        if not any(unit.side == side and unit.kind in FIGHTING_KINDS for unit in spec.units + coming):
            yield Fault(f"The {side.capitalize()} side has no infantry, cavalry or guns yet.")


def _doubts(spec: ScenarioSpec, bare: Scenario) -> Iterator[Fault]:
    ground = bare.ground
    for group in spec.reinforcements:
        if group.turn > spec.turns:
            text = f"The reinforcements at {group.at} are due in turn {group.turn}, after the last turn."
            yield Fault(text, stops_play=False)
    for objective in spec.objectives:
        if (at := ground.grid.find(objective.at)) != OFF_MAP and not ground.can_stand("column", at):
            text = f"No unit can reach the objective at {objective.at}, which is {ground.terrain_name(at)}."
            yield Fault(text, objective.at, stops_play=False)
    if not spec.objectives:
        yield Fault("There is no objective, so only losses will score.", stops_play=False)
