import re
from datetime import date
from functools import cached_property
from typing import ClassVar
from zoneinfo import ZoneInfo

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.base_session import AbstractBaseSession
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models.functions import Lower
from django.db.models.lookups import IRegex
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.account_settings import BASE_CURRENCY, TIME_ZONE
from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.preferences import Preferences
from stockmaniac.registry.setting_types import Lines

# A setting, though on no page, because every request has read the settings anyway.
DECIDED_PLUGINS = Lines("acl.decided_plugins", "", ())
NAME_IS_TAKEN = _("There is already an account of this name.")


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username or "")

    def add(
        self, username: str, password: str | None, *, admin: bool = False, restricted: bool = False
    ) -> "User":
        """Create an account. Unless it is restricted, it is granted every plugin."""
        user = User(username=username, is_admin=admin)
        user.set_password(password)
        with transaction.atomic():
            user.full_clean()
            if self.filter(username__iexact=user.username).exists():
                raise ValidationError(NAME_IS_TAKEN)
            if not self.filter(is_admin=False).exists():  # so nobody lacks a newer plugin
                Preferences()[DECIDED_PLUGINS] = [plugin.name for plugin in catalog.grantable]
            user.save()
            if not restricted:
                AclRecord.objects.bulk_create(
                    AclRecord(user=user, plugin=plugin.name, granted=True)
                    for plugin in catalog.grantable
                )
        return user


class User(AbstractBaseUser):
    """An account. It is loaded anew for each request, so what it caches cannot outlast one."""

    username = models.CharField(
        _("User name"), max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    email = models.EmailField(_("E-mail"), blank=True)
    is_active = models.BooleanField(default=True)
    is_admin = models.BooleanField(default=False)
    must_change_password = models.BooleanField(default=False)  # since an admin knows it
    created = models.DateTimeField(default=timezone.now)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="one_user_for_each_name",
                violation_error_message=NAME_IS_TAKEN,
            )
        ]

    @cached_property
    def preferences(self) -> Preferences:
        return Preferences(self.pk)

    @cached_property
    def permitted(self) -> frozenset[str]:
        """The names of the plugins that this user may use."""
        if self.is_admin:
            return frozenset(catalog.plugins)
        granted = set(self.acl.filter(granted=True).values_list("plugin", flat=True))
        granted &= {plugin.name for plugin in catalog.grantable}
        return frozenset(
            name
            for name, plugin in catalog.plugins.items()
            if name in granted or not plugin.under_acl
        )

    @property
    def base_currency(self) -> str:
        return self.preferences[BASE_CURRENCY]

    @property
    def time_zone(self) -> ZoneInfo:
        return ZoneInfo(self.preferences[TIME_ZONE])

    @property
    def today(self) -> date:
        return timezone.localdate(timezone=self.time_zone)


class _InAnyCase(IRegex):
    """SQLite's `iexact` knows only A to Z, and so takes Änne and änne for two people."""

    def get_prep_lookup(self) -> str:
        return f"^{re.escape(self.rhs)}$"


# In place of `iexact`, because that is how allauth looks a name up.
User._meta.get_field("username").register_lookup(_InAnyCase, "iexact")


class AclRecord(models.Model):
    """Whether a user may use a plugin. No record means no."""

    user = models.ForeignKey(User, models.CASCADE, related_name="acl")
    plugin = models.CharField(max_length=60)
    granted = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "plugin"], name="one_acl_record")]


class Login(AbstractBaseSession):
    """Django's session, with its account, so that an account's logins can be listed and ended."""

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="logins")

    @classmethod
    def get_session_store_class(cls) -> type[SessionBase]:
        from stockmaniac.accounts.logins import SessionStore

        return SessionStore


class Event(models.Model):
    """A line in the log of logins and of changes to accounts. It never holds a secret."""

    class Kind(models.TextChoices):
        SIGNED_IN = "signed_in", _("Signed in")
        WRONG_PASSWORD = "wrong_password", _("Wrong password")
        WRONG_CODE = "wrong_code", _("Wrong code for the second factor")
        UNKNOWN_NAME = "unknown_name", _("Sign-in with an unknown name")
        TURNED_AWAY = "turned_away", _("Sign-in while disabled")
        SIGNED_OUT = "signed_out", _("Signed out everywhere")
        PASSWORD_CHANGED = "password_changed", _("Password changed")
        EMAIL_CHANGED = "email_changed", _("E-mail changed")
        FACTOR_ADDED = "factor_added", _("Second factor set up")
        FACTOR_REMOVED = "factor_removed", _("Second factor removed")
        LINKED = "linked", _("Single sign-on linked")
        UNLINKED = "unlinked", _("Single sign-on unlinked")
        ADDED = "added", _("Account added")
        DISABLED = "disabled", _("Account disabled")
        ENABLED = "enabled", _("Account enabled")
        DELETED = "deleted", _("Account deleted")
        PROMOTED = "promoted", _("Made an admin")
        DEMOTED = "demoted", _("No longer an admin")
        PASSWORD_RESET = "password_reset", _("Password reset")
        FACTOR_RESET = "factor_reset", _("Second factor reset")
        GRANTED = "granted", _("Plugins granted")
        PROHIBITED = "prohibited", _("Plugins prohibited")
        RECORDS_REMOVED = "records_removed", _("Plugins reset to “Not granted”")
        DEFAULTS_CHANGED = "defaults_changed", _("Defaults changed")

    at = models.DateTimeField(default=timezone.now, db_index=True)
    kind = models.CharField(max_length=30, choices=Kind)
    account = models.ForeignKey(User, models.CASCADE, null=True, related_name="events")
    # A name, so that what an admin did stays theirs after their account has gone.
    admin = models.CharField(max_length=150, blank=True)
    address = models.CharField(max_length=45, blank=True)  # empty from the command line
    detail = models.TextField(blank=True)
    untold = models.BooleanField(default=False)  # until its account next signs in

    class Meta:
        ordering = ["-pk"]
