"""The audit of a finished game: its hash chain, every roll, and its adjudication."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import msgspec
from msgspec import Struct

from engine.catalogue import game_type, new_game, restore_game
from engine.dice import Dice, Roll, commitment_to
from engine.errors import RuleError
from engine.events import Json
from engine.game import AnyGame
from engine.record import RECORD_FORMAT, Entry, link_hash
from engine.replay import as_written_today, replay

_OUTSIDE_THE_HEADER = ("header_hash", "secrets", "entries", "head")
_INTERVENTIONS = ("amendment", "ruling", "rollback", "forced-end")
_MISSING = object()


class VerifyError(Exception):
    """The record is not the one that the game wrote. The message names the first difference."""


class Verification(Struct):
    entries: int
    rolls: int
    head: str
    interventions: list[str]
    """Each amendment, ruling, rollback, forced end and awarded result, in words."""
    not_adjudicated: list[int]
    """Entries of an older version of the rules. Their hashes and rolls were checked."""


class _Shape(Struct):
    format: int
    game: str
    setup: Json
    rules: Json
    words: tuple[str, str]
    commitment: str
    opening_rolls: list[Roll]
    header_hash: str
    secrets: list[str]
    entries: list[Entry]
    head: str


def verify_record(record: Any, finished: bool = True) -> Verification:
    """Raises VerifyError at the first difference. Pass `finished=False` to audit a game in play."""
    try:
        shape = msgspec.convert(record, _Shape)
    except msgspec.ValidationError as fault:
        raise VerifyError(f"This is not a whole game record: {fault}.") from None
    if shape.format > RECORD_FORMAT:
        raise VerifyError("This record was written by a later release. Upgrade to check it.")
    secrets = _secret_for_each_entry(shape)
    _check_header(record, shape)
    skipped: list[int] = []
    adjudicated = _adjudicate(record, shape, secrets, skipped)
    previous = shape.header_hash
    for number, (entry, stored) in enumerate(zip(shape.entries, record["entries"], strict=True), 1):
        if entry.number != number:
            raise VerifyError(
                f"Entry {entry.number} stands in place {number}: an entry was added or removed."
            )
        _check_rolls(entry.rolls, Dice(secrets[number], shape.words), _named(stored))
        next(adjudicated)
        previous = link_hash(previous, {key: stored[key] for key in stored if key != "hash"})
        if stored.get("hash") != previous:
            raise VerifyError(f"{_named(stored)} does not match its hash: it was changed.")
    if shape.head != previous:
        raise VerifyError("The record's head is not its last entry's hash: entries were added or removed.")
    if finished and not _ends_in_a_result(shape.entries):
        raise VerifyError(
            "The record ends without a result: the game is unfinished, or entries were removed."
        )
    rolls = len(shape.opening_rolls) + sum(len(entry.rolls) for entry in shape.entries)
    return Verification(len(shape.entries), rolls, shape.head, list(_interventions(shape)), skipped)


def _ends_in_a_result(entries: list[Entry]) -> bool:
    """An appeal may end the record with a rollback to an earlier result."""
    number = len(entries)
    while number and (last := entries[number - 1]).kind == "rollback" and 0 <= last.parent < number:
        number = last.parent
    return number > 0 and entries[number - 1].kind == "result"


def _named(entry: Json) -> str:
    return f"Entry {entry['number']} ({entry['text'] if entry['kind'] == 'order' else entry['kind']})"


def _secret_for_each_entry(shape: _Shape) -> list[str]:
    """By entry number, with the set-up's first. Each secret is held against its commitment."""
    rollbacks = [entry for entry in shape.entries if entry.kind == "rollback"]
    commitments = [shape.commitment, *((entry.detail or {}).get("commitment") for entry in rollbacks)]
    if len(shape.secrets) != len(commitments):
        raise VerifyError(f"The record has {len(shape.secrets)} dice secrets, and needs {len(commitments)}.")
    for number, (secret, commitment) in enumerate(zip(shape.secrets, commitments, strict=True), 1):
        if commitment_to(secret) != commitment:
            raise VerifyError(f"Dice secret {number} is not the one that the players were shown the hash of.")
    in_use, rolled_back = [shape.secrets[0]], 0
    for entry in shape.entries:
        rolled_back += entry.kind == "rollback"
        in_use.append(shape.secrets[rolled_back])
    return in_use


def _check_header(record: Json, shape: _Shape) -> None:
    if (
        link_hash("", {key: record[key] for key in record if key not in _OUTSIDE_THE_HEADER})
        != shape.header_hash
    ):
        raise VerifyError("The set-up, the rules or the seed words do not match their hash: one was changed.")
    if shape.rules != shape.setup.get("rules") or shape.game != shape.setup.get("game"):
        raise VerifyError("The record's game and rules are not those of its set-up.")
    _check_rolls(shape.opening_rolls, Dice(shape.secrets[0], shape.words), "The set-up")


