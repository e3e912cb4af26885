import pytest

from tests.library.battles import skirmish
from tournament.games.services.starting import start_game


@pytest.mark.journey
def test_a_picture_that_was_turned_away_is_asked_for_again(open_page, alice, bob):
    game = start_game(skirmish(), [alice, bob], rules={"melee": "embedded"})
    page = open_page(alice)
    page.route("**/*format=preview*", lambda route: route.fulfill(status=429), times=1)
    page.goto(f"/games/{game.pk}/print/")
    page.wait_for_function("() => document.querySelector('img.sheet').naturalWidth > 0")
