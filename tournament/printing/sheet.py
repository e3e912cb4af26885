"""A map or a position, ready to print."""

import hashlib
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import msgspec
from django.core.cache import caches

from engine.events import Json
from tournament.printing.area import Area
from tournament.work.changes import Refused

MOST_HEXES = 40_000
_SCREEN_PIXELS = 1600

# A sheet can take seconds. One is drawn while one waits, so that the process's other threads stay free.
_places_at_press = threading.BoundedSemaphore(2)


class PressBusy(Refused):
    status = 429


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
        """`format_` is png, svg or pdf. Raises PressBusy."""
        if not _places_at_press.acquire(blocking=False):
            raise PressBusy("Other maps are being drawn just now. Try again in a few seconds.")
        try:
            # matplotlib takes a second to import, which no other page should wait for.
            from tournament.printing.drawing.layout import draw_sheet

            return draw_sheet(self, format_, pixels_across)
        finally:
            _places_at_press.release()

    def on_screen(self) -> bytes:
        """A PNG, drawn once for all who ask. It is kept under all that it shows, so it cannot lift a fog."""
        kept, key = caches["sheets"], hashlib.sha256(msgspec.json.encode(self)).hexdigest()
        picture: bytes | None = None
        with suppress(OSError):
            picture = kept.get(key)
        if picture is None:
            picture = self.printed("png", _SCREEN_PIXELS)
            with suppress(OSError):
                kept.set(key, picture)
        return picture
