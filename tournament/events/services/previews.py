"""What an action would lead to, found by doing it and rolling it back."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db import transaction

from engine.record import link_hash
from tournament.events.models import Competition
from tournament.events.regulations.wording import army_verdict, figure
from tournament.events.rights import lock_competition
from tournament.events.standings.ledger import Ledger, bracket_plan, column_names
from tournament.work.changes import Conflict, change


@dataclass(frozen=True)
class Fact:
    subject: str
    state: str

    def __str__(self) -> str:
        return f"{self.subject} {self.state}".strip()


Outline = dict[str, Fact]


class StalePreview(Conflict):
    pass


@dataclass(frozen=True)
class Preview:
    changes: list[str]

    @property
    def fingerprint(self) -> str:
        return link_hash("", self.changes)[:16]


def outline(competition: Competition) -> Outline:
    """A fact about each match, player and title, under keys that last."""
    ledger = Ledger(Competition.objects.get(pk=competition.pk))
    facts = {}
    for pk, each in ledger.participants.items():
        byes = "".join(f", with a bye requested in round {number}" for number in each.requested_byes)
        facts[f"player-{each.entrant.user_id or -pk}"] = Fact(
            f"{each} is", f"{each.departure or 'in the field'}{byes}"
        )
    for match in ledger.matches:
        facts[match.key] = Fact(f"{match.title}.", match.result_in_full)
    if ledger.bracket:
        names = column_names(bracket_plan(competition, len(ledger.participants)))
        for key, tie in ledger.bracket.ties.items():
            if tie.players and not tie.is_drawn_up:
                name = names[tie.fixture.section, tie.fixture.column]
                facts[key] = Fact(f"{name}:", f"{ledger.participants[tie.players[0]]} awaits an opponent")
    for row in (row for table in ledger.tables for row in table.rows if row.points):
        facts[f"points-{row.player}"] = Fact(f"{ledger.participants[row.player]} has", _points(row.points))
    for army, points in ledger.armies:
        facts[f"army-{army}"] = Fact(f"The {army.label} army has", _points(points))
    if verdict := army_verdict(ledger.competition.final_army_scores):
        facts["armies"] = Fact("", verdict)
    if champion := ledger.participants.get(ledger.competition.champion_id or 0):
        facts["champion"] = Fact("", f"{champion} is champion")
    return facts


def changes_between(before: Outline, after: Outline) -> list[str]:
    changes = []
    for key in before | after:
        old, new = before.get(key), after.get(key)
        if new is None:
            changes.append(f"No longer so: {old}.")
        elif old is None:
            changes.append(f"{new}.")
        elif old != new:
            changes.append(f"{new} (until now: {old.state if old.subject == new.subject else old}).")
    return changes


@change()
def preview(competition: Competition, action: Callable[[], object]) -> Preview:
    result = carry_out(competition, action)
    transaction.set_rollback(True)
    return result


@change()
def carry_out(competition: Competition, action: Callable[[], object], fingerprint: str = "") -> Preview:
    """Given a preview's fingerprint, the action stands only if it does what that preview showed."""
    before = outline(lock_competition(competition))
    action()
    done = Preview(changes_between(before, outline(competition)))
    if fingerprint and fingerprint != done.fingerprint:
        raise StalePreview("That would no longer do what the preview showed, so nothing was done.")
    return done


def _points(points: float) -> str:
    return f"{figure(points)} point{'s' * (points not in (0.5, 1))}"
