"""A game's two clocks. One that runs is `game.deadline`; one that stands is its seat's `time_left`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.timesince import timeuntil

from tournament.accounts.audit import audit
from tournament.accounts.models import User
from tournament.games import due
from tournament.games.access import locked_game, own_seat, require_in_play
from tournament.games.clock_terms import MOST_DAYS
from tournament.games.models import Game, Seat
from tournament.games.services.telling import tell_both
from tournament.notices.services import Topic
from tournament.work.changes import Forbidden, Refused, change

REMINDER_AHEAD = timedelta(hours=12)
_NO_TIME = timedelta()


def time_left(seat: Seat) -> timedelta | None:
    """None in a game without a clock."""
    left: timedelta | None = seat.time_left
    if seat.is_to_move and seat.game.deadline:
        left = max(seat.game.deadline - timezone.now(), _NO_TIME)
    return left


def span_in_words(span: timedelta) -> str:
    start = timezone.now()
    return timeuntil(start + span, start).replace("\xa0", " ")


@change()
def adjust(game: Game, side: str, by_how_much: timedelta, by: User | None) -> None:
    """Give time, or take it. A player may only give it, and only to their opponent."""
    seat, own = _timed_seat(locked_game(game), side), game.seat_of(by)
    if own and (own.side == side or by_how_much < _NO_TIME):
        raise Forbidden("In your own game you may only give your opponent time.")
    if abs(by_how_much) > timedelta(days=MOST_DAYS):
        raise Refused(f"A clock can be moved by {MOST_DAYS:,} days at most.")
    _add_time(seat, by_how_much)
    told = f"{seat.name} {'gains' if by_how_much >= _NO_TIME else 'loses'} {span_in_words(abs(by_how_much))}."
    audit(by, "clock.adjusted", game, told)
    tell_both(game, Topic.DEADLINE, "A clock was changed", told)


@change()
def take_leave(user: User, game: Game, days: int) -> None:
    """Spend days of one's allowance of leave. They are added to one's clock."""
    seat = _timed_seat(game, own_seat(user, locked_game(game)).side)
    if not 0 < days <= seat.leave_days_left:
        raise Refused(f"You have {seat.leave_days_left} of your days of leave left, and asked for {days}.")
    seat.leave_days_left -= days
    seat.save(update_fields=["leave_days_left"])
    _add_time(seat, timedelta(days=days))
    told = f"{seat.name} takes {days} day{'s' * (days > 1)} of leave."
    audit(user, "clock.leave", game, told)
    tell_both(game, Topic.DEADLINE, "Leave taken", told)


def spend_days(user: User, game: Game, action: str, days: int) -> None:
    """The two things that a player may do to the clocks: take `leave`, or `give` the opponent time."""
    if action == "leave":
        take_leave(user, game, days)
    else:
        adjust(game, own_seat(user, game).opponent.side, timedelta(days=days), user)


@change()
def pause(game: Game, name: str, by: User | None = None) -> None:
    """The clocks stand until every pause, each under its own name, has been lifted."""
    if name not in locked_game(game).pauses:
        _set_pauses(game, [*game.pauses, name], by, "The clocks are stopped")


@change()
def resume(game: Game, name: str, by: User | None = None) -> None:
    if name in locked_game(game).pauses:
        _set_pauses(game, [each for each in game.pauses if each != name], by, "The clocks run again")


def give_back_outage(began: datetime, ended: datetime) -> None:
    for game in Game.objects.filter(deadline__gt=began, timed_out=False).order_by("pk"):
        lost = ended - max(began, locked_game(game).turn_began_at)
        if game.deadline and lost > _NO_TIME:
            game.deadline += lost
            game.save(update_fields=["deadline"])
            _watch(game)
            audit(None, "clock.outage", game, f"The site was down: {span_in_words(lost)} given back.")


def stop_clock(game: Game) -> None:
    """For a caller that holds the lock, and saves the game. So is `start_clock`."""
    if game.deadline:
        seat = game.seat_for(game.to_move)
        seat.time_left, game.deadline = time_left(seat), None
        seat.save(update_fields=["time_left"])
        due.timeout.cancel(game.pk)
        due.reminder.cancel(game.pk)


def start_clock(game: Game) -> None:
    left = game.seat_for(game.to_move).time_left if game.to_move else None
    if left is not None and not game.pauses:
        game.deadline = timezone.now() + left
        game.timed_out = game.timed_out and not left
        _watch(game)


def _watch(game: Game) -> None:
    assert game.deadline
    due.timeout.schedule(game.pk, game.deadline)
    if game.deadline - timezone.now() > 2 * REMINDER_AHEAD:
        due.reminder.schedule(game.pk, game.deadline - REMINDER_AHEAD)


def _timed_seat(game: Game, side: str) -> Seat:
    require_in_play(game)
    if not game.clock.runs:
        raise Refused("This game has no clock.")
    return game.seat_for(side)


@contextmanager
def _stopped(game: Game) -> Iterator[None]:
    stop_clock(game)
    yield
    start_clock(game)
    game.save()


def _add_time(seat: Seat, more: timedelta) -> None:
    with _stopped(seat.game):
        seat.time_left = max((seat.time_left or _NO_TIME) + more, _NO_TIME)
        seat.save(update_fields=["time_left"])


def _set_pauses(game: Game, pauses: list[str], by: User | None, news: str) -> None:
    was_paused = bool(game.pauses)
    with _stopped(game):
        game.pauses = pauses
    if was_paused != bool(pauses) and game.clock.runs and not game.is_over:
        audit(by, "clock.paused" if pauses else "clock.resumed", game, f"{news}.")
        tell_both(game, Topic.DEADLINE, news)
