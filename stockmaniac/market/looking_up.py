"""Asking a source about a symbol now, for a user who waits. Nothing is stored."""

from datetime import timedelta

from stockmaniac.accounts.models import User
from stockmaniac.market.sources import History, source_named
from stockmaniac.updater.status import count_wish

_LOOKED_BACK = timedelta(days=30)


def recent_history(user: User, source: str, symbol: str) -> History:
    """Or FetchError, also if the user has asked too often."""
    count_wish(user)
    return source_named(source).history(symbol, user.today - _LOOKED_BACK)
