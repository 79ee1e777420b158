"""A transaction as it is sent, alone or in a batch, and as it is told."""

import datetime as dt
import re
from fractions import Fraction
from typing import Annotated, Any

from django.utils.translation import gettext as _
from pydantic import Field, PlainValidator, WithJsonSchema

from stockmaniac.accounting.entries import Kind
from stockmaniac.api.shapes import Day, Figure, Id, Input, Number, Shape
from stockmaniac.ledger.rules import LONGEST_NOTE
from stockmaniac.notation.numbers import POINT

_RATIO = r"^[0-9]{1,18}(\.[0-9]{1,18})?(:[0-9]{1,18}(\.[0-9]{1,18})?)?$"
_TIME = r"^([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?$"
_COLUMNS = {"type": "kind", "date": "day"}


def _ratio(text: object) -> Fraction:
    if (
        isinstance(text, str)
        and re.fullmatch(_RATIO, text)
        and not re.search(r"(^|:)[0.]+(:|$)", text)
    ):
        return POINT.parse_ratio(text)
    raise ValueError(_("Give new shares for old in a string, such as “4” or “1:10”."))


def _time(text: object) -> dt.time:
    if isinstance(text, str) and re.fullmatch(_TIME, text):
        return dt.time.fromisoformat(text)
    raise ValueError(_("Give a time such as 15:30, without a zone."))


Ratio = Annotated[
    Fraction, PlainValidator(_ratio), WithJsonSchema({"type": "string", "pattern": _RATIO})
]
Time = Annotated[
    dt.time, PlainValidator(_time), WithJsonSchema({"type": "string", "pattern": _TIME})
]
Currency = Annotated[str, Field(max_length=3)]


class Terms(Input):
    time: Time | None = None
    """It orders the transactions of one day."""
    quantity: Number | None = None
    ratio: Ratio | None = None
    """New shares for one old, in a split, spin-off or merger: 4, or 1:10."""
    price: Number | None = None
    amount: Number | None = None
    """Gross. In a trade it takes the place of quantity × price."""
    fee: Number | None = None
    tax: Number | None = None
    currency: Currency = ""
    """By default the security's, or else the base currency."""
    settled: Number | None = None
    """What really left or reached the account, if that was in another currency."""
    settled_currency: Currency = ""
    cost_share: Number | None = None
    """How much of the cost moves to the new security, from 0 to 1."""
    acquired: Day | None = None
    """Of delivered shares."""
    lots: str = Field("", max_length=LONGEST_NOTE)
    """Chosen lots, such as 2020-01-02:10 2021-03-04:5."""
    note: str = Field("", max_length=LONGEST_NOTE)

    def columns(self, *more: str) -> dict[str, Any]:
        """The terms that were sent, and those further fields, under the ledger's names."""
        sent = self.model_fields_set & {*Terms.model_fields, *more}
        return {_COLUMNS.get(name, name): getattr(self, name) for name in sent}


class _Placed(Terms):
    portfolio_id: Id | None = None
    """A split needs none, since it holds for all."""
    security_id: Id | None = None
    to_portfolio_id: Id | None = None
    """The receiver of a transfer."""
    to_security_id: Id | None = None
    """The new security of a spin-off or merger."""
    go_short: bool = Field(default=False, strict=True)
    """Confirms taking out more shares than are held."""

    def all_columns(self) -> dict[str, Any]:
        references = ("portfolio_id", "security_id", "to_portfolio_id", "to_security_id")
        return self.columns(*_COLUMNS, *references)


class NewTransaction(_Placed):
    type: Kind
    date: Day


class TransactionChange(_Placed):
    type: Kind | None = None
    date: Day | None = None
    version: int | None = None
    """If given, nothing is changed unless the transaction still has this version."""


class Transaction(Shape):
    id: int
    version: int
    """It changes whenever the transaction does."""
    type: Kind
    date: dt.date
    time: str | None
    portfolio_id: int | None
    """Null for a split, and for the far end of a transfer that the token does not reach."""
    security_id: int | None
    symbol: str | None
    to_portfolio_id: int | None
    to_security_id: int | None
    quantity: Figure | None
    ratio: str | None
    price: Figure | None
    amount: Figure | None
    fee: Figure | None
    tax: Figure | None
    currency: str
    settled: Figure | None
    settled_currency: str
    cost_share: Figure | None
    acquired: dt.date | None
    lots: str
    note: str
