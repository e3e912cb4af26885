"""Steps that the tests of whole events share."""

from tests.browser.checks import assert_accessible, assert_no_sideways_scroll


def check(page):
    assert_accessible(page)
    assert_no_sideways_scroll(page)


def press(page, name):
    page.locator("main").locator(".button, summary", has_text=name).first.click()


def create_event(page, name, template, plays, side_events=()):
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/events/")
    press(page, "Set up an event")
    page.get_by_label("Name of the event").fill(name)
    page.check(f"[value={template}]")
    page.get_by_label("What is played").select_option(plays)
    for game in side_events:
        page.get_by_label(game, exact=True).check()
    assert_no_sideways_scroll(page)
    press(page, "Create the event")
    return "/invitations/" + page.inner_text("#invitation").partition("/invitations/")[2]
