"""A match's games, with the difference between those played here and elsewhere kept in this one place."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import permutations

from tournament.accounts.models import User
from tournament.agreements.models import Agreement
from tournament.agreements.services import lifecycle as agreements
from tournament.events.models import Match, MatchGame, OutsideBattle, Participant
from tournament.events.play import outside_clocks
from tournament.games.services import clocks, rulings, settling
from tournament.games.storage.positions import board_of
from tournament.notices.services import Topic, notify
from tournament.work.changes import locked

AnyLeg = MatchGame | OutsideBattle

_HOLD = "match"
MATCH_IS_OVER = "the match is over"
_SAME_MOMENT = timedelta(minutes=5)


def legs_of(match: Match) -> Sequence[AnyLeg]:
    if match.competition.played_elsewhere:
        return list(match.outside_battles.all())
    return list(match.match_games.select_related("game"))


def start_leg(match: Match, agreement: Agreement, number: int, is_replay: bool = False) -> None:
    """Games are numbered from 1, and every second one swaps the sides."""
    swapped = number % 2 == 0
    seating = agreement.seating()
    own, other = sorted(seating, key=lambda side: (seating[side] == match.first_user) == swapped)
    sides = {"number": number, "first_side": own, "second_side": other, "is_replay": is_replay}
    if match.competition.played_elsewhere:
        _start_outside_battle(
            match, OutsideBattle(match=match, mover=int(own != next(iter(seating))), **sides)
        )
        return
    game = agreements.start_game(
        agreement,
        number=number - 1,
        swapped=swapped,
        clock=match.clock,
        label=f"{match.event}: {match.competition}, {match.label}"[:200],
        label_url=match.get_absolute_url(),
        is_public=match.event.is_public,
        take_backs=match.competition.allows_take_backs,
        holds=[_HOLD],
    )
    thresholds = board_of(game).get("thresholds") if match.competition.is_battle else None
    match.match_games.create(game=game, par=sum(thresholds[1:3]) // 2 if thresholds else 0, **sides)


def other_clock_ends(match: Match, played: Sequence[AnyLeg]) -> datetime | None:
    """One battle of a pair was lost on time. When its winner's own clock runs out, if that is about now.

    Where neither player moves, the two clocks end a moment apart, and the first to go must not decide it.
    """
    if match.clock.on_timeout in ("warn", "referee"):
        return None
    for lost, other in permutations(played, 2):
        if not (lost.ended_at and lost.timed_out and (score := lost.score) and score.conceded):
            continue
        is_winners_move = other.mover == (score.level < 0)
        if is_winners_move and other.deadline and not (other.ended_at or other.timed_out):
            return other.deadline if other.deadline <= lost.ended_at + _SAME_MOMENT else None
    return None


def default_both(match: Match, by: User | None) -> None:
    """End the games that are still being played, with no winner."""
    for leg in _live_legs(match):
        if isinstance(leg, MatchGame):
            rulings.award(leg.game, None, "both players forfeited the match", by)


def stop_play(match: Match, reason: str, by: User | None, winner: Participant | None = None) -> None:
    """End whatever is still being agreed or played. With no winner, games are scored as they stand."""
    if match.agreement:
        agreements.cancel_agreement(match.agreement, reason)
    for leg in _live_legs(match):
        if isinstance(leg, OutsideBattle):
            outside_clocks.set_pause(leg, MATCH_IS_OVER, True)
        elif winner:
            rulings.award(leg.game, leg.first_side if winner == match.first else leg.second_side, reason, by)
        else:
            rulings.decide_as_it_stands(leg.game, reason, by)


def play_on(match: Match) -> None:
    """Undo `stop_play`, as far as it can be: a game on this site reopens only by a referee's rollback."""
    for battle in match.outside_battles.all():
        outside_clocks.set_pause(battle, MATCH_IS_OVER, False)


def give_time(match: Match, seat: int, time: timedelta, by: User) -> None:
    for leg in _live_legs(match):
        if isinstance(leg, OutsideBattle):
            outside_clocks.add_time(leg, seat, time)
        else:
            clocks.adjust(leg.game, (leg.first_side, leg.second_side)[seat], time, by)


def set_pause(match: Match, name: str, is_paused: bool, by: User | None) -> None:
    for leg in _live_legs(match):
        if isinstance(leg, OutsideBattle):
            outside_clocks.set_pause(leg, name, is_paused)
        else:
            (clocks.pause if is_paused else clocks.resume)(leg.game, name, by)


def seat_substitute(match: Match, seat: int, user: User, by: User) -> None:
    for leg in _live_legs(match):
        if isinstance(leg, MatchGame):
            rulings.substitute(leg.game, (leg.first_side, leg.second_side)[seat], user, by)


def lift_fog(match: Match) -> None:
    for game in match.games:
        settling.release(game, _HOLD)


def _live_legs(match: Match) -> list[AnyLeg]:
    legs = legs_of(match)
    for leg in legs:
        if isinstance(leg, MatchGame):
            locked(leg.game)
    return [leg for leg in legs if not leg.ended_at]


def _start_outside_battle(match: Match, battle: OutsideBattle) -> None:
    with outside_clocks.stopped(battle):
        battle.seconds_left = [(match.clock.opening_time or timedelta()).total_seconds()] * 2
        battle.leave_days_left = [match.clock.leave_days] * 2
    subject = f"{battle.to_move} sends the first save file in {match.full_title}"
    notify(match.users, Topic.TURN, subject, url=match.get_absolute_url())
