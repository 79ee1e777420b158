"""Limits are numbers in their security's currency, so they are converted when that changes."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from stockmaniac.expressions.formulas import Use, usable
from stockmaniac.expressions.models import NamedExpression
from stockmaniac.expressions.naming import definitions_of
from stockmaniac.expressions.terms import Term
from stockmaniac.expressions.vocabulary import Unit
from stockmaniac.ledger.loading import load_rates
from stockmaniac.ledger.models import Security
from stockmaniac.ledger.securities import find_securities
from stockmaniac.registry.hooks import Hook


class Conversion:
    """Of the numbers that stand for one security's price, at today's rate."""

    def __init__(self, security: Security, old: str, new: str) -> None:
        self.security, self.owner, self._currencies = security, security.owner, (old, new)
        self._definitions = definitions_of(self.owner)

    def text(self, text: str, use: Use, about: int | None) -> str:
        """A stored expression, which is `about` that security or about each."""

        def factor(like: Term) -> float:
            is_named = like.symbol and find_securities([self.security], like.symbol)
            is_its = is_named or (about == self.security.pk and not like.symbol)
            return self._rate if is_its and like.unit is Unit.PRICE else 1

        formula = usable(text, self._definitions, use)
        return formula.scaled(factor) if formula else text

    def limits(self, rows: QuerySet[Any], *columns: str) -> None:
        """Convert these columns of rows that each have a security."""
        for pk, about, *texts in rows.values_list("pk", "security", *columns):
            if (new := [self.text(text, Use.LIMIT, about) for text in texts]) != texts:
                rows.filter(pk=pk).update(**dict(zip(columns, new, strict=True)))

    @cached_property
    def _rate(self) -> float:
        old, new = self._currencies
        rate = load_rates(self.owner.pk).on(self.owner.today, old, new).value
        if rate.is_nan():
            message = _(
                "Its limits need an exchange rate from %(old)s to %(new)s. Enter one first."
            )
            raise ValidationError(message % {"old": old, "new": new})
        return float(rate)


LIMIT_CONVERTERS = Hook[Callable[[Conversion], None]]()
"""Each converts the expressions and limits that a plugin keeps for the conversion's owner."""


def convert_limits(security: Security, old: str, new: str) -> None:
    conversion = Conversion(security, old, new)
    for each in NamedExpression.objects.filter(owner=security.owner_id):
        each.text = conversion.text(each.text, Use.ANY, None)
        each.save(update_fields=["text"])
    for convert in LIMIT_CONVERTERS:
        convert(conversion)
