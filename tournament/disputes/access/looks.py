"""The log of referees' looks through the fog, which the players can read."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from tournament.accounts.models import User
from tournament.games.models import Game
from tournament.work.changes import change

# Players read these, so none says what was seen, or that a breach was the reason for looking.
POSITION = "looked at the true position"
SCRATCH = "tried orders on a scratch copy"
RULING = "worked on a ruling"

# The game page asks again every few seconds. One sitting is one line, with a count.
_ONE_SITTING = timedelta(minutes=10)


def log_look(referee: User, game: Game, what: str) -> None:
    if game.is_settled:
        return
    now = timezone.now()
    with change():
        sitting = game.looks.filter(referee=referee, what=what, last_at__gte=now - _ONE_SITTING)
        if not sitting.update(last_at=now, times=F("times") + 1):
            game.looks.create(referee=referee, what=what, first_at=now, last_at=now)
