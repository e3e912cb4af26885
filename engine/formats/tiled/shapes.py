"""What is drawn on object layers: roads, hexsides, objectives and names."""

import cmath
import math
from typing import get_args

from engine.events import Json
from engine.formats.report import Report
from engine.formats.sketch import MOST_NAME_LETTERS, ROAD_KINDS, Sketch
from engine.formats.tiled.document import Layer, Shape
from engine.formats.tiled.layout import Layout, Spot, hex_under, length_of, sides_along, steps_along
from engine.hexes.grid import OFF_MAP
from engine.napoleonic.battlefield.scenario_format import HexsideKind

_LINES = (*ROAD_KINDS, *get_args(HexsideKind))
_MOST_HEXES_OF_LINE = 20_000
_USUAL_POINTS = 50


class Tracing:
    def __init__(self, sketch: Sketch, layout: Layout, report: Report) -> None:
        self._sketch, self._layout, self._report = sketch, layout, report
        self._length = 0.0
        self.objectives: list[Json] = []

    def trace(self, shape: Shape, layer: Layer) -> None:
        """Raises ValueError, with the cause, for a shape that cannot be used."""
        kind = shape.kind or (layer.class_ or layer.name).strip().lower().removesuffix("s")
        outline = self._outline(shape, layer)
        case = f"{shape.name or shape.kind or 'an object'}, on the layer {layer.name}"
        at = hex_under(self._sketch.grid, sum(outline) / len(outline))
        if kind in _LINES and len(outline) > 1:
            self._trace_line(kind, outline, case)
        elif at == OFF_MAP:
            self._report.left_out("Objects that lie off the map.", case)
        elif kind == "objective":
            self._add_objective(shape, at, case)
        elif shape.name:
            self._sketch.label(at, shape.name, kind if kind in ("water", "ground") else "place")
            if kind not in ("place", "label", "water", "ground"):
                self._report.approximated("Named objects of no class of ours are place names.", case)
        else:
            self._report.left_out("Objects with no name, and no class of ours.", case)

    def _outline(self, shape: Shape, layer: Layer) -> list[Spot]:
        points = [complex(each.x, each.y) for each in shape.polyline or shape.polygon + shape.polygon[:1]]
        # A tile object hangs from its lower left corner, and any other from its upper left.
        middle = complex(shape.width, -shape.height if shape.gid else shape.height) / 2
        origin = complex(shape.x + layer.offsetx, shape.y + layer.offsety)
        turn = cmath.rect(1, math.radians(shape.rotation))
        return [self._layout.spot_at(origin + point * turn) for point in points or [middle]]

    def _trace_line(self, kind: str, line: list[Spot], case: str) -> None:
        self._length += length_of(line) + len(line)
        if self._length > _MOST_HEXES_OF_LINE:
            raise ValueError(f"takes the map over the limit of {_MOST_HEXES_OF_LINE:,} hexes of drawn lines")
        follow = steps_along if kind in ROAD_KINDS else sides_along
        pairs = [pair for pair in follow(self._sketch.grid, line) if OFF_MAP not in pair]
        for pair in pairs:
            self._sketch.link(kind, *pair)
        if not pairs:
            self._report.left_out("Lines that lie off the map, or within one hex.", case)

    def _add_objective(self, shape: Shape, at: int, case: str) -> None:
        points = shape.value("points").removesuffix(".0")
        if not points:
            self._report.approximated(
                f"Objectives with no property 'points' are worth {_USUAL_POINTS}.", case
            )
        elif not points.isdecimal() or len(points) > 7:
            raise ValueError(f"has an objective worth '{points[:20]}', which is no whole number of points")
        objective = {"at": self._sketch.grid.name(at), "points": int(points or _USUAL_POINTS)}
        described = {"name": shape.name[:MOST_NAME_LETTERS], "owner": shape.value("owner").lower()}
        self.objectives.append(objective | {key: value for key, value in described.items() if value})
