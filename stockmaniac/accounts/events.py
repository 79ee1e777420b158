"""Writing the log of logins and of changes to accounts."""

from datetime import timedelta
from typing import Any

from allauth.mfa import signals as second_factor
from allauth.mfa.models import Authenticator
from allauth.socialaccount.signals import social_account_added
from django.contrib import messages
from django.contrib.auth.signals import user_logged_in, user_login_failed
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from stockmaniac.accounts.account_settings import ACCOUNT_SETTINGS
from stockmaniac.accounts.logins import SessionStore, address_of, note_origin
from stockmaniac.accounts.models import Event, User
from stockmaniac.notation import display
from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.installation import INSTALLATION_SETTINGS

KEPT_FOR = timedelta(days=730)


def record(kind: Event.Kind, account: User | None, request: HttpRequest | None) -> None:
    """Log what someone did with their own account, or tried to."""
    Event.objects.create(kind=kind, account=account, address=address_of(request))


def detail_in_words(event: Event) -> str:
    """The log stores names, which outlast a change of language; people know the titles."""
    if not event.detail or event.kind == Event.Kind.DELETED:
        return event.detail
    titles = titles_by_name()
    return ", ".join(str(titles.get(name, name)) for name in event.detail.split(", "))


def titles_by_name() -> dict[str, StrOrPromise]:
    """Of the plugins and the settings."""
    groups = (ACCOUNT_SETTINGS, *INSTALLATION_SETTINGS, *catalog.with_settings)
    labels = {setting.key: setting.label for group in groups for setting in group.settings}
    return labels | {name: plugin.title for name, plugin in catalog.plugins.items()}


def listen() -> None:
    user_logged_in.connect(_signed_in)
    user_login_failed.connect(_wrong_password)
    second_factor.authentication_failed.connect(_wrong_code)
    second_factor.authenticator_added.connect(_factor_changed)
    second_factor.authenticator_removed.connect(_factor_changed)
    social_account_added.connect(_linked)


def _signed_in(request: HttpRequest, user: User, **kwargs: Any) -> None:
    note_origin(request)
    record(Event.Kind.SIGNED_IN, user, request)
    _tell_of_resets(request, user)
    # Logins are rare and write anyway, which makes them the time to tidy up.
    SessionStore.clear_expired()
    Event.objects.filter(at__lt=timezone.now() - KEPT_FOR, untold=False).delete()


def _tell_of_resets(request: HttpRequest, user: User) -> None:
    untold = user.events.filter(untold=True)
    for event in untold.reverse():
        if event.kind == Event.Kind.PASSWORD_RESET:
            text = _("Your password was reset on %(day)s by %(admin)s.")
        else:
            text = _("Your second factor was removed on %(day)s by %(admin)s.")
        admin = event.admin or _("someone at the server's command line")
        day = display.day(event.at.astimezone(user.time_zone).date())
        messages.warning(request, text % {"day": day, "admin": admin})
    untold.update(untold=False)


def _wrong_password(credentials: dict[str, str], request: HttpRequest, **kwargs: Any) -> None:
    # An unknown name is not kept: often it is a password in the wrong field.
    user = User.objects.filter(username__iexact=credentials.get("username", "")).first()
    if user is None:
        record(Event.Kind.UNKNOWN_NAME, None, request)
    else:
        record(
            Event.Kind.WRONG_PASSWORD if user.is_active else Event.Kind.TURNED_AWAY, user, request
        )


def _wrong_code(request: HttpRequest, user: User, **kwargs: Any) -> None:
    record(Event.Kind.WRONG_CODE, user, request)


def _factor_changed(
    signal: object, request: HttpRequest, user: User, authenticator: Authenticator, **kwargs: Any
) -> None:
    if authenticator.type == Authenticator.Type.TOTP:
        is_new = signal is second_factor.authenticator_added
        record(Event.Kind.FACTOR_ADDED if is_new else Event.Kind.FACTOR_REMOVED, user, request)


def _linked(request: HttpRequest, sociallogin: Any, **kwargs: Any) -> None:
    record(Event.Kind.LINKED, sociallogin.user, request)
