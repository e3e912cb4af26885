"""Portable Draughts Notation, for checkers. Comments and variations are read past, and not kept."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

from engine.boards.common.game import DARK, LIGHT
from engine.catalogue import new_game
from engine.errors import RuleError
from engine.events import Json, events_for
from engine.game import AnyGame
from engine.text_files import decode_text

MOST_BYTES = 1_000_000
UNFINISHED = "*"

# In English draughts the first figure of a result is Black's, who is our dark side.
_RESULTS = {DARK: "1-0", LIGHT: "0-1", None: "1/2-1/2"}
_RESULT_SPELLINGS = {"2-0": "1-0", "0-2": "0-1", "1-1": "1/2-1/2", "½-½": "1/2-1/2"} | {
    result: result for result in (*_RESULTS.values(), "0-0", UNFINISHED)
}
_ENGLISH_DRAUGHTS = "21"
_COLOURS = {"B": DARK, "W": LIGHT}

_DASH = "[-\u2010-\u2015\u2212]"
_TOKEN = re.compile(
    rf"""
    (?P<ignored> [\s\u200b\ufeff\x1a]+ | \{{[^}}]*\}} | [;%].* | \$\d+ | \d+\ ?\.+ | [!?.\u2026]+ )
    | (?P<tag> \[\s*(?P<name>\w+)\s*["\u201c](?P<value>(?:\\.|[^\\\n])*?)["\u201d]\s*\] )
    | (?P<result> (?:1/2{_DASH}1/2 | ½{_DASH}½ | [012]{_DASH}0 | 0{_DASH}[12] | 1{_DASH}1)(?!\d) | \* )
    | (?P<move> \d+(?:\ ?(?:{_DASH}|[xX\u00d7])\ ?\d+)+\*? )
    | (?P<open> \( ) | (?P<close> \) )
    | (?P<stray> \S+ )
    """,
    re.VERBOSE,
)


class PdnError(ValueError):
    """A file cannot be read. The message names the game, and the move or line."""


class Score(Struct):
    """One game as it is written down. Its moves are whole routes, such as 15x22x31."""

    tags: dict[str, str]
    moves: list[str]
    result: str = UNFINISHED

    def start(self) -> AnyGame:
        """The game before its first move. The score, not a rule, says when it was drawn."""
        game_type = self.tags.get("GameType", _ENGLISH_DRAUGHTS)
        if game_type.partition(",")[0].strip() != _ENGLISH_DRAUGHTS:
            raise PdnError(f"its GameType is {game_type}, and only English draughts (21) is played here.")
        setup = {"game": "checkers"} | (_read_fen(self.tags["FEN"]) if self.tags.get("FEN") else {})
        return new_game(setup, {"captures": self.tags.get("Captures", "compulsory"), "draws": "agreed"}, "")


def read_pdn(content: bytes) -> list[Score]:
    """Every game in the file, each checked by playing it through."""
    if len(content) > MOST_BYTES:
        raise PdnError("The file is over 1 MB. Split it, and open each part.")
    try:
        text = decode_text(content)
    except ValueError as fault:
        raise PdnError(f"The file cannot be read: {fault}.") from None
    scores = [_checked(score, number) for number, score in enumerate(_scores_in(text), 1)]
    if not scores:
        raise PdnError("The file holds no game. A PDN game is tags and moves, such as 1. 11-15 23-19.")
    return scores


def write_pdn(scores: Iterable[Score]) -> str:
    return "\n".join(map(_written, scores))


def score_of(setup: Json, entries: Sequence[Json], tags: Mapping[str, str]) -> Score:
    """A game of checkers from its record's set-up and entries, without moves that were rolled back."""
    standing: list[Json] = []
    number = len(entries)
    while number:
        standing.insert(0, entries[number - 1])
        number = standing[0]["parent"]
    score = Score({**tags, "GameType": _ENGLISH_DRAUGHTS}, [])
    if "units" in setup or "first" in setup:
        score.tags["FEN"] = _fen_of(new_game(setup).view(DARK))
    terms = [setup["rules"]]
    for entry in standing:
        detail: Json = entry["detail"] or {}
        terms.append((detail.get("correction") or detail).get("rules", {}))
        score.moves += [event["order"] for event in events_for(entry["events"], DARK) if "order" in event]
        if entry["kind"] == "result":
            score.result = _RESULTS[detail["outcome"]["winner"]]
    if any(each.get("captures") == "optional" for each in terms):
        score.tags["Captures"] = "optional"
    return score


