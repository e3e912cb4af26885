"""Playing a record's entries again: to audit a game, or to go back to a moment of it."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence

from engine.events import Json, Reports
from engine.game import AnyGame


def enact(game: AnyGame, entry: Json) -> None:
    """Do again what the entry records, unless it is a rollback or a result that play brings about itself."""
    detail, actor = entry.get("detail") or {}, entry["actor"]
    match entry["kind"]:
        case "order" | "undo":
            game.play(entry["text"], actor)
        case "amendment":
            game.amend(detail["rules"], actor)
        case "ruling":
            game.apply_ruling(detail["correction"], entry["text"], actor)
        case "forced-end":
            game.force_end_of_turn(entry["text"], actor)
        case "result" if detail["by"] == "award":
            game.award(detail["outcome"]["winner"], detail["outcome"]["reason"], actor)
        case "result" if detail["by"] == "standing":
            game.decide_as_it_stands(detail["outcome"]["reason"], actor)


def as_written_today(game: AnyGame, entry: Json) -> Json:
    """A stored entry, to compare with its replay: where it lists the terms, any newer term is added."""
    events = copy.deepcopy(entry["events"]) if _changes_of_terms(entry["events"]) else entry["events"]
    for view in _changes_of_terms(events):
        view["rules"] |= {term.key: term.value_in(view["rules"]) for term in game.terms}
    return {key: value for key, value in entry.items() if key != "hash"} | {"events": events}


def _changes_of_terms(reports: Reports) -> list[Json]:
    views = (event.get("view") for events in reports.values() for event in events)
    return [view for view in views if isinstance(view, dict) and isinstance(view.get("rules"), dict)]


def replay(
    game: AnyGame,
    entries: Sequence[Json],
    later_secrets: Iterable[str] = (),
    earlier_position: Callable[[int], bytes] | None = None,
) -> Iterator[Json]:
    """Enact the entries that follow the game's last, and yield each once it is done.

    Each rollback takes the next of `later_secrets`. One that goes back beyond where the game stood
    at first asks `earlier_position` for the position after that entry.
    """
    secrets = iter(later_secrets)
    wanted = {entry["parent"] for entry in entries if entry["kind"] == "rollback"}
    positions = {game.entry_count: game.save()} if game.entry_count in wanted else {}
    for entry in entries:
        if entry["kind"] == "rollback":
            parent = entry["parent"]
            saved = (
                earlier_position(parent)
                if earlier_position and parent not in positions
                else positions[parent]
            )
            game.roll_back(saved, next(secrets), entry["text"], entry["actor"])
        else:
            enact(game, entry)
        if game.entry_count in wanted:
            positions[game.entry_count] = game.save()
        yield entry
