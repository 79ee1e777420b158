"""What an admin does to accounts, from a page or the command line. Each deed is logged."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from stockmaniac.accounts.logins import address_of, end_logins
from stockmaniac.accounts.models import AclRecord, Event, User
from stockmaniac.registry.hooks import Hook

_ACL_EVENTS = {
    True: Event.Kind.GRANTED,
    False: Event.Kind.PROHIBITED,
    None: Event.Kind.RECORDS_REMOVED,
}
_TOLD_AT_NEXT_LOGIN = frozenset({Event.Kind.PASSWORD_RESET, Event.Kind.FACTOR_RESET})


class Belonging(NamedTuple):
    """A line of what will go with an account. The rows themselves go by CASCADE."""

    title: StrOrPromise
    number: Callable[[User], int]


BELONGINGS = Hook[Belonging]()

ACCOUNT_DELETED = Hook[Callable[[], None]]()
"""Each removes the shared rows that nobody uses any more, in the deleting transaction."""

ACCESS_WITHDRAWN = Hook[Callable[[User], None]]()
"""Each ends what lets others act for an account that is being reset or disabled."""


@dataclass(frozen=True)
class Administration:
    """One admin at work. What is refused raises a ValidationError."""

    admin: str = ""
    address: str = ""

    @classmethod
    def of(cls, request: HttpRequest) -> "Administration":
        return cls(request.user.get_username(), address_of(request))

    @transaction.atomic
    def add(
        self, name: str, password: str, *, admin: bool, restricted: bool, temporary: bool = False
    ) -> User:
        user = User.objects.add(name, password, admin=admin, restricted=restricted)
        _store(user, must_change_password=temporary)
        self.record(Event.Kind.ADDED, user)
        if admin:
            self.record(Event.Kind.PROMOTED, user)
        return user

    @transaction.atomic
    def set_active(self, user: User, *, active: bool) -> None:
        if not active:
            _keep_an_admin_besides(user)
            _withdraw_access(user)
        if user.is_active != active:
            _store(user, is_active=active)
            self.record(Event.Kind.ENABLED if active else Event.Kind.DISABLED, user)

    @transaction.atomic
    def set_admin(self, user: User, *, admin: bool) -> None:
        if not admin:
            _keep_an_admin_besides(user)
        if user.is_admin != admin:
            _store(user, is_admin=admin)
            self.record(Event.Kind.PROMOTED if admin else Event.Kind.DEMOTED, user)

    def reset_password(self, user: User, password: str, *, temporary: bool = True) -> None:
        """Also cuts the link for single sign-on, through which an intruder could return."""
        user.set_password(password)  # slow, so before the write lock
        with transaction.atomic():
            _store(user, password=user.password, must_change_password=temporary)
            SocialAccount.objects.filter(user=user).delete()
            _withdraw_access(user)
            self.record(Event.Kind.PASSWORD_RESET, user)

    @transaction.atomic
    def reset_second_factor(self, user: User) -> None:
        removed, _by_model = Authenticator.objects.filter(user=user).delete()
        if removed:
            _withdraw_access(user)
            self.record(Event.Kind.FACTOR_RESET, user)

    @transaction.atomic
    def delete(self, user: User) -> None:
        _keep_an_admin_besides(user)
        user.delete()
        for tidy_up in ACCOUNT_DELETED:
            tidy_up()
        _purge_search_indexes()
        self.record(Event.Kind.DELETED, None, user.username)

    @transaction.atomic
    def set_acl(self, user: User, plugins: Collection[str], *, granted: bool | None) -> int:
        """Grant, prohibit, or with None remove the records. Gives how many have changed."""
        before = dict(user.acl.values_list("plugin", "granted"))
        changed = sorted(name for name in plugins if before.get(name) is not granted)
        if changed:
            user.acl.filter(plugin__in=changed).delete()
            if granted is not None:
                AclRecord.objects.bulk_create(
                    AclRecord(user=user, plugin=name, granted=granted) for name in changed
                )
            self.record(_ACL_EVENTS[granted], user, ", ".join(changed))
        return len(changed)

    def record(self, kind: Event.Kind, account: User | None, detail: str = "") -> None:
        Event.objects.create(
            kind=kind,
            account=account,
            admin=self.admin,
            address=self.address,
            detail=detail,
            untold=kind in _TOLD_AT_NEXT_LOGIN,
        )


COMMAND_LINE = Administration()


def is_last_admin(user: User) -> bool:
    return list(User.objects.filter(is_admin=True, is_active=True)[:2]) == [user]


def _withdraw_access(user: User) -> None:
    end_logins(user)
    for withdraw in ACCESS_WITHDRAWN:
        withdraw(user)


def _keep_an_admin_besides(user: User) -> None:
    # Locked, or two admins could remove each other at the same moment.
    list(User.objects.filter(is_admin=True).order_by("pk").select_for_update())
    if is_last_admin(user):
        raise ValidationError(
            _("%s is the last admin. Make another account an admin first.") % user
        )


def _purge_search_indexes() -> None:
    """SQLite's full-text indexes keep the words of deleted rows until they are merged."""
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL%fts5%'")
        for (name,) in cursor.fetchall():
            index = connection.ops.quote_name(name)
            cursor.execute(f"INSERT INTO {index}({index}) VALUES ('optimize')")  # noqa: S608 - our own tables


def _store(user: User, **values: object) -> None:
    """Only these columns, so as not to undo what another admin has just done."""
    vars(user).update(values)
    user.save(update_fields=values)
