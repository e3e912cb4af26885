"""What the services take for granted of `locked`, and of `Prepared`, which leans on Django's insides."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, connection
from django.db.models.sql.compiler import SQLCompiler

from tournament.accounts.models import User
from tournament.notices.services import Topic, notify
from tournament.work.changes import change, locked
from tournament.work.prepared import Prepared


@pytest.fixture
def must_wait(transactional_db):
    """Whether the work, on another connection, finds a lock in its way."""
    if connection.vendor != "postgresql":
        pytest.skip("SQLite locks the whole database.")

    def attempt(work):
        try:
            with change(), connection.cursor() as cursor:
                cursor.execute("SET lock_timeout = 100")
                work()
        except OperationalError:
            return True
        finally:
            connection.close()
        return False

    with ThreadPoolExecutor(1) as elsewhere:
        yield lambda work: elsewhere.submit(attempt, work).result()


def test_a_lock_holds_up_another_lock_but_no_row_that_only_refers_to_it(must_wait, alice):
    with change():
        locked(alice)
        assert must_wait(lambda: locked(alice))
        assert not must_wait(lambda: notify(alice, Topic.TURN, "Your turn"))


def test_a_prepared_query_takes_its_lock_each_time_on_the_callers_connection(must_wait, alice, bob):
    lock = Prepared(User.objects.select_for_update().filter(pk=0))
    assert not must_wait(lambda: lock(alice.pk))
    with change():
        assert lock(alice.pk) == [alice]
        assert [must_wait(lambda: lock(alice.pk)), must_wait(lambda: lock(bob.pk))] == [True, False]


def test_a_prepared_query_keeps_neither_rows_nor_a_connection_between_calls(transactional_db, alice):
    named = Prepared(User.objects.filter(username="any"))

    def from_elsewhere():
        try:
            return named("alice")
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as elsewhere, change():
        assert elsewhere.submit(from_elsewhere).result() == [alice]
        User.objects.update(display_name="Not yet committed")
        assert named("alice")[0].display_name == "Not yet committed"
        assert elsewhere.submit(from_elsewhere).result()[0].display_name == ""


def test_a_signed_in_players_poll_writes_no_sql(checkers, alice, client_for, monkeypatch):
    """It would still be answered, only more slowly, if Django stopped calling what we override."""
    browser, route = client_for(alice), f"/api/v1/games/{checkers.pk}/"
    tag = browser.get(route)["ETag"]
    written, write = [], SQLCompiler.as_sql
    monkeypatch.setattr(SQLCompiler, "as_sql", lambda self, **how: written.append(self) or write(self, **how))
    assert browser.get(route, headers={"If-None-Match": tag}).status_code == 304
    assert written == []
    assert (User.objects.count(), len(written)) == (2, 1)
