"""Where disputes meet the apps below: what they hold up, who gets to see, and the links that lead here."""

from collections.abc import Iterator

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlencode

from engine.events import REFEREE
from tournament.accounts.models import User, Visitor
from tournament.agreements import hooks as agreements
from tournament.agreements.models import Agreement
from tournament.disputes.access import looks
from tournament.disputes.access.referees import has_stake_in
from tournament.disputes.jobs import report_timeout
from tournament.disputes.models import Case
from tournament.disputes.services import breaches, casebook, docket, friendly_results
from tournament.disputes.services.opening import call_referee
from tournament.events import hooks as events
from tournament.events import refereeing
from tournament.events.models import Event, Match
from tournament.games import hooks as games
from tournament.games.access import Access
from tournament.games.models import Game, Seat
from tournament.work.changes import Refused


def _unclosed(cases: QuerySet[Case]) -> QuerySet[Case]:
    return cases.exclude(status=Case.Status.CLOSED).order_by("pk")


def _judges(user: Visitor, cases: QuerySet[Case]) -> bool:
    if not isinstance(user, User):
        return False
    return any(
        not has_stake_in(user, case) for case in cases.filter(referee=user, status__in=Case.BEFORE_A_REFEREE)
    )


# Games.

games.entries_written.add(breaches.queue_breaches)


@games.viewers.add
def referee_sees_all(user: Visitor, game: Game) -> str | None:
    return REFEREE if _judges(user, game.cases.all()) else None


@games.referee_looked.add
def log_look(user: User, game: Game) -> None:
    looks.log_look(user, game, looks.POSITION)


@games.referee_called.add
def clock_ran_out(game: Game) -> None:
    report_timeout.schedule(game.pk)


@games.substituted.add
def seat_substitute(seat: Seat, former: User | None) -> None:
    if seat.user is None:
        return
    if seat.game.looks.filter(referee=seat.user).exists():
        raise Refused(f"{seat.user} has seen through this game's fog as its referee, and cannot play in it.")
    for case in _unclosed(seat.game.cases.all()):
        case.join(seat.user, seat.side)


@games.links.add
def game_links(access: Access) -> Iterator[games.Link]:
    game = access.game
    if access.seat and len(game.people) == 2:
        for number in Case.holding(game):
            yield games.Link(f"Under dispute: case {number}", reverse("disputes:case", args=[number]), "case")
        if friendly_results.open_until(game):
            url = reverse("disputes:of-game", args=[game.pk])
            yield games.Link("Accept or dispute the result", url, "result")
        if not game.is_settled:
            yield games.Link("Open a dispute", reverse("disputes:open", args=[game.pk]), "dispute")
        yield games.Link("Disputes and referees' looks", reverse("disputes:of-game", args=[game.pk]))


@games.panels.add
def cases_under_way(request: HttpRequest, access: Access) -> Iterator[games.Panel]:
    if (access.seat or access.viewer == REFEREE) and (running := list(_unclosed(access.game.cases.all()))):
        yield games.Panel("Under dispute", "disputes/_game_panel.html", {"cases": running})


@games.agenda.add
def cases_to_attend(user: User) -> Iterator[games.Errand]:
    for case in Case.objects.filter(referee=user, status__in=Case.BEFORE_A_REFEREE):
        yield games.Errand(f"Rule in case {case.pk}", case.title, case.get_absolute_url(), case.deadline)
    for case in Case.objects.filter(
        status=Case.Status.RULED, parties__user=user, parties__accepts_ruling=False
    ):
        yield games.Errand("Accept or appeal a ruling", case.title, case.get_absolute_url(), case.deadline)


@games.agenda.add
def breaches_to_review(user: User) -> Iterator[games.Errand]:
    if count := breaches.waiting_for(user).count():
        yield games.Errand("Review recorded breaches", f"{count} waiting", reverse("disputes:desk"))


@games.rule_notes.add
def rulings_on_each_rule() -> Iterator[games.Link]:
    for rule, count in casebook.rules_ruled_on():
        url = f"{reverse('disputes:casebook')}?{urlencode({'rule': rule})}"
        yield games.Link(f"{count} ruling{'s' * (count > 1)} in the casebook", url, rule)


# Agreements.


def terms_not_agreed(agreement: Agreement) -> None:
    if match := refereeing.match_of_agreement(agreement):
        call_referee(match, Case.Subject.TERMS, "The deadline passed with no terms agreed.")


def terms_no_longer_wanting(agreement: Agreement) -> None:
    """A case that is in the middle of its own ruling is left to finish."""
    for case in agreement.cases.filter(subject=Case.Subject.TERMS, status=Case.Status.OPEN, rulings=None):
        case.outcome = Case.Outcome.OVERTAKEN
        docket.close(
            case, None, f"The terms are {agreement.get_status_display().lower()}: no ruling is needed."
        )


def substitute_joins(agreement: Agreement, user: User) -> None:
    # Save files and private statements leave no line in the log of looks, so having had a case is enough.
    had_it = Q(referee=user) | Q(passed_over=user)
    if agreement.cases.filter(had_it).exclude(subject=Case.Subject.TERMS).exists():
        raise Refused(f"{user} has been a referee in this match, and cannot now play in it.")
    # Where there is a game, its seats say who joins: the sides may be swapped.
    if party := agreement.party_of(user):
        for case in _unclosed(agreement.cases.filter(game=None)):
            case.join(user, party.side)


def may_read_terms(user: User, agreement: Agreement) -> bool:
    match = refereeing.match_of_agreement(agreement)
    judged = agreement.cases.filter(Q(referee=user) | Q(rulings__referee=user))
    return bool(match and match.event.is_organizer(user)) or judged.exists()


agreements.on_deadlock.append(terms_not_agreed)
agreements.on_signed.append(terms_no_longer_wanting)
agreements.on_cancelled.append(terms_no_longer_wanting)
agreements.on_replaced.append(substitute_joins)
agreements.readers.append(may_read_terms)

# Events.


def desk_lines(event: Event, user: User) -> events.Lines:
    running = _unclosed(Case.objects.filter(match__competition__event=event)).select_related("referee")
    lines = [(f"{case}, {case.title}: {_progress(case)}", case.get_absolute_url()) for case in running]
    if any(case.referee is None for case in running):
        lines.append(("Invite a referee", reverse("disputes:policy", args=[event.pk])))
    return lines


def match_lines(match: Match, user: User) -> events.Lines:
    concerned = match.is_player(user) or match.event.is_organizer(user)
    cases = match.cases.select_related("referee").order_by("pk")
    mine = cases if concerned else cases.filter(referee=user.pk)
    return [(f"{case}: {_progress(case)}", case.get_absolute_url()) for case in mine]


def _progress(case: Case) -> str:
    if case.awaits_ruling:
        return f"before {case.referee}" if case.referee else "waiting for a referee"
    return case.get_status_display().lower()


events.holds.append(lambda match: _unclosed(match.cases.all()).exists())
events.referee_calls.append(lambda match, why: call_referee(match, Case.Subject.TIMEOUT, why))
events.file_readers.append(lambda match, user: _judges(user, match.cases.all()))
events.desk_lines.append(desk_lines)
events.match_lines.append(match_lines)
