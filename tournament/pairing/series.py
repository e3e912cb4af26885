"""How the games of a match decide it. Every figure here is the first player's."""

from collections.abc import Sequence
from enum import IntEnum

from msgspec import Struct


class Level(IntEnum):
    MAJOR_DEFEAT = -2
    MINOR_DEFEAT = -1
    DRAW = 0
    MINOR_VICTORY = 1
    MAJOR_VICTORY = 2


class Score(Struct, frozen=True):
    """How a game ended, or a whole match."""

    level: Level
    margin: int = 0
    """Victory points in a battle; games in a series."""
    casualties: int = 0
    """The enemy's casualty points less one's own."""
    conceded: bool = False
    """The loser resigned or forfeited."""

    def for_opponent(self) -> "Score":
        return Score(Level(-self.level), -self.margin, -self.casualties, self.conceded)


BOTH_CONCEDED = Score(Level.DRAW, conceded=True)


def decide_mirrored_pair(games: Sequence[Score]) -> Score | None:
    """From the games that have ended, in the order they did. None while the match is open.

    The better total score wins: a major victory if the two levels add up to one. Conceding either loses.
    If each player has conceded one, both lose, which is a conceded draw.
    """
    if {sign(game.level) for game in games if game.conceded} == {-1, 1}:
        return BOTH_CONCEDED
    if games and games[0].conceded:
        games = games[:1]
    margin, casualties = sum(game.margin for game in games), sum(game.casualties for game in games)
    if games and games[-1].conceded:
        direction = sign(games[-1].level)
        return Score(Level(2 * direction), direction * max(0, direction * margin), casualties, conceded=True)
    if len(games) < 2:
        return None
    levels = sum(game.level for game in games)
    direction = sign(margin) or sign(levels)
    return Score(Level(direction * (2 if direction * levels >= 2 else 1)), margin, casualties)


def decide_best_of(games: Sequence[Score], length: int) -> Score | None:
    """None while the player behind can still catch up. Drawn games count towards `length`."""
    lead = sum(sign(game.level) for game in games)
    if len(games) < length and abs(lead) <= length - len(games):
        return None
    return Score(Level(2 * sign(lead)), lead)


def sign(value: float) -> int:
    return (value > 0) - (value < 0)
