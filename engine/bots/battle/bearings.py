"""Where things lie: points on the plane, facings, and the way to a place."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.hexes.grid import CORNER_THIRDS, OFF_MAP, Grid, dot
from engine.napoleonic.battlefield.ground import Ground
from engine.napoleonic.battlefield.units import Unit
from engine.napoleonic.marching.ways import Ways

FAR = 10_000
"""The distance to something that is not there, or cannot be reached."""

_COLUMN_PITCH = math.sqrt(3) / 2
_OPEN_GOING = 2


def point(grid: Grid, hex_: int) -> complex:
    """The centre of a hex, on a plane where neighbours are 1 apart."""
    q = grid.q[hex_]
    return complex(q * _COLUMN_PITCH, grid.r[hex_] + q / 2)


def middle_of(grid: Grid, units: Sequence[Unit]) -> int:
    """The hex of the unit that is nearest to the middle of them all."""
    mean = sum(point(grid, unit.at) for unit in units) / len(units)
    return min((unit.at for unit in units), key=lambda hex_: abs(point(grid, hex_) - mean))


def facing_towards(grid: Grid, unit: Unit, target: int) -> int:
    """The corner that points most nearly at the target; of two, the one that needs less turning."""
    dq, dr = grid.offset(unit.at, target)
    by_turning = [(unit.facing + turn) % 6 for turn in (0, 1, -1, 3, 2, -2)]
    return max(by_turning, key=lambda corner: dot(dq, dr, *CORNER_THIRDS[corner]))


class Sighted(NamedTuple):
    distance: int
    at: int


class Nearest(dict[int, Sighted]):
    """For any hex, the nearest of some units. Worked out when first asked."""

    def __init__(self, grid: Grid, units: Iterable[Unit]) -> None:
        super().__init__()
        self._grid = grid
        self._hexes = sorted({unit.at for unit in units})
        self._points = np.array([point(grid, hex_) for hex_ in self._hexes])

    def __missing__(self, hex_: int) -> Sighted:
        if not self._hexes:
            return Sighted(FAR, OFF_MAP)
        at = self._hexes[np.abs(self._points - point(self._grid, hex_)).argmin()]
        found = self[hex_] = Sighted(self._grid.distance(hex_, at), at)
        return found


class Approach(dict[int, float]):
    """How far each hex is from a goal for a marching column, in hexes of open ground."""

    def __init__(self, ground: Ground, goal: int) -> None:
        super().__init__()
        self._grid, self._goal = ground.grid, point(ground.grid, goal)
        self._ways = Ways(ground, "column", goal, least_step=_OPEN_GOING)

    def __missing__(self, hex_: int) -> float:
        if (cost := self._ways.cost_from(hex_)) is None:
            return FAR
        # Of the many equal ways across a hex grid, the straight line is preferred.
        far = self[hex_] = (cost / _OPEN_GOING + abs(point(self._grid, hex_) - self._goal)) / 2
        return far


@lru_cache(maxsize=32)
def approach_to(ground: Ground, goal: int) -> Approach:
    return Approach(ground, goal)
