"""Do before serving what the first visitors would otherwise wait for."""

import logging
from time import monotonic

from django.db import connection
from django.db.models import F

from stockmaniac.accounts.middleware import Request, writing_for
from stockmaniac.accounts.models import User
from stockmaniac.pages.main import main_page

MOST_USERS = 5
SECONDS = 0.3
"""After this long no further book is begun."""

logger = logging.getLogger(__name__)


def warm_up() -> None:
    """Render the main page of those who signed in last. That loads templates and their books."""
    deadline = monotonic() + SECONDS
    users = User.objects.filter(is_active=True).order_by(F("last_login").desc(nulls_last=True))
    for user in users[:MOST_USERS]:
        request = Request()
        request.user, request.preferences = user, user.preferences
        try:
            with writing_for(user.preferences):
                main_page(request)
        except Exception:  # one book's fault must not keep everyone out
            logger.exception("The main page of account %d could not be prepared", user.pk)
        if monotonic() > deadline:
            break
    connection.close()
