"""Finding the member whom someone has named."""

from typing import Any

from django import forms

from tournament.accounts.models import User
from tournament.work.changes import Refused


def find_player(username: str) -> User:
    if user := User.objects.filter(username__iexact=username.strip(), is_active=True).first():
        return user
    raise Refused(f"Nobody here has the username '{username}'.")


class PlayerField(forms.CharField):
    """Takes a username, and gives its user."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=150, **options)

    def clean(self, value: Any) -> User:
        try:
            return find_player(super().clean(value))
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