def _scores_in(text: str) -> Iterator[Score]:
    score, number, variations = Score({}, []), 1, 0
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        if kind == "ignored" or (variations and kind in ("move", "result", "stray")):
            continue
        if kind == "stray" or (kind == "close" and not variations):
            line = text.count("\n", 0, token.start()) + 1
            raise PdnError(f"Game {number}, line {line}: '{token[0][:40]}' is not a tag, a move or a result.")
        if kind in ("open", "close"):
            variations += 1 if kind == "open" else -1
        elif variations:
            break
        elif kind == "move":
            score.moves.append(re.sub(_DASH, "-", token[0]).replace("\u00d7", "x").rstrip("*"))
        elif kind == "result":
            score.result = _RESULT_SPELLINGS[re.sub(_DASH, "-", token[0])]
            yield score
            score, number = Score({}, []), number + 1
        else:
            name = _usual_spelling(token["name"])
            if score.moves or name in score.tags:
                yield score
                score, number = Score({}, []), number + 1
            score.tags[name] = re.sub(r'\\(["\\])', r"\1", token["value"])
    if variations:
        raise PdnError(f"Game {number}: a variation opens with ( and is never closed.")
    if score.tags or score.moves:
        yield score


def _usual_spelling(tag: str) -> str:
    known = ("Event", "Site", "Date", "Round", "Black", "White", "Result", "GameType", "FEN", "Captures")
    return next((name for name in known if name.lower() == tag.lower()), tag)


def _checked(score: Score, number: int) -> Score:
    try:
        game = score.start()
        result = _agreed_result(score)
    except (PdnError, RuleError) as fault:
        raise PdnError(f"Game {number}: {fault}") from None
    moves: list[str] = []
    light_began = game.to_move == LIGHT
    for index, move in enumerate(score.moves, light_began):
        try:
            moves.append(game.play(move)[0]["order"])
        except RuleError as fault:
            colour = "White" if index % 2 else "Black"
            raise PdnError(f"Game {number}, move {index // 2 + 1} ({colour}, {move[:40]}): {fault}") from None
    return Score({name: value for name, value in score.tags.items() if name != "Result"}, moves, result)


def _agreed_result(score: Score) -> str:
    tag = re.sub(_DASH, "-", score.tags.get("Result", "")).strip()
    tagged = _RESULT_SPELLINGS.get(tag, UNFINISHED)
    if UNFINISHED not in (tagged, score.result) and tagged != score.result:
        raise PdnError(f"its Result tag says {tag}, but its moves end with {score.result}.")
    return tagged if score.result == UNFINISHED else score.result


def _read_fen(fen: str) -> Json:
    first, *armies = "".join(fen.upper().split()).rstrip(".").split(":")
    fault = PdnError(f"its FEN tag, '{fen[:80]}', should look like B:W18,24,K10:B12,16,K22.")
    if first not in _COLOURS or sorted(army[:1] for army in armies) != sorted(_COLOURS):
        raise fault
    units = []
    for army in armies:
        for run in filter(None, army[1:].split(",")):
            found = re.fullmatch("(K?)([0-9]{1,2})(?:-([0-9]{1,2}))?", run)
            if not found or not (squares := range(int(found[2]), int(found[3] or found[2]) + 1)):
                raise fault
            kind = "king" if found[1] else "man"
            units += [{"side": _COLOURS[army[0]], "kind": kind, "at": str(square)} for square in squares]
    return {"first": _COLOURS[first], "units": units}


def _fen_of(view: Json) -> str:
    units = sorted(view["units"], key=lambda unit: int(unit["at"]))

    def army(side: str) -> str:
        return ",".join("K" * (unit["kind"] == "king") + unit["at"] for unit in units if unit["side"] == side)

    return f"{'W' if view['to_move'] == LIGHT else 'B'}:W{army(LIGHT)}:B{army(DARK)}"


def _written(score: Score) -> str:
    tags = "".join(
        f'[{name} "{_escaped(value)}"]\n' for name, value in (score.tags | {"Result": score.result}).items()
    )
    light_began = score.tags.get("FEN", "").strip().upper().startswith("W")
    words = ["1..."] if light_began and score.moves else []
    for index, move in enumerate(score.moves, light_began):
        words += [move] if index % 2 else [f"{index // 2 + 1}.", move]
    moves = textwrap.fill(
        " ".join([*words, score.result]), 79, break_on_hyphens=False, break_long_words=False
    )
    return f"{tags}\n{moves}\n"


def _escaped(value: str) -> str:
    return re.sub(r'(["\\])', r"\\\1", " ".join(value.splitlines()))
