"""What the pages with a form share."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm
from django.http import HttpRequest, QueryDict

from tournament.work.changes import Forbidden, Refused


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Show a service's refusal above the form, so that nothing typed is lost."""
    try:
        yield
    except Forbidden:
        raise
    except Refused as refusal:
        form.add_error(None, str(refusal))