def _check_rolls(rolls: list[Roll], dice: Dice, place: str) -> None:
    for number, roll in enumerate(rolls, 1):
        sides = max(1, roll["sides"])
        true_value = dice.value(roll["player_turn"], roll["purpose"], roll["unit"], roll["count"], sides)
        if roll["value"] != true_value:
            raise VerifyError(
                f"{place}: roll {number} ({roll['purpose']}) is recorded as {roll['value']}, "
                f"and the dice give {true_value}."
            )


def _adjudicate(record: Json, shape: _Shape, secrets: list[str], skipped: list[int]) -> Iterator[None]:
    """Takes one step for each entry, so that the caller reports whichever difference comes first."""
    try:
        version = game_type(shape.game).rules_version
    except RuleError as fault:
        raise VerifyError(f"The set-up cannot be played: {fault}") from None
    for _, group in groupby(record["entries"], key=lambda entry: entry["version"]):
        entries = list(group)
        if entries[0]["version"] > version:
            raise VerifyError(
                f"{_named(entries[0])} is from a later version of the rules. Upgrade to check it."
            )
        if entries[0]["version"] < version:
            skipped += [entry["number"] for entry in entries]
            yield from (None for _ in entries)
        else:
            yield from _adjudicate_run(shape, entries, secrets)


def _adjudicate_run(shape: _Shape, entries: list[Json], secrets: list[str]) -> Iterator[None]:
    first = entries[0]["number"]
    later_secrets = [secrets[entry["number"]] for entry in entries if entry["kind"] == "rollback"]
    older = {entry["parent"]: (entry.get("detail") or {}).get("position") for entry in entries}
    entry = entries[0]
    try:
        game = _game_before(shape, entries[0], secrets[first - 1])
        steps = replay(game, entries, later_secrets, lambda number: str(older[number]).encode())
        for entry in entries:
            next(steps)
            _compare(entry, game, entry["number"] - first)
            yield
    except RuleError as refusal:
        raise VerifyError(f"{_named(entry)} cannot be played: {refusal}") from None
    except (LookupError, TypeError, ValueError) as fault:
        raise VerifyError(f"{_named(entry)} is not a whole entry of its kind: {fault!r}.") from None


def _game_before(shape: _Shape, entry: Json, secret: str) -> AnyGame:
    if entry["number"] == 1:
        game = new_game(shape.setup, seed=secret, words=shape.words)
        if game.opening_rolls != shape.opening_rolls:
            raise VerifyError("The set-up's rolls are not those that the rules call for.")
        return game
    game = restore_game(shape.setup, entry["detail"]["position"].encode(), secret, shape.words)
    game.entry_count = entry["number"] - 1
    return game


def _compare(stored: Json, game: AnyGame, index: int) -> None:
    if index >= len(game.entries):
        raise VerifyError(f"{_named(stored)} does not follow from the entries before it.")
    played = msgspec.json.decode(msgspec.json.encode(game.entries[index]))
    if difference := _first_difference(as_written_today(game, stored), played, ""):
        raise VerifyError(f"{_named(stored)} differs when played again: {difference}.")


def _first_difference(stored: Any, played: Any, path: str) -> str | None:
    if stored == played:
        return None
    if isinstance(stored, list) and isinstance(played, list):
        stored, played = dict(enumerate(stored)), dict(enumerate(played))
    if isinstance(stored, dict) and isinstance(played, dict):
        key = next(key for key in played | stored if stored.get(key, _MISSING) != played.get(key, _MISSING))
        return _first_difference(stored.get(key, _MISSING), played.get(key, _MISSING), f"{path}.{key}")
    stored, played = ("nothing" if value is _MISSING else repr(value)[:120] for value in (stored, played))
    return f"{path.lstrip('.')} is recorded as {stored}, and play gives {played}"


def _interventions(shape: _Shape) -> Iterator[str]:
    for entry in shape.entries:
        detail = entry.detail or {}
        if entry.kind in _INTERVENTIONS or (entry.kind == "result" and detail.get("by") != "play"):
            what = f"to entry {entry.parent}" if entry.kind == "rollback" else ""
            for key in ("rules", "correction", "outcome"):
                what = msgspec.json.encode(detail[key]).decode() if key in detail else what
            yield " ".join(
                filter(None, [f"Entry {entry.number}: {entry.kind} by {entry.actor}", what, entry.text])
            )
