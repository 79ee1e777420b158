"""Columns that the market and the ledger share: exact numbers, packed series and stamps."""

import secrets
from decimal import Decimal
from fractions import Fraction
from typing import Any, ClassVar, TypeVar

from django.db import models

from stockmaniac.accounting.series import Series

_Set = TypeVar("_Set")
_Get = TypeVar("_Get")


def new_stamp() -> int:
    """Marks one state of some data. It is random, so a rolled-back state never returns.

    It is small enough that a database can sum a million of them.
    """
    return secrets.randbits(42)


class _NumberAsText(models.Field[_Set, _Get]):
    number: ClassVar[type[Decimal] | type[Fraction]]

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *context: Any) -> Any:
        return self.to_python(value)

    def to_python(self, value: Any) -> Any:
        return None if value is None else self.number(value)

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else str(self.number(value))


class ExactField(_NumberAsText[_Set, _Get]):
    """A Decimal kept as text, because SQLite would keep a DecimalField as a float."""

    number = Decimal
    _pyi_private_set_type: Decimal
    _pyi_private_get_type: Decimal


class RatioField(_NumberAsText[_Set, _Get]):
    """A Fraction kept as text."""

    number = Fraction
    _pyi_private_set_type: Fraction
    _pyi_private_get_type: Fraction


class PackedSeries(models.Model):
    """A whole series in one row, which reads over a hundred times faster than a row a day."""

    packed = models.BinaryField(default=b"")

    class Meta:
        abstract = True

    @property
    def series(self) -> Series:
        return Series.unpack(self.packed)

    @series.setter
    def series(self, series: Series) -> None:
        self.packed = series.pack()
