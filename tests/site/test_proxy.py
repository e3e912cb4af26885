import pytest
from django.test import Client


@pytest.fixture
def visitor(db, settings):
    settings.SITE_URL, settings.BEHIND_PROXY = "https://club.example.org:8443", True
    settings.ALLOWED_HOSTS = ["club.example.org", "127.0.0.1"]
    settings.SECURE_SSL_REDIRECT, settings.SECURE_REDIRECT_EXEMPT = True, ["^healthz$"]
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    return Client(headers={"Host": "127.0.0.1:8000"})


@pytest.mark.parametrize("host", ["127.0.0.1:8000", "club.example.org"])
def test_a_reset_link_leads_to_the_public_address_whatever_the_proxy_calls_it(
    visitor, alice, mailoutbox, host
):
    headers = {"Host": host, "X-Forwarded-Proto": "https"}
    visitor.post("/accounts/password/reset/", {"email": alice.email}, headers=headers)
    assert "https://club.example.org:8443/accounts/password/reset/key/" in mailoutbox[0].body


def test_a_proxy_that_hides_the_scheme_is_told_so_and_not_sent_round_in_circles(visitor):
    answer = visitor.get("/games/")
    assert (answer.status_code, "X-Forwarded-Proto" in answer.text) == (400, True)
    assert visitor.get("/healthz").status_code == 200
    plain = visitor.get("/games/", headers={"X-Forwarded-Proto": "http"})
    assert plain["Location"] == "https://club.example.org:8443/games/"


def test_a_name_that_the_site_does_not_know_is_explained(client):
    answer = client.get("/", headers={"Host": "192.0.2.7:8000"})
    assert (answer.status_code, "STRUGGLE_HOSTS" in answer.text) == (400, True)
