"""A map or a position, ready to print."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.events import Json
from tournament.printing.area import Area

MOST_HEXES = 40_000
SCREEN_PIXELS = 1600


@dataclass(frozen=True)
class Sheet:
    """It shows the view that it is given, and can know no more."""

    board: Json
    view: Json | None
    area: Area
    caption: str = ""
    clashes: Sequence[str] = ()
    """Hexes to mark as the scene of a melee."""

    def printed(self, format_: str, pixels_across: int | None = None) -> bytes:
        """`format_` is png, svg or pdf."""
        # matplotlib takes a second to import, which no other page should wait for.
        from tournament.printing.drawing.layout import draw_sheet

        return draw_sheet(self, format_, pixels_across)
