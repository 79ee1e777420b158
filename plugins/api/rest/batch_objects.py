"""What a batch may hold, and how each object enters the importer's statement."""

from typing import Annotated, Any, Literal, Self

from django.utils.translation import gettext as _
from pydantic import (
    Field,
    StrictBool,
    StringConstraints,
    TypeAdapter,
    ValidationInfo,
    field_validator,
    model_validator,
)

from stockmaniac.accounting.entries import CostMethod, Kind
from stockmaniac.accounting.restating import AS_TRADED
from stockmaniac.accounting.series import Series
from stockmaniac.api.callers import Caller
from stockmaniac.api.shapes import Day, Input, Number
from stockmaniac.importing.problems import Source
from stockmaniac.importing.statement import (
    Identity,
    PortfolioRow,
    PriceRows,
    RateRows,
    SecurityRow,
    Statement,
    TransactionRow,
)
from stockmaniac.ledger.scope import Scope
from stockmaniac.plugins.api.rest.kinds import demand_entering
from stockmaniac.plugins.api.rest.transaction_shapes import Currency, Terms

Name = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=200, pattern=r"^[^\x00]*$")
]


class _Object(Input):
    def demand(self, caller: Caller, scope: Scope) -> None:
        """Raise PermissionDenied unless the user could enter it on a page."""
        caller.demand("object_manager")

    def add_to(self, statement: Statement, source: Source) -> None:
        raise NotImplementedError

    def _given(self, *names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(self, name)) not in {None, ""}}


class _OfSecurity(_Object):
    symbol: Name = ""
    """This or the ISIN names the security. One that is not known yet is added."""
    isin: Name = ""

    @property
    def identity(self) -> Identity:
        return Identity(self.symbol, self.isin.upper())


class PortfolioObject(_Object):
    """Adds a portfolio, or changes the one of that name."""

    object: Literal["portfolio"]
    name: Name
    tracks_cash: StrictBool | None = None
    cost_method: CostMethod | None = None

    def demand(self, caller: Caller, scope: Scope) -> None:
        """Portfolios are under no ACL entry."""

    def add_to(self, statement: Statement, source: Source) -> None:
        values = self._given("tracks_cash", "cost_method")
        statement.portfolios.append(PortfolioRow(source, self.name, values))


class SecurityObject(_OfSecurity):
    """Adds a security, or changes the one of that symbol or ISIN."""

    object: Literal["security"]
    name: Name = ""
    currency: Currency = ""
    multiplier: Number | None = None

    def add_to(self, statement: Statement, source: Source) -> None:
        values = self._given("name", "currency", "multiplier")
        statement.securities.append(SecurityRow(source, self.identity, values))


class PricesObject(_OfSecurity):
    """Adds or replaces one's own prices of a security."""

    object: Literal["prices"]
    closes: dict[Day, Number]
    """By day, in the security's currency, as traded then."""

    def add_to(self, statement: Statement, source: Source) -> None:
        statement.prices.append(PriceRows(source, self.identity, _series(self.closes), AS_TRADED))


class RatesObject(_Object):
    """Adds or replaces one's own exchange rates."""

    object: Literal["rates"]
    base: Currency
    quote: Currency
    rates: dict[Day, Number]
    """By day: what one of the base cost in the quote currency."""

    def add_to(self, statement: Statement, source: Source) -> None:
        statement.rates.append(RateRows(source, self.base, self.quote, _series(self.rates)))


class TransactionObject(Terms, _OfSecurity):
    """A transaction or a corporate action. One that was imported before is not added again."""

    object: Literal["transaction"]
    type: Kind
    date: Day
    portfolio: Name = Field("", validate_default=True)
    """Its name. One that is not known yet is added. A split needs none."""
    to_portfolio: Name = ""
    to_symbol: Name = ""
    id: Name = ""
    """The sender's own. It tells apart equal transactions that come in different batches."""
    is_no_duplicate: StrictBool = False
    """Book it even if the book has one much like it, typed or from another source."""

    @field_validator("portfolio")
    @classmethod
    def _is_named(cls, name: str, so_far: ValidationInfo) -> str:
        """Or the importer would make one up."""
        if not name and so_far.data.get("type") is not Kind.SPLIT:
            raise ValueError(_("This field is required."))
        return name

    @model_validator(mode="after")
    def _has_its_ratio(self) -> Self:
        """The importer would ask for a quantity, which is where its tables have the ratio."""
        if self.ratio is None and (self.type is Kind.SPLIT or self.to_symbol):
            raise ValueError(_("Give the ratio of new shares to old."))
        return self

    def demand(self, caller: Caller, scope: Scope) -> None:
        demand_entering(caller, scope, self.type, has_security=bool(self.identity))

    def add_to(self, statement: Statement, source: Source) -> None:
        values = {k: v for k, v in self.columns("type", "date").items() if v not in {None, ""}}
        places = self.portfolio, self.to_portfolio
        row = TransactionRow(source, *places, self.identity, values, self.id)
        statement.transactions.append(row._replace(to_security=Identity(self.to_symbol)))


BatchObject = Annotated[
    PortfolioObject | SecurityObject | PricesObject | RatesObject | TransactionObject,
    Field(discriminator="object"),
]
BATCH_OBJECT: TypeAdapter[BatchObject] = TypeAdapter(BatchObject)


class BatchContent(Input):
    objects: list[BatchObject]
    """In any order, except that the transactions of one day count in theirs."""


def _series(points: dict[Day, Number]) -> Series:
    return Series.from_dates({day: float(value) for day, value in points.items()})
