"""What an action would lead to, found by doing it and rolling it back."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db import transaction

from engine.record import link_hash
from tournament.events.choices import Army, Stage
from tournament.events.models import Competition
from tournament.events.regulations.wording import figure
from tournament.events.rights import lock_competition
from tournament.events.standings.ledger import Ledger, bracket_plan, column_names
from tournament.work.changes import Conflict, change

Outline = dict[str, str]


class StalePreview(Conflict):
    pass


@dataclass(frozen=True)
class Preview:
    changes: list[str]

    @property
    def fingerprint(self) -> str:
        return link_hash("", self.changes)[:16]


def outline(competition: Competition) -> Outline:
    """A sentence for each match, player and title, under keys that last."""
    ledger = Ledger(Competition.objects.get(pk=competition.pk))
    lines = {}
    for pk, each in ledger.participants.items():
        byes = "".join(f", with a bye requested in round {number}" for number in each.requested_byes)
        lines[f"player-{each.entrant.user_id or -pk}"] = f"{each} is {each.departure or 'in the field'}{byes}"
    for match in ledger.matches:
        lines[match.key] = (
            f"{match.title} ({', with '.join(filter(None, (match.result_text, match.lead_text)))})"
        )
    if ledger.bracket:
        names = column_names(bracket_plan(competition, len(ledger.participants)))
        for key, tie in ledger.bracket.ties.items():
            if tie.players and not tie.is_drawn_up:
                name = names[tie.fixture.section, tie.fixture.column]
                lines[key] = f"{name}: {ledger.participants[tie.players[0]]} awaits an opponent"
    scored = {player.pk for match in ledger.matches_of(Stage.TABLE) for player in match.players}
    for row in (row for table in ledger.tables for row in table.rows if row.player in scored and row.points):
        lines[f"points-{row.player}"] = (
            f"{ledger.participants[row.player]} has {figure(row.points)} in the table"
        )
    for army, points in ledger.army_scores.items():
        lines[f"army-{army}"] = f"The {Army(army).label} army has {figure(points)}"
    if champion := ledger.participants.get(ledger.competition.champion_id or 0):
        lines["champion"] = f"{champion} is champion"
    return lines


def changes_between(before: Outline, after: Outline) -> list[str]:
    changes = []
    for key in before | after:
        if key not in after:
            changes.append(f"No longer so: {before[key]}.")
        elif key not in before:
            changes.append(f"{after[key]}.")
        elif before[key] != after[key]:
            changes.append(f"{after[key]}. Until now: {before[key]}.")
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
