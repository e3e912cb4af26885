"""Drawing is slow, so it is bounded, and done only once."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest
from django.core.cache import caches

import engine
from tests.library.battles import skirmish
from tournament.games.services.starting import start_game
from tournament.printing.area import Area
from tournament.printing.sheet import Sheet

RULES = {"melee": "embedded"}
DRAW = "tournament.printing.drawing.layout.draw_sheet"


def sheet_for(viewer):
    game = engine.new_game(skirmish(), RULES)
    return Sheet(game.board(), game.view(viewer), Area.whole(game.board()))


@pytest.fixture
def drawn(monkeypatch):
    """The sheets that reach the press, which gives each its number for a picture."""
    sheets = []
    monkeypatch.setattr(DRAW, lambda sheet, *_: sheets.append(sheet) or b"%d" % len(sheets))
    caches["sheets"].clear()
    yield sheets
    caches["sheets"].clear()


def test_a_picture_is_drawn_once_and_never_given_for_another_view(drawn):
    assert [sheet_for(viewer).on_screen() for viewer in ("french", "allied", "french")] == [b"1", b"2", b"1"]


def test_a_full_disk_costs_no_picture(drawn, monkeypatch):
    def full(*_):
        raise OSError

    monkeypatch.setattr(caches["sheets"], "set", full)
    assert sheet_for("french").on_screen() == b"1"


def test_a_third_sheet_is_turned_away_until_there_is_room(monkeypatch, client_for, alice, bob):
    address = f"/games/{start_game(skirmish(), [alice, bob], rules=RULES).pk}/print/?format=pdf"
    both_in, done = Barrier(3), Event()

    def draw_slowly(*_):
        if not done.is_set():
            both_in.wait(30)
            done.wait(30)
        return b"sheet"

    monkeypatch.setattr(DRAW, draw_slowly)
    with ThreadPoolExecutor() as pool:
        for _ in range(2):
            pool.submit(sheet_for("french").printed, "pdf")
        both_in.wait(30)
        turned_away = client_for(alice).get(address)
        done.set()
    assert (turned_away.status_code, "Try again in a few seconds" in turned_away.text) == (429, True)
    assert client_for(alice).get(address).content == b"sheet"
