"""How allauth sends its mail. A mail server that is down or missing must stop nobody from signing up."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.contrib import messages
from django.http import HttpRequest

from tournament.accounts.mail import has_mail_server, in_plain_words, is_wrong_address

logger = logging.getLogger(__name__)

_UNSENT = "account_mail_unsent"


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as fault:
            logger.error("The mail server did not take account mail. %s", in_plain_words(fault))
            if is_wrong_address(fault):
                self._own_up(f"There is no mailbox at {email}. Check its spelling.")
            else:
                self._own_up("The mail could not be sent just now. Ask for it again later.")
            return
        if not has_mail_server():
            # A newcomer can play without the mail, and need not be troubled.
            self._own_up(
                "" if template_prefix.endswith("signup") else "This site sends no mail. Ask its host."
            )

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        if not (getattr(request, _UNSENT, False) and str(message_template).endswith("_sent.txt")):
            super().add_message(request, level, message_template, *args, **kwargs)

    def _own_up(self, words: str) -> None:
        setattr(self.request, _UNSENT, True)
        messages.warning(self.request, words)
