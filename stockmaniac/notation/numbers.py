"""Reading and writing numbers with a given decimal mark and thousands mark."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from stockmaniac.accounting.money import rounded
from stockmaniac.accounting.splits import simplest_ratio

MINUS = "−"
# Spaces and apostrophes can only be thousands marks, so every format reads them.
_NEUTRAL_MARKS = " '’\u00a0\u202f\u2009"
_RATIO_SEPARATOR = re.compile(r":|/|-?for-?")


@dataclass(frozen=True)
class NumberFormat:
    """A pair of marks, such as the point and comma of 1,234.56."""

    thousands: str
    decimal: str

    def parse(self, text: str) -> Decimal:
        """The number, or ValueError. Thousands marks count only where they group correctly."""
        match = self._pattern.fullmatch(text.strip())
        if not match or not (match["whole"] or match["fraction"]):
            raise ValueError(text)
        whole = match["whole"].replace(match["mark"], "") if match["mark"] else match["whole"]
        sign = "-" if match["sign"] not in {"", "+"} else ""
        return Decimal(f"{sign}{whole or 0}.{match['fraction'] or ''}{match['exponent'] or ''}")

    def parse_ratio(self, text: str) -> Fraction:
        """New shares for one old, from `4`, `1:10` or `3 for 2`, or ValueError."""
        terms = [Fraction(self.parse(term)) for term in _RATIO_SEPARATOR.split(text.lower())]
        if len(terms) > 2 or min(terms) <= 0:
            raise ValueError(text)
        return terms[0] / terms[1] if len(terms) == 2 else simplest_ratio(terms[0])

    def fixed(self, number: Decimal, places: int = 2, *, signed: bool = False) -> str:
        """With exactly that many decimal places."""
        number = rounded(number, places)
        return self._marked(format(number, "+,f" if signed and number else ",f"))

    def trimmed(self, number: Decimal, least: int = 0, most: int = 8) -> str:
        """With as many decimal places as it needs, within bounds."""
        whole, _, fraction = format(rounded(number, most), ",f").partition(".")
        fraction = fraction.rstrip("0").ljust(least, "0")
        return self._marked(f"{whole}.{fraction}" if fraction else whole)

    def editable(self, number: Decimal) -> str:
        """With every digit and no thousands marks, for a form."""
        return format(number, "f").replace(".", self.decimal)

    def _marked(self, text: str) -> str:
        """With these marks. `str.translate` is slow with signs beyond ASCII."""
        text = text.replace("-", MINUS)
        if self.decimal == ".":
            return text.replace(",", self.thousands)
        whole, point, fraction = text.partition(".")
        return whole.replace(",", self.thousands) + (point and self.decimal + fraction)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        marks = re.escape(self.thousands + _NEUTRAL_MARKS)
        # Groups of two before the last are India's.
        grouped = rf"[1-9]\d{{0,2}}(?=(?P<mark>[{marks}]))(?:(?P=mark)\d{{2,3}})*(?P=mark)\d{{3}}"
        return re.compile(
            rf"(?P<sign>[-+{MINUS}–]?) ?(?P<whole>{grouped}|\d{{0,30}})"
            rf"(?:{re.escape(self.decimal)}(?P<fraction>\d{{0,30}}))?(?P<exponent>[eE][-+]?\d\d?)?",
            re.ASCII,
        )


POINT = NumberFormat(",", ".")
COMMA = NumberFormat(".", ",")
NUMBER_FORMATS = {
    "point": POINT,
    "comma": COMMA,
    "space": NumberFormat("\u202f", ","),
    "apostrophe": NumberFormat("’", "."),
}


def ratio_text(ratio: Fraction) -> str:
    """A split's ratio as `4:1`."""
    return f"{ratio.numerator}:{ratio.denominator}"


def plain(number: Decimal) -> str:
    """For machines: no marks but the point, no exponent, no zeros at the end."""
    text = format(number, "f")
    return text.rstrip("0").rstrip(".") if "." in text else text
