from datetime import date
from functools import cached_property
from typing import ClassVar
from zoneinfo import ZoneInfo

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models, transaction
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.account_settings import BASE_CURRENCY, TIME_ZONE
from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.contract import External
from stockmaniac.registry.preferences import Preferences


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)

    def add(
        self, username: str, password: str, *, admin: bool = False, restricted: bool = False
    ) -> "User":
        """Create an account. Unless it is restricted, it is granted every plugin."""
        user = User(username=username, is_admin=admin)
        user.set_password(password)
        with transaction.atomic():
            user.full_clean()
            user.save()
            if not restricted:
                AclRecord.objects.bulk_create(
                    AclRecord(user=user, plugin=plugin.name, granted=True)
                    for plugin in catalog.under_acl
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
    created = models.DateTimeField(default=timezone.now)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="one_user_for_each_name",
                violation_error_message=_("There is already an account of this name."),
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
        granted -= {plugin.name for plugin in catalog.of_type(External) if plugin.admins_only}
        return frozenset(
            name
            for name, plugin in catalog.plugins.items()
            if name in granted or not plugin.under_acl
        )

    @property
    def base_currency(self) -> str:
        return self.preferences[BASE_CURRENCY]

    @property
    def today(self) -> date:
        return timezone.localdate(timezone=ZoneInfo(self.preferences[TIME_ZONE]))


class AclRecord(models.Model):
    """Whether a user may use a plugin. No record means no."""

    user = models.ForeignKey(User, models.CASCADE, related_name="acl")
    plugin = models.CharField(max_length=60)
    granted = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "plugin"], name="one_acl_record")]
