"""Asking for the password again before a sensitive page."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account.authentication import get_authentication_records
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpResponse
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import Request

View = Callable[..., HttpResponse]

_SECONDS_TO_FILL_IN_A_FORM = 900


def asks_password(view: View) -> View:
    """The view needs the password to have been typed again in the last few minutes.

    allauth's own decorator would keep a POST in the session, passwords included, and later
    replay it without asking the ACL.
    """

    @wraps(view)
    def guarded(request: Request, **arguments: Any) -> HttpResponse:
        is_post = request.method == "POST"
        grace = _SECONDS_TO_FILL_IN_A_FORM if is_post else 0
        oldest = time.time() - settings.ACCOUNT_REAUTHENTICATION_TIMEOUT - grace
        records = get_authentication_records(request, request.user)
        if any(each.get("reauthenticated") and each["at"] > oldest for each in records):
            return view(request, **arguments)
        if is_post:
            messages.warning(request, _("Nothing was saved. Confirm, and then send it again."))
        return redirect_to_login(request.get_full_path(), "account_reauthenticate")

    return guarded
