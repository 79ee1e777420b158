"""What routes share: exact numbers, days, ids and pages. A shape's docstrings are its manual."""

import re
from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Generic, TypeVar

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, Field, PlainValidator, WithJsonSchema

from stockmaniac.ledger.rules import FIRST_DAY, LAST_DAY

T = TypeVar("T")

LARGEST_PAGE = 5000
_DECIMAL = r"^-?[0-9]{1,30}(\.[0-9]{1,30})?$"


def _decimal(text: object) -> Decimal:
    if not isinstance(text, str) or not re.fullmatch(_DECIMAL, text):
        raise ValueError(_("Give a decimal in a string, with a point, such as “12.50”."))
    return Decimal(text)


def _day(text: object) -> date:
    try:
        day = date.fromisoformat(text if isinstance(text, str) else "")
    except ValueError:
        raise ValueError(_("Give a day such as 2024-12-31.")) from None
    if not FIRST_DAY <= day <= LAST_DAY:
        raise ValueError(_("The year must be between 1900 and 2199."))
    return day


_AS_DECIMAL = WithJsonSchema({"type": "string", "format": "decimal", "pattern": _DECIMAL})

Number = Annotated[Decimal, PlainValidator(_decimal), _AS_DECIMAL]
"""One that is sent to us. A JSON number is refused, since it may have been through a float."""
Figure = Annotated[str, WithJsonSchema({"type": "string", "format": "decimal"})]
"""One that we send."""
Day = Annotated[date, PlainValidator(_day), WithJsonSchema({"type": "string", "format": "date"})]
Id = Annotated[int, Field(ge=1, lt=2**53)]


class Shape(BaseModel):
    """An answer."""

    model_config = ConfigDict(use_attribute_docstrings=True, defer_build=True)


class Input(Shape):
    """A request's body. A misspelt “fee” must not make the fee vanish."""

    model_config = ConfigDict(extra="forbid")


class Page(Shape, Generic[T]):
    items: Iterable[T]  # checked as each is written: thousands of models at once would be large
    next_page: int | None
    """Null on the last page."""

    @classmethod
    def model_parametrized_name(cls, params: tuple[Any, ...]) -> str:
        return f"{params[0].__name__}Page"


class Paging(Shape):
    page: int = Field(1, ge=1, le=10**6)
    """The first is 1."""
    page_size: int = Field(100, ge=1, le=LARGEST_PAGE)
    """From 1 to 5000; by default 100."""

    def of(self, rows: Any, describe: Callable[[Any], Iterable[object]]) -> dict[str, object]:
        """The page of anything that can be sliced. `describe` gets all of its rows at once."""
        start = (self.page - 1) * self.page_size
        found = list(rows[start : start + self.page_size + 1])
        return {
            "items": list(describe(found[: self.page_size])),
            "next_page": self.page + 1 if len(found) > self.page_size else None,
        }


class Within(Shape):
    portfolio: list[Id] = []
    """A portfolio's id; repeat it for several. By default all of one's own."""


class Days(Shape):
    first: Day | None = Field(None, alias="from")
    """The first day; by default the earliest."""
    last: Day | None = Field(None, alias="to")
    """The last day."""

    def ends(self, default_last: date = LAST_DAY) -> tuple[date, date]:
        first, last = self.first or FIRST_DAY, self.last or default_last
        if first > last:
            raise ValidationError({"from": _("The period would end before it begins.")})
        return first, last
