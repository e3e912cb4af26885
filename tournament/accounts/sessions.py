"""Django's own sessions and allauth's own sign-in, with the two queries of every request prepared."""

from allauth.account import auth_backends
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from tournament.accounts.models import User
from tournament.work.prepared import Prepared

_sessions_with = Prepared(Session.objects.filter(pk="key"))
_users_with = Prepared(User.objects.filter(pk=0))


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        for session in _sessions_with(self.session_key or ""):
            if session.expire_date > timezone.now():
                return session
        self._session_key = None  # A key that the visitor chose is never adopted.
        return None

    def create(self) -> None:
        """Django removes expired sessions only for a host who runs `clearsessions`."""
        self.clear_expired()
        super().create()


class AuthenticationBackend(auth_backends.AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> User | None:
        return next(filter(self.user_can_authenticate, _users_with(user_id)), None)
