"""The privacy switch. It belongs to a screen, so a cookie holds it, and it outlasts a login."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

PRIVACY_COOKIE = f"{settings.SESSION_COOKIE_NAME}_hides_amounts"


@require_POST
def switch_privacy(request: HttpRequest) -> HttpResponse:
    back = request.POST.get("next", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    response = redirect(back if is_ours else "main")
    if "hide" in request.POST:
        response.set_cookie(
            PRIVACY_COOKIE,
            "yes",
            max_age=timedelta(400),  # the longest that browsers keep one
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    else:
        response.delete_cookie(PRIVACY_COOKIE, samesite="Lax")
    return response
