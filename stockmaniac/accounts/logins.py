"""The session engine, and an account's logins. Nothing here is written by an ordinary request."""

from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends import db
from django.http import HttpRequest
from django.utils import timezone

from stockmaniac.accounts.models import Login, User

_ORIGIN = "origin"
# In this order, since each claims to be some of the later ones too.
_BROWSERS = {"Edg": "Edge", "Firefox": "Firefox", "Chrome": "Chrome", "Safari": "Safari"}
_SYSTEMS = ("Android", "iPhone", "iPad", "Windows", "Mac", "Linux")


class SessionStore(db.SessionStore):
    @classmethod
    def get_model_class(cls) -> type[Login]:
        return Login

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        login: Any = super().create_model_instance(data)
        login.user_id = data.get(SESSION_KEY)
        return login


@dataclass(frozen=True)
class OpenLogin:
    row: Login
    since: datetime
    address: str
    device: str

    @property
    def handle(self) -> str:
        """Names it on a page, where its key would let a reader take it over."""
        return sha256(self.row.session_key.encode()).hexdigest()[:16]


def address_of(request: HttpRequest | None) -> str:
    return str(request.META.get("REMOTE_ADDR", ""))[:45] if request else ""


def note_origin(request: HttpRequest) -> None:
    agent = request.headers.get("User-Agent", "")
    browser = next((name for mark, name in _BROWSERS.items() if mark in agent), "")
    system = next((name for name in _SYSTEMS if name in agent), "")
    device = ", ".join(filter(None, (browser, system))) or agent[:40]
    request.session[_ORIGIN] = timezone.now().timestamp(), address_of(request), device


def open_logins(user: User) -> list[OpenLogin]:
    """Newest first."""
    logins = []
    for row in user.logins.filter(expire_date__gt=timezone.now()):
        if origin := row.get_decoded().get(_ORIGIN):
            since, address, device = origin
            logins.append(OpenLogin(row, datetime.fromtimestamp(since, UTC), address, device))
    return sorted(logins, key=lambda login: login.since, reverse=True)


def end_logins(user: User, *, keep: str | None = None) -> None:
    """Sign the account out everywhere, but in the session with that key."""
    user.logins.exclude(session_key=keep or "").delete()
