"""Leaders keep with their commands and rally the routed. Wagons keep behind those who need cartridges."""

from itertools import takewhile

from engine.bots.battle import marches
from engine.bots.battle.bearings import middle_of
from engine.bots.battle.staff import Orders, Staff
from engine.napoleonic.battlefield.units import Unit, commands
from engine.napoleonic.forces.command import command_range

# Distances in hexes.
_SAFE_RANGE = 4
_RALLY_RANGE = 6


def place_leaders(staff: Staff) -> Orders:
    """Called before the melees, in which a leader counts."""
    troops = staff.own("infantry", "cavalry")
    for leader in staff.ready(staff.own("leader")):
        if leader.fixed or leader.moved:
            continue
        if command := [unit for unit in troops if commands(leader, unit)]:
            yield from _place_leader(staff, leader, command)
        else:
            yield from marches.retire(staff, leader, 2 * _SAFE_RANGE)


def _place_leader(staff: Staff, leader: Unit, command: list[Unit]) -> Orders:
    """A brigadier rides with his battalions. His seniors keep within range, unless there are men to rally."""
    standing = [unit for unit in command if unit.formed]
    centre = middle_of(staff.grid, standing or command)
    posts = _fugitives_near(staff, leader, command)
    if leader.brigade:
        posts = [*_engaged(staff, standing, centre), *posts, centre]
    better_posts = takewhile(lambda hex_: hex_ != leader.at, posts)
    if route := marches.route_to_first(staff, leader, better_posts):
        yield from staff.move(leader, route)
    elif leader.at not in posts:
        yield from _keep_near(staff, leader, centre, command_range(leader, staff.figures) // 3)


def place_wagons(staff: Staff) -> Orders:
    infantry = [unit for unit in staff.own("infantry") if unit.formed]
    for wagon in staff.ready(staff.own("wagon")):
        if wagon.fixed or wagon.moved or not infantry:
            continue
        short = [unit for unit in infantry if unit.ammunition != "full"]
        _, nearest = min((staff.grid.distance(wagon.at, unit.at), unit.at) for unit in short or infantry)
        yield from _keep_near(staff, wagon, nearest, staff.figures.supply_range - 1)


def _engaged(staff: Staff, units: list[Unit], centre: int) -> list[int]:
    hexes = [unit.at for unit in units if staff.enemy.line[unit.at].distance == 1]
    return sorted(hexes, key=lambda hex_: staff.grid.distance(hex_, centre))


def _fugitives_near(staff: Staff, leader: Unit, command: list[Unit]) -> list[int]:
    """The hexes of routed units that no other leader has reached, the largest first."""
    return [
        unit.at
        for unit in sorted(command, key=lambda unit: -unit.strength)
        if unit.status == "routed"
        and staff.grid.distance(leader.at, unit.at) <= _RALLY_RANGE
        and not any(each.kind == "leader" and each.id != leader.id for each in staff.known.own.at(unit.at))
    ]


def _keep_near(staff: Staff, unit: Unit, place: int, slack: int) -> Orders:
    """Within `slack` hexes of the place, but out of the enemy's reach."""

    def drawback(hex_: int) -> float:
        danger = max(0, _SAFE_RANGE - staff.enemy.troops[hex_].distance)
        return max(0, staff.grid.distance(hex_, place) - slack) + 2 * danger

    yield from staff.move(unit, marches.best_route(staff, unit, drawback))
