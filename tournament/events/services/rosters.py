"""Entering a whole roster: each row is judged on its own, and shown before anything is saved."""

import re
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models import Q
from django.db.models.functions import Lower

from tournament.accounts.audit import audit
from tournament.accounts.models import User
from tournament.events.choices import Army, EntryStatus, Phase, Seeding
from tournament.events.models import Competition, Entrant, Event, Participant
from tournament.events.play.rounds import plan_rounds
from tournament.events.rights import require_organizer
from tournament.events.roster_files import RosterLine, plain
from tournament.notices.services import Topic, notify
from tournament.work.changes import Refused, change, locked

# Spelled without case, accents, spaces or punctuation.
_ARMY_SPELLINGS = {
    Army.FRENCH: "french france fr f francais francaise grandearmee armeedunord",
    Army.COALITION: "coalition allied allies ally c a angloallied british britain english prussian prussia "
    "austrian austria russian russia",
}
_ARMIES = {spelling: army for army, spellings in _ARMY_SPELLINGS.items() for spelling in spellings.split()}
_BLANKS = ("", "na", "none", "null", "unrated", "tbd", "either", "any")
_WHOLE_NUMBER = re.compile(r"(\d{1,3}(?:[ ,.']?\d{3})?)(?:[.,]0{1,2})?")


@dataclass
class JudgedRow:
    line: RosterLine
    entrant: Entrant
    competition: Competition | None = None
    seed: int | None = None
    faults: list[str] = field(default_factory=list)


def judge_roster(event: Event, lines: list[RosterLine]) -> list[JudgedRow]:
    """What each row would do. Nothing is saved."""
    competitions = list(event.competitions.filter(phase=Phase.PLANNED))
    if not competitions:
        raise Refused(f"Everything in {event} has started. Enter a late player from the competition's page.")
    accounts, entered = _accounts_named_in(lines), list(event.entrants.select_related("user"))
    seen = {mark: "is already in the event" for entrant in entered for mark in _marks(entrant)}
    room = (
        event.cap - sum(each.status == EntryStatus.ENTERED for each in entered) if event.cap else len(lines)
    )
    rows = [_judge(event, line, accounts, competitions) for line in lines]
    for row in rows:
        if repeated := next((mark for mark in _marks(row.entrant) if mark in seen), None):
            advice = " If they are two people, tell their names apart." * (repeated[0] == "name")
            row.faults.append(f"This {repeated[0]} {seen[repeated]}.{advice}")
        if not row.faults:
            seen |= dict.fromkeys(_marks(row.entrant), f"is on line {row.line.number} too")
            row.entrant.status, room = EntryStatus.ENTERED if room > 0 else EntryStatus.WAITING, room - 1
    return rows


@change()
def import_roster(event: Event, by: User, lines: list[RosterLine]) -> list[JudgedRow]:
    """Enter the good rows, and return every row with its faults."""
    require_organizer(locked(event), by)
    rows = judge_roster(event, lines)
    good = [row for row in rows if not row.faults]
    Entrant.objects.bulk_create([row.entrant for row in good], batch_size=200)
    places = [Participant(competition=row.competition, entrant=row.entrant, seed=row.seed) for row in good]
    Participant.objects.bulk_create(places, batch_size=200)
    for competition in {place.competition for place in places}:
        if any(place.seed and place.competition == competition for place in places):
            competition.seeding = Seeding.HAND
            competition.save()
        plan_rounds(competition)
    audit(by, "roster.imported", event, f"{len(good)} of a roster's {len(rows)} rows were entered.")
    told = [row.entrant.user for row in good if row.entrant.user]
    body = "If you do not want to play, withdraw on the event's page."
    notify(told, Topic.EVENT, f"{by} has entered you in {event}", body, event.get_absolute_url())
    return rows


def _judge(
    event: Event, line: RosterLine, accounts: dict[str, User], competitions: list[Competition]
) -> JudgedRow:
    email = "" if plain(line.email) in _BLANKS else line.email
    user = accounts.get((line.username or email or line.name).lower())
    name = line.name or (str(user) if user else email.partition("@")[0] or line.username)
    entrant = Entrant(event=event, user=user, listed_name=name, listed_email=email)
    row = JudgedRow(line, entrant, faults=[line.fault] if line.fault else [])
    if not plain(name):
        row.faults.append("It has no name, email address or username.")
    if len(name) > 80:
        row.faults.append("The name is over 80 characters long.")
    if line.username and not user:
        row.faults.append(f"Nobody has the username “{line.username}”. Correct it, or leave it empty.")
    if email and not _is_address(email):
        row.faults.append(f"“{email}” is not an email address.")
    entrant.listed_rating, row.seed = _number(row, "rating", line.rating), _number(row, "seed", line.seed)
    entrant.army = _ARMIES.get(plain(line.army).removeprefix("the").removesuffix("army"), "")
    if not entrant.army and plain(line.army) not in _BLANKS:
        row.faults.append(
            f"The army “{line.army}” is neither French nor Coalition. Leave it empty for either."
        )
    named = [each for each in competitions if plain(each.name) == plain(line.division) or not line.division]
    row.competition = named[0] if named else None
    if not named:
        row.faults.append(f"“{line.division}” is not one of: {', '.join(map(str, competitions))}.")
    return row


def _number(row: JudgedRow, what: str, text: str) -> int | None:
    if plain(text) in _BLANKS:
        return None
    if found := _WHOLE_NUMBER.fullmatch(text):
        return int(re.sub(r"\D", "", found[1]))
    row.faults.append(f"The {what} “{text}” is not a whole number.")
    return None


def _is_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return len(text) <= 254


def _accounts_named_in(lines: list[RosterLine]) -> dict[str, User]:
    """By username and by address, in lower case."""
    keys = {(line.username or line.email or line.name).lower() for line in lines}
    users = User.objects.filter(is_active=True).annotate(login=Lower("username"), address=Lower("email"))
    found = users.filter(Q(login__in=keys) | Q(address__in=keys))
    return {key.lower(): user for user in found for key in (user.email, user.username) if key}


def _marks(entrant: Entrant) -> list[tuple[str, str]]:
    """What must differ between two entrants."""
    email = entrant.listed_email or (entrant.user.email if entrant.user else "")
    marks = [
        ("account", str(entrant.user_id or "")),
        ("email address", email.lower()),
        ("name", plain(str(entrant))),
    ]
    return [mark for mark in marks if mark[1]]
