"""Behind an HTTPS proxy: makes up for, or explains, what its default configuration leaves out."""

from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port

from tournament.site.web.middleware import View

_LOOPBACK = {"localhost", "127.0.0.1", "[::1]"}


def behind_proxy(get_response: View) -> View:
    if not settings.BEHIND_PROXY:
        raise MiddlewareNotUsed
    public = urlsplit(settings.SITE_URL)
    advice = (
        f"This site is at {settings.SITE_URL}/\n"
        "If that is where you are, its proxy must send the header X-Forwarded-Proto. See docs/hosting.md.\n"
    )

    def as_the_browser_sent_it(request: HttpRequest) -> HttpResponse:
        # nginx and Apache send the address that they forward to, and links in account mail would lead there.
        name, _ = split_domain_port(request.META.get("HTTP_HOST", ""))
        if name in _LOOPBACK or name == public.hostname:
            request.META["HTTP_HOST"] = public.netloc
        if "HTTP_X_FORWARDED_PROTO" in request.META or request.is_secure() or request.path == "/healthz":
            return get_response(request)
        return HttpResponse(advice, "text/plain", status=400)  # A redirect to HTTPS would come back here.

    return as_the_browser_sent_it
