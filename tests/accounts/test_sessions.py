from django.contrib.sessions.models import Session
from django.utils import timezone

from tournament.accounts.sessions import AuthenticationBackend, SessionStore


def test_a_session_is_read_until_it_expires(db):
    kept = SessionStore()
    kept["word"] = "kept"
    kept.save()
    assert SessionStore(kept.session_key).get("word") == "kept"
    Session.objects.update(expire_date=timezone.now())
    assert SessionStore(kept.session_key).get("word") is None


def test_a_sign_in_clears_away_the_sessions_that_have_expired(alice, bob, client_for):
    client_for(alice)
    Session.objects.update(expire_date=timezone.now())
    staying = client_for(bob).session.session_key
    assert Session.objects.get().pk == staying


def test_a_key_that_the_visitor_chose_is_not_adopted(db):
    session = SessionStore("chosen-by-the-visitor")
    session["word"] = "kept"
    session.save()
    assert Session.objects.get().pk != "chosen-by-the-visitor"


def test_only_an_open_account_stays_signed_in(alice, bob):
    bob.is_active = False
    bob.save()
    found = [AuthenticationBackend().get_user(pk) for pk in (alice.pk, bob.pk, bob.pk + 1)]
    assert found == [alice, None, None]
