"""Chosen lots, and how they are written: `2020-01-02:10 2021-03-04#2`.

A lot is named by the day of its purchase, which survives transfers, splits and an export. `#2` is
the second of that day's open lots, and `:10` takes ten shares instead of as many as are needed.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple

_CHOICE = re.compile(r"(\d{4}-\d\d-\d\d)(?:#([1-9]\d{0,3}))?(?::(\d{1,15}(?:[.,]\d{1,40})?))?")


class LotChoice(NamedTuple):
    """Shares that a sale, transfer or delivery is to take from one day's lots."""

    acquired: date
    number: int | None = None
    quantity: Decimal | None = None


def parse_choices(text: str) -> tuple[LotChoice, ...]:
    """The choices in a text, or ValueError."""
    choices = []
    for word in re.sub(r"\s*[:=]\s*", ":", re.sub(r"[;|]|,(?=\s|\d{4}-)", " ", text)).split():
        match = _CHOICE.fullmatch(word)
        if not match:
            raise ValueError(word)
        day, number, quantity = match.groups()
        choices.append(
            LotChoice(
                date.fromisoformat(day),
                int(number) if number else None,
                Decimal(quantity.replace(",", ".")) if quantity else None,
            )
        )
    return tuple(choices)


def choices_text(choices: Iterable[LotChoice]) -> str:
    """What `parse_choices` reads."""
    return " ".join(
        f"{day}{f'#{number}' if number else ''}{'' if quantity is None else f':{quantity:f}'}"
        for day, number, quantity in choices
    )


def capped(choices: Iterable[LotChoice], most: Decimal) -> Iterator[LotChoice]:
    """The first choices, as far as they fit into a smaller quantity."""
    for choice in choices:
        if most > 0:
            yield choice._replace(quantity=choice.quantity and min(choice.quantity, most))
            most -= choice.quantity or 0
