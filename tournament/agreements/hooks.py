"""What this app offers to those above it, which append to these lists, and what it adds to games."""

from collections.abc import Callable, Iterator

from django.http import HttpRequest
from django.urls import reverse

from tournament.accounts.models import User
from tournament.agreements.models import Agreement, Amendment
from tournament.agreements.services.amendments import agreement_of, differences_of, lapse_amendments
from tournament.agreements.terms import wording
from tournament.games import hooks as games
from tournament.games.access import Access
from tournament.games.models import Seat

on_signed: list[Callable[[Agreement], None]] = []
"""Called in the transaction that signs any agreement."""

on_cancelled: list[Callable[[Agreement], None]] = []

on_replaced: list[Callable[[Agreement, User], None]] = []
"""Called with the substitute who has taken a player's place."""

on_deadlock: list[Callable[[Agreement], None]] = []
"""Called when the deadline passes and the fallback is to call a referee. It may be called twice."""

before_locking: list[Callable[[Agreement], None]] = []
"""Takes any lock that `on_signed` will need, so that locks are always taken from the top down."""

readers: list[Callable[[User, Agreement], bool]] = []
"""Who may read an agreement, besides its two players."""

games.finished.add(lapse_amendments)
games.rolled_back.add(lapse_amendments)


@games.substituted.add
def lapse_on_substitution(seat: Seat, former: User | None) -> None:
    lapse_amendments(seat.game)


@games.panels.add
def signed_terms(request: HttpRequest, access: Access) -> Iterator[games.Panel]:
    game, user = access.game, access.user
    if not isinstance(user, User) or not (agreement := agreement_of(game)):
        return
    if access.seat or any(may_read(user, agreement) for may_read in readers):
        waiting = game.amendments.filter(status=Amendment.Status.OPEN).first()
        context = {
            "game": game,
            "agreement": agreement,
            "in_force": wording.rule_differences(agreement.terms, agreement.rules, game.rules),
            "amendment": waiting,
            "differences": differences_of(waiting) if waiting else [],
        }
        yield games.Panel("Signed terms", "agreements/_game_panel.html", context)


@games.agenda.add
def terms_to_answer(user: User) -> Iterator[games.Errand]:
    unsigned = Agreement.objects.filter(parties__user=user, status=Agreement.Status.OPEN)
    for agreement in unsigned.defer("setup").prefetch_related("parties__user", "proposals"):
        if agreement.waits_for(user):
            opponent = next(each for each in agreement.people if each != user)
            task = "Answer a proposal" if agreement.standing_proposal() else "Propose terms"
            detail = f"{agreement} · {agreement.scenario} against {opponent}"
            yield games.Errand(task, detail, agreement.get_absolute_url(), agreement.deadline)
    waiting = Amendment.objects.filter(status=Amendment.Status.OPEN, game__seats__user=user)
    for amendment in waiting.exclude(author=user).select_related("game", "author"):
        url = reverse("agreements:of-game", args=[amendment.game_id])
        yield games.Errand("Answer an amendment", f"{amendment.game.title} against {amendment.author}", url)
