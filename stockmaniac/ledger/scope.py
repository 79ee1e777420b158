"""Who is looking at whose records. Every read and write of a book starts from a Scope."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import CONVERSIONS, Kind
from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Portfolio, Security, Share, Transaction

_BEYOND_ONE_PORTFOLIO = frozenset({Kind.SPLIT, Kind.TRANSFER, *CONVERSIONS})


def shares_with(guest: User) -> QuerySet[Share]:
    """What others share with this user. A disabled owner could not take it back, so theirs rest."""
    shares = Share.objects.filter(
        guest=guest, portfolio__deleted=False, portfolio__owner__is_active=True
    )
    return shares.select_related("portfolio__owner").order_by("portfolio__name", "pk")


@dataclass(frozen=True)
class Scope:
    """Some or all portfolios of one owner. Figures come in the owner's currency."""

    viewer: User
    owner: User
    portfolio_ids: frozenset[int] | None = None
    """None for all of them."""
    may_write: bool = True

    @classmethod
    def of(cls, user: User) -> "Scope":
        """Everything that the user owns."""
        return cls(user, user)

    @classmethod
    def reaching(cls, user: User, portfolio_id: int) -> "Scope":
        """The widest scope in which the user can see that portfolio. Without one, 404."""
        scope = cls.of(user)
        if scope.portfolios().filter(pk=portfolio_id).exists():
            return scope
        return cls._through(user, get_object_or_404(shares_with(user), portfolio=portfolio_id))

    @classmethod
    def first_for(cls, user: User) -> "Scope":
        """What to show before the user has chosen: their own, or lacking that, a shared one."""
        own = cls.of(user)
        share = None if own.portfolios().exists() else shares_with(user).first()
        return cls._through(user, share) if share else own

    @classmethod
    def shared_with(cls, user: User) -> dict[Portfolio, "Scope"]:
        """Each portfolio that others share with the user, by name, with its own scope."""
        return {share.portfolio: cls._through(user, share) for share in shares_with(user)}

    @classmethod
    def _through(cls, guest: User, share: Share) -> "Scope":
        return cls(guest, share.portfolio.owner, frozenset({share.portfolio_id}), share.may_write)

    @property
    def is_guest(self) -> bool:
        return self.viewer.pk != self.owner.pk

    def includes(self, portfolio_id: int | None) -> bool:
        """Whether one of the owner's portfolios is inside."""
        return self.portfolio_ids is None or portfolio_id in self.portfolio_ids

    def demand_writing(self) -> None:
        """Raise PermissionDenied for a guest who may only read."""
        if not self.may_write:
            raise PermissionDenied(_("This portfolio is shared with you for reading only."))

    def may_enter(self, kind: Kind) -> bool:
        """A guest enters nothing that has an effect outside their portfolio."""
        return not self.is_guest or kind not in _BEYOND_ONE_PORTFOLIO

    def only(self, portfolio_ids: Iterable[int]) -> "Scope":
        """A narrower scope. It can never be a wider one."""
        return replace(self, portfolio_ids=frozenset(filter(self.includes, portfolio_ids)))

    def portfolios(self) -> QuerySet[Portfolio]:
        portfolios = Portfolio.objects.filter(owner=self.owner, deleted=False)
        if self.portfolio_ids is None:
            return portfolios
        return portfolios.filter(pk__in=self.portfolio_ids)

    def securities(self) -> QuerySet[Security]:
        """All of the owner's; for a guest, only those in the portfolios."""
        securities = Security.objects.filter(owner=self.owner)
        if not self.is_guest:
            return securities
        return securities.filter(self._is_booked("pk"))

    def transactions(self, *, splits: bool = True) -> QuerySet[Transaction]:
        """Those of the portfolios, transfers into them, and the splits of their securities."""
        if not splits:
            return self._booked()
        if self.portfolio_ids is None:
            deleted = Portfolio.objects.filter(owner=self.owner, deleted=True)
            return self._live().exclude(portfolio__in=deleted)
        return self._booked() | self._live().filter(self._is_booked("security"), portfolio=None)

    def _is_booked(self, column: str) -> Q:
        """Whether the security in that column has been in the portfolios."""
        old, new = (self._booked().values(name) for name in ("security", "to_security"))
        return Q((f"{column}__in", old)) | Q((f"{column}__in", new))

    def _booked(self) -> QuerySet[Transaction]:
        inside = self.portfolios().values("pk")
        return self._live().filter(Q(portfolio__in=inside) | Q(to_portfolio__in=inside))

    def _live(self) -> QuerySet[Transaction]:
        return Transaction.objects.filter(owner=self.owner, deleted=False)
