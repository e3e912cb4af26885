"""The game page, feature by feature, on a small field."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.browser.game_page import GamePage
from tests.table.grounds import TWO_MELEES, setup_of, unit, units_of
from tournament.games.services.orders import play
from tournament.games.services.rulings import roll_back
from tournament.games.services.starting import start_game
from tournament.games.storage.positions import load_engine
from tournament.work.due import run_due


@pytest.fixture
def game(alice, bob):
    return start_game(setup_of(*TWO_MELEES, unit("A3", "cavalry", "12,5", 200)), [alice, bob], secret="page")


@pytest.fixture
def table(open_page, alice, game):
    page = open_page(alice)
    page.emulate_media(reduced_motion="reduce")
    return GamePage(page).open(game.get_absolute_url())


def place_of(game, key):
    game.refresh_from_db()
    return units_of(load_engine(game))[key]["at"]


def hear_news(page):
    """Polls at once, as the page does when it comes back on line."""
    page.evaluate("() => dispatchEvent(new Event('online'))")


def test_the_melee_phase_is_seen_before_it_bites(table):
    page = table.page
    table.select("F1")
    table.click_hex("6,2")
    expect(page.locator("#melee")).to_contain_text(re.compile(r"\d+% to win"))
    expect(page.locator("[data-verb=melee]")).to_contain_text("has not fired+20%")
    assert_accessible(page)
    table.press("#melee")
    expect(page.locator("#phase")).to_have_attribute("data-phase", "melee")

    table.select("F3")
    table.click_hex("3,5")
    expect(page.locator("dialog")).to_contain_text("The 2nd Ligne could attack 6,8.")
    table.press("#confirm-yes")
    expect(page.locator("#phase")).to_have_attribute("data-phase", "after")

    table.select("F2")
    table.click_hex("6,8")
    table.press("#melee")
    expect(page.locator("#refusal")).to_contain_text("your melee phase ended when the 3rd Ligne moved")
    expect(page.locator("#refusal a").first).to_have_attribute("href", "/rules/#rule-M.1")
    table.press("#tab-log")
    expect(page.locator("#log .roll").first).to_contain_text(re.compile(r"Melee attack \d+ of 1000"))


def test_a_whole_turn_by_keyboard(table, game):
    page, keys = table.page, table.page.keyboard

    def next_unit(name):
        keys.press("n")
        expect(page.locator("#prompt")).to_contain_text(name)
        page.wait_for_selector(".battle-map[data-advised]")

    def press_until(*presses, then):
        for key in presses:
            keys.press(key)
        expect(page.locator("#bar")).to_contain_text(then)

    while not page.evaluate("() => document.activeElement.matches('.battle-map')"):
        keys.press("Tab")
    next_unit("1st Ligne")
    press_until("ArrowRight", "Enter", then="to win")
    expect(page.locator("#read-out")).to_contain_text("Allied infantry (300 men, line)")
    press_until("m", then="Melee at 6,2")
    next_unit("2nd Ligne")
    press_until("ArrowRight", "Enter", then="to win")
    press_until("m", then="Melee at 6,8")
    next_unit("3rd Ligne")
    press_until("ArrowDown", "Enter", then=" to 2,6")
    keys.press("t")
    expect(page.locator("#confirm-no")).to_be_focused()
    keys.press("Tab")
    keys.press("Enter")
    expect(table.table).to_have_attribute("data-your-turn", "false")
    assert place_of(game, "F3") == "2,6"


def test_a_typed_turn_is_checked_and_what_is_not_played_is_never_lost(table, open_page, alice, game):
    page = table.page
    table.press("#tab-orders")
    turn = "move F3 3,5  # déployez\r\nmove F1 20,2\r\nend\r\n".encode("utf-16")
    page.set_input_files("#turn-file", {"name": "turn.txt", "mimeType": "text/plain", "buffer": turn})
    expect(page.locator("#turn-text")).to_have_value(re.compile("déployez"))
    table.press("#check-turn")
    expect(page.locator("#turn-result")).to_contain_text("Line 2")
    assert place_of(game, "F3") == "2,5"
    table.press("#send-turn")
    expect(page.locator("#turn-text")).to_have_value("move F1 20,2\nend")
    expect(page.locator("#draft-note")).to_have_text("Saved.")
    assert place_of(game, "F3") == "3,5"

    page.route("**/draft/", lambda route: route.abort())
    page.fill("#turn-text", "face F3 se")
    expect(page.locator("#draft-note")).to_contain_text("Kept in this browser only")
    phone = GamePage(open_page(alice, width=360, touch=True)).open(game.get_absolute_url())
    phone.press("#tab-orders")
    expect(phone.page.locator("#turn-text")).to_have_value("move F1 20,2\nend")
    phone.page.fill("#turn-text", "form F3 line")
    expect(phone.page.locator("#draft-note")).to_have_text("Saving…")
    expect(phone.page.locator("#draft-note")).to_have_text("Saved.")
    page.unroute("**/draft/")
    page.reload()
    expect(page.locator("#turn-text")).to_have_value(re.compile("face F3 se\n#.*\nform F3 line"))


def test_a_plan_from_the_sandbox_is_played_only_when_sent_and_once_though_the_answer_is_lost(table, game):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    for overlay, question in (("zones", "zones"), ("fire", "field-of-fire"), ("command", "command")):
        with table.page.expect_response(
            lambda each, asked=question: asked in (each.request.post_data or "")
        ) as got:
            table.page.select_option("#overlay", overlay)
        assert got.value.ok
    table.press("#open-sandbox")
    expect(table.table).to_have_attribute("data-scene", "sandbox")
    table.select("F3")
    table.move_to("3,5")
    assert (table.unit("F3")["at"], place_of(game, "F3")) == ("3,5", "2,5")
    table.press("#sandbox-keep")
    expect(table.page.locator("#turn-text")).to_have_value("move F3 3,5")
    assert table.unit("F3")["at"] == "2,5"

    table.page.route("**/orders/", lose_the_answer, times=1)
    table.press("#send-turn")
    expect(table.page.locator("#turn-result")).to_have_text("1 order played.")
    assert (place_of(game, "F3"), table.unit("F3")["at"], game.entry_count) == ("3,5", "3,5", 1)


def test_a_waiting_player_has_no_empty_bar_and_can_plan_while_the_enemy_moves(open_page, alice, bob, game):
    page = open_page(bob, width=360, touch=True)
    table = GamePage(page).open(game.get_absolute_url())
    assert page.locator("#bar").bounding_box()["height"] == 0
    heading = page.locator(".table-head").bounding_box()["height"]
    table.press("#open-sandbox")
    expect(page.locator("#sandbox-ahead")).to_be_visible()
    table.select("A3")
    table.move_to("11,5")

    play(alice, game, "end")
    hear_news(page)
    expect(page.locator("#status")).to_contain_text("your plan was tried again")
    expect(page.locator("#sandbox-ahead")).to_be_hidden()
    table.press("#sandbox-keep")
    expect(page.locator("#turn-text")).to_have_value("move A3 11,5")
    assert table.unit("A3")["at"] == "12,5"
    assert page.locator(".table-head").bounding_box()["height"] == heading


def test_the_log_strikes_out_what_a_rollback_abandoned(table, alice, game):
    def struck_after_going_back_to(number):
        roll_back(game, number, "A slip.", None)
        hear_news(table.page)
        expect(table.page.locator("#log li:has(.moment)").first).to_contain_text(f"from line {number}.")
        return table.page.locator("#log li:has(.abandoned-mark:visible) code").all_text_contents()

    table.press("#tab-log")
    play(alice, game, "move F3 3,5", "fire F1 6,2", "end")
    assert struck_after_going_back_to(1) == ["end", "fire F1 6,2"]
    assert struck_after_going_back_to(2) == ["end"]
    assert_accessible(table.page)


def test_the_opponents_turn_plays_back_with_a_report_and_each_moment_has_a_link(open_page, alice, bob, game):
    play(alice, game, "end")
    play(bob, game, "move A3 9,5", "fire A1 5,2", "end")
    page = open_page(alice, width=360, touch=True)
    table = GamePage(page)
    page.goto(game.get_absolute_url())
    expect(page.locator("#status")).to_contain_text(re.compile("Enemy cavalry .* to 9,5"))
    table.press("#step-back")
    expect(page.locator("#play-pause")).to_have_text("Play")
    expect(page.locator("#take-back")).to_be_hidden()
    expect(page.locator("#report")).to_contain_text(re.compile(r"You lost \d+ infantry"))
    assert_no_sideways_scroll(page)

    page.goto(f"{game.get_absolute_url()}?at=1")
    expect(table.table).to_have_attribute("data-scene", "history")
    assert "12,5" in [each["at"] for each in table.read("view.units")]
    table.press("#leave-playback")
    assert "12,5" not in [each["at"] for each in table.read("view.units")]


def test_messages_a_draw_and_the_replay_need_no_reload(table, open_page, bob, game):
    page, other = table.page, GamePage(open_page(bob, dark=True)).open(game.get_absolute_url())
    table.send_turn("fire F1 6,2\nend")
    table.press("#tab-talk")
    page.fill("#message", "<b>Well met</b>")
    table.press("#send-message")
    table.press("#tab-game")
    table.press("#offer-draw")
    table.press("#confirm-yes")
    expect(page.locator("#offers")).to_contain_text("Withdraw")

    hear_news(other.page)
    other.press("#tab-talk")
    expect(other.page.locator("#messages")).to_contain_text("<b>Well met</b>")
    assert_accessible(other.page)
    other.page.get_by_role("button", name="Accept").click()
    expect(other.page.locator("#outcome")).to_contain_text("A draw")

    run_due()
    hear_news(page)
    table.press("#fog-lifted")
    expect(page.locator(".chart")).to_have_count(2)
    assert {each["id"] for each in table.read("view.units")} >= {"F1", "A1"}


def test_the_map_pans_and_zooms_by_drag_wheel_keys_and_pinch(open_page, alice, game):
    page = open_page(alice, width=360, touch=True)
    table = GamePage(page).open(game.get_absolute_url())

    def change(gesture, measure):
        before = table.read(f"laid.map.camera.{measure}")
        gesture()
        page.evaluate("() => new Promise(requestAnimationFrame)")
        return table.read(f"laid.map.camera.{measure}") - before

    def drag():
        page.mouse.move(200, 300)
        page.mouse.down()
        page.mouse.move(120, 300, steps=3)
        page.mouse.up()

    def pinch():
        touch = page.context.new_cdp_session(page)
        for kind, gap in (("touchStart", 20), ("touchMove", 40), ("touchMove", 60), ("touchEnd", None)):
            points = [{"x": 180 + way * gap, "y": 300} for way in (-1, 1)] if gap else []
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    assert change(pinch, "scale") > 0
    assert change(drag, "x") > 0
    assert change(lambda: page.mouse.wheel(0, 200), "scale") < 0
    assert change(lambda: page.keyboard.press("+"), "scale") > 0
    assert table.read("laid.commander.selected") == []

    def shows_a_fight():
        return any(table.read(f"laid.map.isShowing('{at}')") for at in ("6,2", "6,8"))

    table.read("laid.map.show(['12,5'], 2, 2)")
    assert not shows_a_fight()
    table.press("#zoom-front")
    assert shows_a_fight()
