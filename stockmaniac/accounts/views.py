"""One's own account. These pages need no grant."""

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from stockmaniac.accounts.events import record
from stockmaniac.accounts.forms import EmailForm, PasswordForm
from stockmaniac.accounts.logins import end_logins, open_logins
from stockmaniac.accounts.middleware import Request
from stockmaniac.accounts.models import Event
from stockmaniac.accounts.single_sign_on import links_of

_EVENTS_A_PAGE = 10


def account(request: Request) -> HttpResponse:
    user = request.user
    factors = {each.type: each for each in Authenticator.objects.filter(user=user)}
    codes = factors.get(Authenticator.Type.RECOVERY_CODES)
    context = {
        "has_second_factor": Authenticator.Type.TOTP in factors,
        "codes_left": len(codes.wrap().get_unused_codes()) if codes else 0,
        "is_linked": settings.OIDC_ISSUER and links_of(user).exists(),
        "logins": open_logins(user),
        "page": Paginator(user.events.all(), _EVENTS_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "accounts/account.html", context)


def change_password(request: Request) -> HttpResponse:
    user, form = request.user, PasswordForm(request)
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form})
    was_forced, user.must_change_password = user.must_change_password, False
    user.set_password(form.cleaned_data["password"])
    with transaction.atomic():
        user.save(update_fields=["password", "must_change_password"])
        update_session_auth_hash(request, user)
        end_logins(user, keep=request.session.session_key)
        record(Event.Kind.PASSWORD_CHANGED, user, request)
    messages.success(request, _("Your password is changed, and your other logins have ended."))
    return redirect("main" if was_forced else "account")


def change_email(request: Request) -> HttpResponse:
    user, form = request.user, EmailForm(request, initial={"email": request.user.email})
    if not form.is_valid():
        return render(request, "accounts/email.html", {"form": form})
    user.email = form.cleaned_data["email"]
    user.save(update_fields=["email"])
    record(Event.Kind.EMAIL_CHANGED, user, request)
    messages.success(request, _("Saved."))
    return redirect("account")


@require_POST
def sign_out(request: Request) -> HttpResponse:
    user = request.user
    if "everywhere" in request.POST:
        logout(request)
        end_logins(user)
        record(Event.Kind.SIGNED_OUT, user, request)
        messages.success(request, _("You are signed out everywhere."))
        return redirect("account_login")
    for login in open_logins(user):
        is_this_one = login.row.session_key == request.session.session_key
        if login.handle == request.POST.get("login") and not is_this_one:
            login.row.delete()
            messages.success(request, _("That login has ended."))
    return redirect("account")
