"""Who is calling, and how much of what their user may do the token allows."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.db.models import TextChoices
from django.http import Http404, HttpRequest
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.middleware import refusal
from stockmaniac.accounts.models import User
from stockmaniac.ledger.scope import Scope
from stockmaniac.registry.catalog import catalog


class Permission(TextChoices):
    """What OAuth, and so the manual, calls a scope. In the code that word is the ledger's."""

    PORTFOLIOS = "portfolios", _("See the list of portfolios")
    HOLDINGS = "holdings", _("See holdings, performance, securities and prices")
    TRANSACTIONS = "transactions", _("See the history of transactions")
    DOCUMENTS = "documents", _("Read documents")
    NEWS = "news", _("Read news")
    ALERTS = "alerts", _("See alerts")
    UPDATES = "updates", _("See how updates stand, and ask for them")
    WRITE = "write", _("Add and change transactions, securities and prices")


BY_DEFAULT = (Permission.PORTFOLIOS, Permission.HOLDINGS, Permission.TRANSACTIONS)
BEYOND_PORTFOLIOS = frozenset({Permission.NEWS, Permission.ALERTS, Permission.UPDATES})
"""These tell of the whole account, so a grant for chosen portfolios cannot have them."""


class _ConfinedScope(Scope):
    """A grant for chosen portfolios reaches as far as a guest in them would, and no further."""

    @property
    def is_guest(self) -> bool:
        return True


@dataclass(frozen=True)
class Caller:
    """It is made anew for each request, so a changed ACL or share holds at once."""

    user: User
    permissions: frozenset[Permission]
    portfolio_ids: frozenset[int] | None
    """None for all that the user can reach."""
    grant_id: int
    name: str
    """Of the token or the app."""

    def demand(self, plugin: str, permissions: Iterable[Permission] = ()) -> None:
        """Raise PermissionDenied unless the user has the plugin, and the token the permissions."""
        if plugin not in self.user.permitted:
            raise refusal(catalog.plugins[plugin])
        if lacking := [each.value for each in permissions if each not in self.permissions]:
            raise PermissionDenied(_("This token lacks the scope “%s”.") % lacking[0])

    def scope(self, portfolio_ids: Collection[int] = ()) -> Scope:
        """Those portfolios, which must have one owner; without any, all of the user's own."""
        if not portfolio_ids:
            return self._confine(Scope.of(self.user))
        scope = self._confine(Scope.reaching(self.user, min(portfolio_ids))).only(portfolio_ids)
        if scope.portfolios().count() < len(set(portfolio_ids)):
            raise Http404
        return scope

    def scopes(self) -> list[Scope]:
        """The user's own portfolios, and then each one that is shared with them."""
        shared = map(self._confine, Scope.shared_with(self.user).values())
        return [self.scope(), *(scope for scope in shared if scope.portfolio_ids)]

    def _confine(self, scope: Scope) -> Scope:
        if self.portfolio_ids is None:
            return scope
        return _ConfinedScope(**vars(scope)).only(self.portfolio_ids)


class ApiRequest(HttpRequest):
    """A request as a route gets it: with a valid token that may use the route."""

    caller: Caller
