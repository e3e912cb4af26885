"""What players write beside their orders: drafts, private notes and messages."""

from typing import Literal

from tournament.accounts.models import User
from tournament.games.access import locked_game, own_seat
from tournament.games.models import Game, Message
from tournament.games.services.telling import tell
from tournament.notices.services import Topic
from tournament.work.changes import change

LONGEST_MESSAGE = 4000

Paper = Literal["draft", "notes"]


@change()
def keep_paper(user: User, game: Game, paper: Paper, text: str) -> None:
    seat = own_seat(user, locked_game(game))
    setattr(seat, paper, text)
    seat.save(update_fields=[paper])


@change()
def mark_seen(user: User, game: Game, revision: int) -> int:
    """Where the playback of the opponent's turn starts next time. It never moves back."""
    seat = own_seat(user, locked_game(game))
    seat.seen_revision = max(seat.seen_revision, min(revision, game.revision_for(seat.side)))
    seat.save(update_fields=["seen_revision"])
    return seat.seen_revision


@change()
def send_message(user: User, game: Game, text: str) -> Message:
    seat = own_seat(user, locked_game(game))
    tell(seat.opponent, Topic.MESSAGE, "A message", f"{seat.name} wrote:\n\n{text}")
    message = game.messages.create(side=seat.side, author=user, text=text)
    game.last_message = message.pk
    game.save(update_fields=["last_message"])
    return message
