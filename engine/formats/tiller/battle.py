"""Puts a scenario, its map and its order of battle together as a set-up of ours."""

from datetime import datetime, timedelta

from engine.catalogue import BATTLE
from engine.events import Json
from engine.formats.files import Companions, File
from engine.formats.report import Report
from engine.formats.sketch import MOST_NAME_LETTERS, Sketch
from engine.formats.tiller.deployment import Deployment
from engine.formats.tiller.lines import Lines
from engine.formats.tiller.map_file import read_map
from engine.formats.tiller.muster import ALLIED, FRENCH, Muster, named
from engine.formats.tiller.order_of_battle import FORMATIONS, Member, read_order_of_battle
from engine.formats.tiller.scenario_file import Bridge, ScenarioFile, read_scenario_file
from engine.hexes.grid import OFF_MAP, Grid, opposite
from engine.napoleonic.battlefield.figures import Figures

_TURN = timedelta(minutes=Figures().minutes_per_turn)
_MOST_TURNS = 1000
_FRENCH_NATION = 1
_FARTHEST_NAME = 3


def convert_tiller_scenario(file: File, companions: Companions, report: Report) -> Json:
    lines = Lines(file)
    scenario = read_scenario_file(lines, report)
    map_file, oob_file = lines.companions(companions, scenario.companions)
    sketch, members = read_map(map_file, companions, report), read_order_of_battle(oob_file)
    _require_members(scenario, members, lines, oob_file)
    for bridge in scenario.bridges:
        _build_bridge(bridge, sketch, report)

    turns, muster = _turns(scenario, report), Muster(members, report)
    wanted = [
        (unit, each.place) for each in scenario.counters if each.place for unit in muster.units_of(each)
    ]
    units = Deployment(sketch, report).place(wanted)
    reinforcements = _reinforcements(scenario, turns, muster, sketch, report)
    _release(scenario, units + [unit for group in reinforcements for unit in group["units"]], report)
    objectives = _objectives(scenario, turns, sketch, report)
    setup = {
        "game": BATTLE,
        "name": (scenario.title or file.stem)[:MOST_NAME_LETTERS],
        "date": scenario.start.date().isoformat(),
        "start": f"{scenario.start:%H:%M}",
        "turns": turns,
        "sides": [ALLIED, FRENCH] if scenario.allies_first else [FRENCH, ALLIED],
        "summary": scenario.description,
        "sources": [f"{file.name}, by {scenario.author}" if scenario.author else file.name],
        "thresholds": _thresholds(scenario, objectives, report),
        "figures": {"points_per_hundred": _loss_points(scenario, report)},
        "objectives": objectives,
        "map": sketch.as_table(),
        "reinforcements": reinforcements,
    }
    return {key: value for key, value in setup.items() if value} | {"units": units}


def _require_members(scenario: ScenarioFile, members: dict[str, Member], lines: Lines, oob: File) -> None:
    for counter in scenario.counters + [each for group in scenario.arrivals for each in group.counters]:
        if counter.id not in members or members[counter.id].letter in FORMATIONS:
            cause = (
                f"{oob.name} has no unit {counter.id}. It may be another edition of that file, or cut short."
            )
            raise lines.fault(cause, counter.line)


def _turns(scenario: ScenarioFile, report: Report) -> int:
    if scenario.turn > 1:
        report.approximated(f"The file's turn {scenario.turn} is our turn 1.")
    turns = max(1, scenario.last_turn - scenario.turn + 1)
    if turns > _MOST_TURNS:
        report.approximated(f"The battle ends after {_MOST_TURNS:,} turns, not {turns:,}.")
    return min(turns, _MOST_TURNS)


