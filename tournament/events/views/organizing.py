"""The organizer's pages for a whole event."""

import msgspec
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core import signing
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from tournament.accounts.access import signed_in
from tournament.accounts.audit import trail
from tournament.events import access
from tournament.events.desk import Desk
from tournament.events.forms.handling import data_and_files, require_valid
from tournament.events.forms.organizing import (
    AnnouncementForm,
    EventForm,
    NewCompetitionForm,
    OrganizerForm,
    RosterForm,
)
from tournament.events.forms.playing import EntrantForm, EntryForm
from tournament.events.models import Event
from tournament.events.roster_files import RosterLine
from tournament.events.services import entries, rosters, setup
from tournament.events.views.events import event_context
from tournament.work.changes import Refused
from tournament.work.sending import refusals_on

_ROSTER_SALT = "events.roster"


@require_GET
@login_required
def desk(request: HttpRequest, slug: str) -> HttpResponse:
    event = access.organized_event(signed_in(request), slug)
    return _page(request, event, "desk", desk=Desk(event, signed_in(request)))


@login_required
def event_settings(request: HttpRequest, slug: str) -> HttpResponse:
    event = access.organized_event(signed_in(request), slug)
    form = EventForm(*data_and_files(request), instance=Event.objects.get(pk=event.pk))
    if form.is_valid():
        with refusals_on(form):
            setup.configure_event(event, signed_in(request), **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("events:desk", slug)
    return _page(request, event, "settings", form=form, organizer_form=OrganizerForm())


@require_POST
@login_required
def organizers(request: HttpRequest, slug: str) -> HttpResponse:
    user = signed_in(request)
    event = access.organized_event(user, slug)
    if leaving := request.POST.get("remove"):
        setup.remove_organizer(event, user, get_object_or_404(event.organizers, username=leaving))
        return redirect("events:list") if leaving == user.username else redirect("events:settings", slug)
    form = OrganizerForm(request.POST)
    require_valid(form)
    setup.add_organizer(event, user, form.cleaned_data["user"])
    return redirect("events:settings", slug)


@require_POST
@login_required
def renew_invitation(request: HttpRequest, slug: str) -> HttpResponse:
    setup.renew_invitation(access.organized_event(signed_in(request), slug), signed_in(request))
    messages.success(request, "The old invitation link no longer works.")
    return redirect("events:desk", slug)


@require_POST
@login_required
def sanction(request: HttpRequest, slug: str) -> HttpResponse:
    event = access.event_for(request.user, slug)
    setup.sanction(event, signed_in(request), "rated" in request.POST)
    return redirect(event)


@require_POST
@login_required
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    setup.delete_event(access.organized_event(signed_in(request), slug), signed_in(request))
    messages.success(request, "The event has been deleted.")
    return redirect("events:list")


@login_required
def announce(request: HttpRequest, slug: str) -> HttpResponse:
    event = access.organized_event(signed_in(request), slug)
    form = AnnouncementForm(*data_and_files(request))
    if form.is_valid():
        setup.announce(event, signed_in(request), **form.cleaned_data)
        messages.success(request, "Every entrant has been told.")
        return redirect(event)
    return _page(
        request, event, "form", form=form, title="Make an announcement", button="Send to all entrants"
    )


@login_required
def add_competition(request: HttpRequest, slug: str) -> HttpResponse:
    event = access.organized_event(signed_in(request), slug)
    form = NewCompetitionForm(*data_and_files(request))
    if form.is_valid():
        with refusals_on(form):
            return redirect(setup.add_competition(event, signed_in(request), **form.cleaned_data))
    return _page(request, event, "form", form=form, title="Add a division or a side event", button="Add")


@require_GET
@login_required
def entrants(request: HttpRequest, slug: str) -> HttpResponse:
    event = access.organized_event(signed_in(request), slug)
    listed = event.entrants.select_related("user").prefetch_related("places__competition")
    page = Paginator(listed, 200).get_page(request.GET.get("page"))
    return _page(request, event, "entrants", page=page, has_choices=bool(EntryForm(event, None).fields))


@require_POST
@login_required
def decide_entry(request: HttpRequest, entrant_id: int) -> HttpResponse:
    entrant = access.entrant_for(signed_in(request), entrant_id)
    decision = entries.DECISIONS.get(request.POST.get("decision", ""))
    if decision is None:
        raise Refused(f"The decision must be one of: {', '.join(entries.DECISIONS)}.")
    decision(entrant, signed_in(request))
    return redirect("events:entrants", entrant.event.slug)


@login_required
def change_entry(request: HttpRequest, entrant_id: int) -> HttpResponse:
    entrant = access.entrant_for(signed_in(request), entrant_id)
    form = EntrantForm(entrant.event, entrant, *data_and_files(request))
    if form.is_valid():
        with refusals_on(form):
            entries.change_entry(entrant, signed_in(request), **form.choices())
            return redirect("events:entrants", entrant.event.slug)
    return _page(request, entrant.event, "form", form=form, title=f"The entry of {entrant}", button="Save")


@login_required
def roster(request: HttpRequest, slug: str) -> HttpResponse:
    """The rows that were previewed come back signed, so that the file need not be kept or sent twice."""
    event = access.organized_event(signed_in(request), slug)
    if "previewed" in request.POST:
        rows = rosters.import_roster(event, signed_in(request), _previewed_lines(request.POST["previewed"]))
        messages.success(
            request, f"{sum(not row.faults for row in rows)} of the roster's {len(rows)} rows entered."
        )
        for row in [row for row in rows if row.faults][:20]:
            messages.warning(request, f"Line {row.line.number} was left out. {' '.join(row.faults)}")
        return redirect("events:entrants", slug)
    form = RosterForm(event, *data_and_files(request))
    if form.is_valid():
        with refusals_on(form):
            rows = rosters.judge_roster(event, form.roster.lines)
            previewed = signing.dumps(
                msgspec.to_builtins(form.roster.lines), salt=_ROSTER_SALT, compress=True
            )
            good = sum(not row.faults for row in rows)
            counts = {"good": good, "doubtful": sum(bool(row.doubts and not row.faults) for row in rows)}
            return _page(request, event, "roster", form=form, rows=rows, previewed=previewed, **counts)
    return _page(request, event, "roster", form=form)


@require_GET
@login_required
def log(request: HttpRequest, slug: str) -> HttpResponse:
    event = access.organized_event(signed_in(request), slug)
    return _page(request, event, "log", page=Paginator(trail(event), 100).get_page(request.GET.get("page")))


def _previewed_lines(signed: str) -> list[RosterLine]:
    try:
        return msgspec.convert(signing.loads(signed, salt=_ROSTER_SALT), list[RosterLine])
    except signing.BadSignature:
        raise Refused("That preview is damaged. Send the roster again.") from None


def _page(request: HttpRequest, event: Event, name: str, **context: object) -> HttpResponse:
    shared = event_context(request, event) | {"site_url": settings.SITE_URL, "section": name}
    return render(request, f"events/organizing/{name}.html", shared | context)
