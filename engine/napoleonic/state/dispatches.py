"""Events, written for each viewer as they happen and holding only what that viewer may know."""

from collections.abc import Sequence
from typing import Any

from engine.events import Event, Json
from engine.napoleonic.battlefield.units import Unit, listed, titles
from engine.napoleonic.state.fog import Lookout

_ENEMY_WORDS = {
    "infantry": "enemy infantry",
    "skirmisher": "an enemy skirmish line",
    "cavalry": "enemy cavalry",
    "artillery": "enemy artillery",
    "leader": "an enemy leader",
    "wagon": "an enemy wagon",
}


class Dispatches:
    """The events of the order in hand."""

    __slots__ = ("_lookouts", "_rolls", "for_referee", "for_sides", "for_spectator")

    def __init__(self, lookouts: list[Lookout | None]) -> None:
        self._lookouts = lookouts
        self.for_sides: tuple[list[Event], list[Event]] = [], []
        self.for_referee: list[Event] = []
        self.for_spectator: list[Event] = []
        self._rolls: list[tuple[int | None, Json]] = []

    def show_roll(self, purpose: str, sides: int, value: int, side: int | None) -> None:
        """The roll goes with the next event, to that side or to both."""
        self._rolls.append((side, {"purpose": purpose, "sides": sides, "value": value}))

    def tell(
        self,
        kind: str,
        text: str,
        subjects: Sequence[Unit],
        objects: Sequence[Unit] = (),
        *,
        quiet: bool = False,
        losses: dict[str, int] | None = None,
        ours: Json | None = None,
        origin: str = "",
        **fields: Any,
    ) -> None:
        """Tell what the `subjects` did, to enemy `objects` if any. In `text`, `{0}` and `{1}` name them.

        Under fog the enemy is told only of subjects that it has in view, and never of a `quiet` event
        or of the fields in `ours`. `losses` go by unit id.
        """
        side = subjects[0].side
        if origin:
            fields["from"] = origin
        rolls, self._rolls = self._rolls, []
        whole = fields | ours if ours else fields
        truth = _event(kind, text, subjects, objects, None, None, losses, whole)
        if rolls:
            truth["rolls"] = [roll for _, roll in rolls]
        self.for_referee.append(truth)
        if not any(self._lookouts):
            self.for_spectator.append(truth)
        for viewer, lookout in enumerate(self._lookouts):
            if lookout is None or (
                viewer == side and not objects and (not rolls or all(to != 1 - side for to, _ in rolls))
            ):
                self.for_sides[viewer].append(truth)
                continue
            if viewer == side:
                event = _event(kind, text, subjects, objects, None, lookout, losses, whole)
            elif not quiet and (objects or any(unit.id in lookout.keys for unit in subjects)):
                event = _event(kind, text, subjects, objects, lookout, None, losses, fields)
            else:
                continue
            if rolls and (shown := [roll for to, roll in rolls if to != 1 - viewer]):
                event["rolls"] = shown
            self.for_sides[viewer].append(event)

    def correct_for_referee(self, **fields: Any) -> None:
        """Give the referee truer fields for the last event than either side may have."""
        self.for_referee[-1] = self.for_referee[-1] | fields

    def tell_spare_rolls(self) -> None:
        """Rolls that came to nothing join the last event of those who may see them."""
        if not self._rolls:
            return
        rolls, self._rolls = self._rolls, []
        audiences = [(self.for_referee, None), (self.for_sides[0], 1), (self.for_sides[1], 0)]
        if not any(self._lookouts):
            audiences = [(events, None) for events in (self.for_referee, *self.for_sides, self.for_spectator)]
        for events, enemy in audiences:
            if shown := [roll for side, roll in rolls if enemy is None or side != enemy]:
                last: Event = (
                    events.pop()
                    if events
                    else {"kind": "dice", "text": "Dice were rolled, and changed nothing."}
                )
                events.append(last | {"rolls": last.get("rolls", []) + shown})

    def tell_side(self, side: int, kind: str, text: str, /, referee_too: bool = True, **fields: Any) -> None:
        """Something for one side alone, with fog or without."""
        event = {"kind": kind, "text": text, **fields}
        self.for_sides[side].append(event)
        if referee_too:
            self.for_referee.append(event)

    def tell_all(self, kind: str, text: str) -> None:
        event = {"kind": kind, "text": text}
        for events in (*self.for_sides, self.for_referee, self.for_spectator):
            events.append(event)


def _event(
    kind: str,
    text: str,
    subjects: Sequence[Unit],
    objects: Sequence[Unit],
    subjects_seen_by: Lookout | None,
    objects_seen_by: Lookout | None,
    losses: dict[str, int] | None,
    fields: Json,
) -> Event:
    subject_names, keys = _named(subjects, subjects_seen_by)
    object_names = ""
    if objects:
        object_names, object_keys = _named(objects, objects_seen_by)
        keys |= object_keys
    text = text.format(subject_names, object_names)
    event = {"kind": kind, "text": text[0].upper() + text[1:], "units": [*keys.values()], **fields}
    if losses:
        event["losses"] = dict(sorted((keys[each], lost) for each, lost in losses.items() if each in keys))
    return event


def _named(units: Sequence[Unit], lookout: Lookout | None) -> tuple[str, dict[str, str]]:
    """The units in words, and each one's key by its id, as they show to that lookout."""
    if len(units) == 1:
        (unit,) = units
        if lookout is None:
            return unit.title, {unit.id: unit.id}
        if key := lookout.keys.get(unit.id):
            return _ENEMY_WORDS[unit.kind], {unit.id: key}
    if lookout is None:
        return titles(units), {unit.id: unit.id for unit in units}
    seen = sorted((lookout.keys[unit.id], unit.id, unit.kind) for unit in units if unit.id in lookout.keys)
    words = sorted({_ENEMY_WORDS[kind] for _, _, kind in seen}) or ["an unseen enemy"]
    return listed(words), {unit_id: key for key, unit_id, _ in seen}