def _turn_at(scenario: ScenarioFile, time: datetime) -> int:
    """The first turn that starts at or after that time."""
    return min(max(1, 1 - (scenario.start - time) // _TURN), _MOST_TURNS)


def _build_bridge(bridge: Bridge, sketch: Sketch, report: Report) -> None:
    at, case = sketch.grid.hex_at(*bridge.place), "{},{}".format(*bridge.place)
    directions = [direction for direction in range(6) if bridge.directions >> direction & 1]
    if at == OFF_MAP or not directions or bridge.strength <= 0:
        report.left_out("Bridges that are broken, off the map or without a direction.", case)
        return
    report.approximated("Each bridge is a stretch of road, and cannot be broken.", case)
    for direction in directions:
        for end in (direction, opposite(direction)):
            sketch.link("road", at, sketch.grid.neighbours[at][end])


def _reinforcements(
    scenario: ScenarioFile, turns: int, muster: Muster, sketch: Sketch, report: Report
) -> list[Json]:
    groups = []
    for arrival in scenario.arrivals:
        units = [unit for counter in arrival.counters for unit in muster.units_of(counter)]
        turn, chance = _turn_at(scenario, arrival.time), min(max(arrival.chance, 1), 100)
        case = f"line {arrival.line}"
        if turn > turns:
            note = "Reinforcements due after the last turn never arrive, unless the battle is made longer."
            report.approximated(note, f"{case}: turn {turn}")
        if chance != arrival.chance:
            report.approximated("A chance of arriving lies between 1 and 100.", f"{case}: {arrival.chance}")
        if sketch.grid.hex_at(*arrival.place) == OFF_MAP:
            report.approximated("Reinforcements that arrive off the map do so at its nearest hex.", case)
        group = {"turn": turn, "at": sketch.grid.name(sketch.nearest(*arrival.place)), "chance": chance}
        for side in (FRENCH, ALLIED):
            if own := [unit for unit in units if unit["side"] == side]:
                groups.append(group | {"units": own})
    return groups


def _release(scenario: ScenarioFile, units: list[Json], report: Report) -> None:
    fixed: dict[str, list[Json]] = {}
    for unit in units:
        steps = unit["id"].replace("_", "-").partition("-")[0].split(".")
        for depth in range(len(steps) if unit.get("fixed") else 0):
            fixed.setdefault(".".join(steps[: depth + 1]), []).append(unit)
    for release in sorted(scenario.releases, key=lambda each: each.time):
        case = f"line {release.line}: {release.id}"
        if release.id not in fixed:
            report.left_out("Releases that name no fixed unit.", case)
        elif release.chance < 100:
            report.approximated("A release is certain, and comes at its first chance.", case)
        turn = _turn_at(scenario, release.time)
        for unit in fixed.get(release.id, []):
            unit.setdefault("release", turn)
    for unit in units:
        if unit.get("fixed") and "release" not in unit:
            report.approximated(
                "Fixed units with no release wait for an attack on their brigade.", named(unit)
            )


def _objectives(scenario: ScenarioFile, turns: int, sketch: Sketch, report: Report) -> list[Json]:
    by_hex: dict[int, Json] = {}
    places = {sketch.grid.find(each["at"]): each["text"] for each in sketch.labels if each["kind"] == "place"}
    for each in scenario.objectives:
        at, case = sketch.grid.hex_at(*each.place), "{},{}".format(*each.place)
        if each.points < 0 or at == OFF_MAP:
            report.left_out("Exit hexes." if each.points < 0 else "Objectives off the map.", case)
            continue
        if each.each_turn:
            note = "An objective that scores each turn is worth all its turns' points, to its last holder."
            report.approximated(note, case)
        if at in by_hex:
            report.approximated("Objectives that share a hex are one, with their points added.", case)
        report.approximated(f"Objectives of nation {_FRENCH_NATION} start French, and all others allied.")
        owner = FRENCH if each.nation == _FRENCH_NATION else ALLIED
        objective = by_hex.setdefault(
            at, {"at": case, "points": 0, "owner": owner} | _name_near(at, places, sketch.grid)
        )
        objective["points"] += each.points * (turns if each.each_turn else 1)
    return list(by_hex.values())


def _name_near(at: int, places: dict[int, str], grid: Grid) -> Json:
    near = [hex_ for hex_ in grid.within(at, _FARTHEST_NAME) if hex_ in places]
    return {"name": places[min(near, key=lambda hex_: grid.distance(at, hex_))]} if near else {}


def _thresholds(scenario: ScenarioFile, objectives: list[Json], report: Report) -> list[int] | None:
    thresholds = scenario.thresholds
    if thresholds != sorted(thresholds) or thresholds[1] == thresholds[2]:
        report.left_out(f"The thresholds {thresholds}, which do not rise. Our usual ones apply.")
        return None
    if not scenario.allies_first:
        return thresholds
    # The two sides' scores always add up to the objectives' total.
    total = sum(each["points"] for each in objectives)
    turned = [total - each for each in reversed(thresholds)]
    report.approximated(
        f"The file's thresholds, {thresholds}, are taken as the French side's. The allies move first and so "
        f"keep our score, for which the same results come at {turned}."
    )
    return turned


def _loss_points(scenario: ScenarioFile, report: Report) -> dict[str, int]:
    infantry, cavalry, gun, supply = (
        max(0, sum(pair) / 2) for pair in zip(*scenario.loss_points, strict=True)
    )
    points = {"infantry": infantry, "cavalry": cavalry, "artillery": gun * 100, "wagon": supply}
    report.approximated(
        "Points for losses are the mean of the two sides' figures, taken as being for each gun, and for each "
        "hundred men or supply points."
    )
    return {arm: int(worth + 0.5) for arm, worth in points.items()}
