"""Between the engine's games and the database: loading one, and appending what it has written."""

import threading
from collections import OrderedDict
from functools import lru_cache

import msgspec
from django.utils import timezone

import engine
from engine import AnyGame
from engine.events import REFEREE, Event, Json, events_for
from engine.record import Entry, seal
from tournament.games.models import Chapter, Game, Opening, Position, Snapshot
from tournament.games.storage.packing import Blob, Line, bind, compress, expand, pack, pack_lines, unpack

ORDER_KINDS = ("order", "undo")
ENTRIES_BETWEEN_KEPT_VIEWS = 1000


class _Header(msgspec.Struct):
    """As much of a record's header as reopens its game."""

    setup: msgspec.Raw
    words: list[str]


class _OpenGames:
    """The last position of each game lately used, with its head. A head names one position for ever."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._games: OrderedDict[int, tuple[str, AnyGame]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, game: Game) -> AnyGame | None:
        with self._lock:
            head, play = self._games.get(game.pk, ("", None))
        return play.copy() if play and head == game.head else None

    def put(self, game_id: int, head: str, play: AnyGame) -> None:
        kept = play.copy()
        with self._lock:
            self._games[game_id] = head, kept
            self._games.move_to_end(game_id)
            if len(self._games) > self._most:
                self._games.popitem(last=False)

    def clear(self) -> None:
        with self._lock:
            self._games.clear()


open_games = _OpenGames(most=128)


def load_engine(game: Game) -> AnyGame:
    """The position now, hidden units and all, as the caller's own copy."""
    if play := open_games.get(game):
        return play
    # The head is read with the position: without the lock, `game` may be an order behind.
    stored = Position.objects.values_list("game__head", "game__opening__header", "saved", "secrets")
    head, header, saved, secrets = stored.get(game_id=game.pk)
    play = _restore(header, saved, secrets[-1])
    open_games.put(game.pk, head, play)
    return play


def restore(game: Game, saved: Blob, secret: str) -> AnyGame:
    return _restore(Opening.objects.values_list("header", flat=True).get(game=game), saved, secret)


def _restore(packed_header: Blob, saved: Blob, secret: str) -> AnyGame:
    header = msgspec.json.decode(expand(packed_header), type=_Header)
    return engine.restore_game(_shared_setup(bytes(header.setup)), expand(saved), secret, header.words)


@lru_cache(maxsize=32)
def _shared_setup(encoded: bytes) -> Json:
    """One copy for all the games of a round, since a set-up takes more memory than a position."""
    return msgspec.json.decode(encoded, type=Json)


def header_of(game: Game) -> Json:
    """It holds the whole set-up, so it is hidden."""
    header: Json = unpack(Opening.objects.values_list("header", flat=True).get(game=game))
    return header


def board_of(game: Game) -> Json:
    board: Json = unpack(Opening.objects.values_list("board", flat=True).get(game=game))
    return board


def secrets_of(game: Game) -> list[str]:
    return list(Position.objects.values_list("secrets", flat=True).get(game=game))


def store_opening(game: Game, play: AnyGame, header: Json) -> None:
    saved = compress(play.save())
    Opening.objects.create(
        game=game, header=pack(header, quickly=True), board=pack(play.board(), quickly=True)
    )
    Position.objects.create(game=game, saved=saved, secrets=play.secrets)
    Snapshot.objects.create(
        game=game, entry_count=0, revisions=game.revisions, rollbacks=0, saved=saved, views=_views(game, play)
    )


def append_entries(game: Game, play: AnyGame) -> list[Entry]:
    """Seal and store what `play` has written, and bring `game` up to it. The caller saves `game`."""
    entries, play.entries = play.entries, []
    if entries[0].number != game.entry_count + 1:
        raise ValueError(f"Entry {entries[0].number} does not follow entry {game.entry_count}.")
    saved = play.save()
    lines = pack_lines(_seal_into(game, entries))
    Chapter.objects.create(game=game, last_number=game.entry_count, revisions=game.revisions, lines=lines)
    position = Position.objects.filter(pk=game.pk)
    position.update(saved=compress(saved, quickly=True))
    if any(entry.kind == "rollback" for entry in entries):
        position.update(secrets=[*secrets_of(game), play.dice.secret])
    if play.player_turn != game.player_turn or any(entry.kind not in ORDER_KINDS for entry in entries):
        _close_chapter(game, play, saved)
    open_games.put(game.pk, game.head, play)
    return entries


def _seal_into(game: Game, entries: list[Entry]) -> list[Line]:
    lines, now = [], timezone.now()
    for entry, sealed in zip(entries, seal(game.head, entries), strict=True):
        game.revisions = [
            revision
            + (viewer in (REFEREE, entry.actor) or any(map(_tells, events_for(entry.events, viewer))))
            for viewer, revision in zip(game.viewers, game.revisions, strict=True)
        ]
        lines.append(Line(sealed, now, game.turn, game.revisions))
        for event in events_for(entry.events, REFEREE):
            if event["kind"] == "changes":
                game.turn = event["view"].get("turn", game.turn)
        game.head, game.entry_count = sealed["hash"], entry.number
    return lines


def _tells(event: Event) -> bool:
    return event["kind"] != "changes" or bool(event["units"] or event["view"])


def _close_chapter(game: Game, play: AnyGame, saved: bytes) -> None:
    """Take a snapshot, and bind the entries since the last one together."""
    since = game.snapshots.values_list("entry_count", flat=True).last() or 0
    loose = game.chapters.filter(last_number__gt=since)
    if len(blobs := list(loose.values_list("lines", flat=True))) > 1:
        loose.filter(last_number__lt=game.entry_count).delete()
        loose.update(lines=bind(blobs))
    keep_views = game.entry_count // ENTRIES_BETWEEN_KEPT_VIEWS > since // ENTRIES_BETWEEN_KEPT_VIEWS
    Snapshot.objects.create(
        game=game,
        entry_count=game.entry_count,
        revisions=game.revisions,
        rollbacks=len(secrets_of(game)) - 1,
        saved=compress(saved),
        views=_views(game, play) if keep_views else None,
    )


def _views(game: Game, play: AnyGame) -> bytes:
    return pack({viewer: play.view(viewer) for viewer in game.viewers})
