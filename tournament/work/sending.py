"""Reading what a person sent, from a form or to the API."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest, QueryDict
from rest_framework.request import Request
from rest_framework.serializers import Serializer

from tournament.work.changes import Forbidden, Refused

Shape = Serializer[Any]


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


def sent(request: Request, shape: type[Shape]) -> dict[str, Any]:
    """The body of an API request, once it has been checked."""
    serializer = shape(data=request.data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
