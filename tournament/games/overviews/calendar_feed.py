"""A person's deadlines as an iCalendar feed, at an address that a calendar can read without signing in."""

import hashlib

from django.conf import settings
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from icalendar import Calendar, Event

from tournament.accounts.models import User
from tournament.games.overviews.agenda import errands_of


def feed_url(user: User) -> str:
    path = reverse("games:calendar", args=[user.pk, _key(user)])
    return f"{settings.SITE_URL}{path}"


def feed_owner(user_id: int, key: str) -> User:
    user = get_object_or_404(User, pk=user_id, is_active=True)
    if not constant_time_compare(key, _key(user)):
        raise Http404
    return user


def feed_of(user: User) -> bytes:
    calendar = Calendar()
    calendar.add("prodid", f"-//{settings.SITE_NAME}//Deadlines//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", settings.SITE_NAME)
    for errand in errands_of(user):
        if errand.deadline:
            event = Event()
            event.add("uid", hashlib.sha256(f"{user.pk} {errand.url} {errand.title}".encode()).hexdigest())
            event.add("dtstamp", timezone.now())
            event.add("dtstart", errand.deadline)
            event.add("summary", f"Deadline: {errand.title}")
            event.add("description", errand.detail)
            event.add("url", settings.SITE_URL + errand.url)
            calendar.add_component(event)
    return bytes(calendar.to_ical())


def _key(user: User) -> str:
    """Changing the password changes the address, which is how a leaked one is revoked."""
    return salted_hmac("games.calendar", f"{user.pk} {user.password}", algorithm="sha256").hexdigest()[:32]
