"""Adding, changing and deleting accounts."""

from collections.abc import Callable

from allauth.mfa.models import Authenticator
from django.contrib import messages
from django.contrib.auth import logout
from django.core.exceptions import ValidationError
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from stockmaniac.accounts.administration import BELONGINGS, Administration, is_last_admin
from stockmaniac.accounts.confirming import asks_password
from stockmaniac.accounts.middleware import Request
from stockmaniac.accounts.models import User
from stockmaniac.pages.paging import page_of
from stockmaniac.pages.parameters import posted
from stockmaniac.plugins.user_manager.forms import AddAccountForm, DeleteForm, ResetForm
from stockmaniac.registry.catalog import catalog


def list_accounts(request: Request) -> HttpResponse:
    context = {"page": page_of(request, _accounts()), "plugins": catalog.grantable}
    return render(request, "user_manager/accounts.html", context)


@asks_password
def add_account(request: Request) -> HttpResponse:
    form = AddAccountForm(posted(request))
    if form.is_valid():
        options = form.cleaned_data.copy()
        try:
            user = Administration.of(request).add(options.pop("username"), **options)
        except ValidationError as error:
            form.add_error("username", error.messages)
        else:
            messages.success(request, _("%s can sign in now.") % user)
            is_bare = options["restricted"] and not user.is_admin
            return redirect("user_manager:grants" if is_bare else "user_manager:index")
    return render(request, "user_manager/new.html", {"form": form})


@asks_password
def manage_account(request: Request, pk: int) -> HttpResponse:
    user, admin = get_object_or_404(_accounts(), pk=pk), Administration.of(request)
    form = ResetForm(request.POST if "reset_password" in request.POST else None)
    deeds: dict[str, tuple[Callable[[], None], str]] = {
        "enable": (lambda: admin.set_active(user, active=True), _("%s can sign in again.")),
        "disable": (lambda: admin.set_active(user, active=False), _("%s is disabled.")),
        "promote": (lambda: admin.set_admin(user, admin=True), _("%s is an admin.")),
        "demote": (lambda: admin.set_admin(user, admin=False), _("%s is no longer an admin.")),
        "reset_factor": (
            lambda: admin.reset_second_factor(user),
            _("%s has no second factor now."),
        ),
    }
    if form.is_valid():
        deeds["reset_password"] = (
            lambda: admin.reset_password(user, form.cleaned_data["password"]),
            _("The password of %s is reset, and is to be changed at the next login."),
        )
    for button, (deed, success) in deeds.items():
        if button in request.POST:
            return _carry_out(request, deed, success % user, then=request.path)
    context = {"account": user, "form": form, "is_last_admin": is_last_admin(user)}
    return render(request, "user_manager/account.html", context)


@asks_password
def delete_account(request: Request, pk: int) -> HttpResponse:
    user, admin = get_object_or_404(User, pk=pk), Administration.of(request)
    form = DeleteForm(posted(request), user)
    if form.is_valid():
        success = _("%s is deleted.") % user
        return _carry_out(request, lambda: admin.delete(user), success, then="user_manager:index")
    numbers = [(belonging.title, belonging.number(user)) for belonging in BELONGINGS]
    context = {"account": user, "form": form, "belongings": [row for row in numbers if row[1]]}
    return render(request, "user_manager/delete.html", context)


def _accounts() -> QuerySet[User]:
    grants = Q(acl__granted=True, acl__plugin__in=[plugin.name for plugin in catalog.grantable])
    return User.objects.annotate(
        has_second_factor=Exists(Authenticator.objects.filter(user=OuterRef("pk"))),
        grants=Count("acl", filter=grants),
    ).order_by(Lower("username"))


def _carry_out(request: Request, deed: Callable[[], None], success: str, then: str) -> HttpResponse:
    try:
        deed()
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect(request.path)
    # The admin may have done it to their own account.
    if not request.session.exists(request.session.session_key or ""):
        logout(request)
        then = "account_login"
    elif not User.objects.filter(pk=request.user.pk, is_admin=True).exists():
        then = "main"
    messages.success(request, success)
    return redirect(then)
