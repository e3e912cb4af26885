"""Where things lie: points on the plane, facings, and the way to a place."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from engine.hexes.grid import CORNER_THIRDS, OFF_MAP, Grid, dot
from engine.napoleonic.battlefield.ground import Ground
from engine.napoleonic.battlefield.units import Unit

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
    """How far each hex is from a goal for a marching column, in hexes of open ground.

    The search spreads from the goal only as far as it is asked to, so a large map costs no more.
    """

    def __init__(self, ground: Ground, goal: int) -> None:
        super().__init__()
        self._ground, self._goal = ground, point(ground.grid, goal)
        self._frontier = [(0, goal)]

    def __missing__(self, wanted: int) -> float:
        grid, steps = self._ground.grid, self._ground.steps["column"]
        while self._frontier and wanted not in self:
            cost, hex_ = heappop(self._frontier)
            if hex_ in self:
                continue
            # Of the many equal ways across a hex grid, the straight line is preferred.
            self[hex_] = (cost / _OPEN_GOING + abs(point(grid, hex_) - self._goal)) / 2
            for near in grid.neighbours[hex_]:
                if near != OFF_MAP and near not in self and (step := steps[near].get(hex_)):
                    heappush(self._frontier, (cost + max(step.cost, _OPEN_GOING), near))
        return self.get(wanted, FAR)


@lru_cache(maxsize=32)
def approach_to(ground: Ground, goal: int) -> Approach:
    return Approach(ground, goal)
