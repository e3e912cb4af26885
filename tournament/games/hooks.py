"""How the apps above learn of a game, and add to its pages. Each registers in its own `hooks.py`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar

from django.http import HttpRequest

from engine.record import Entry
from tournament.accounts.models import User, Visitor
from tournament.games.models import Game, Seat

if TYPE_CHECKING:
    from tournament.games.access import Access

Given = ParamSpec("Given")
AnswerT = TypeVar("AnswerT")
ItemT = TypeVar("ItemT")


class Hook(Generic[Given, AnswerT]):
    def __init__(self) -> None:
        self.listeners: list[Callable[Given, AnswerT]] = []

    def add(self, listener: Callable[Given, AnswerT]) -> Callable[Given, AnswerT]:
        self.listeners.append(listener)
        return listener

    def call(self, *args: Given.args, **kwargs: Given.kwargs) -> list[AnswerT]:
        return [listener(*args, **kwargs) for listener in self.listeners]


class Gathering(Hook[Given, Iterable[ItemT]]):
    def gather(self, *args: Given.args, **kwargs: Given.kwargs) -> list[ItemT]:
        return [item for items in self.call(*args, **kwargs) for item in items]


@dataclass(frozen=True)
class Panel:
    title: str
    template: str
    context: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    name: str = ""
    """Lets a page pick one out, to place it or add to its address."""


@dataclass(frozen=True)
class Errand:
    """Something that waits for a person: a turn to play, terms to sign, a case to judge."""

    title: str
    detail: str
    url: str
    deadline: datetime | None = None


# These are called in the transaction that changed the game, with the game locked. A listener that locked
# rows of its own here could deadlock with a service that locks them first, so it schedules a job instead.
finished: Hook[[Game], None] = Hook()
reopened: Hook[[Game], None] = Hook()
rolled_back: Hook[[Game], None] = Hook()
settled: Hook[[Game], None] = Hook()
referee_called: Hook[[Game], None] = Hook()
entries_written: Hook[[Game, list[Entry]], None] = Hook()
substituted: Hook[[Seat, User | None], None] = Hook()

viewers: Hook[[Visitor, Game], str | None] = Hook()
"""Grants someone with no seat the referee's view or a spectator's."""
referee_looked: Hook[[User, Game], None] = Hook()

panels: Gathering[[HttpRequest, "Access"], Panel] = Gathering()
links: Gathering[["Access"], Link] = Gathering()
home_panels: Gathering[[HttpRequest], Panel] = Gathering()
my_games_panels: Gathering[[User], Panel] = Gathering()
practice_panels: Gathering[[HttpRequest], Panel] = Gathering()
rule_notes: Gathering[[], Link] = Gathering()
"""Links for the rulebook's margin, each with its rule's number as its `name`."""
agenda: Gathering[[User], Errand] = Gathering()
