"""The template filters for figures. Every template has them."""

from decimal import Decimal

from django.template import Library

from stockmaniac.accounts.events import detail_in_words
from stockmaniac.notation import display
from stockmaniac.notation.numbers import ratio_text

register = Library()

for name in ("money", "quantity", "price", "percent", "day", "moment", "direction"):
    register.filter(name, getattr(display, name))
register.filter("ratio", ratio_text)
register.filter(detail_in_words)


@register.filter
def signed_money(amount: Decimal | None) -> str:
    return display.money(amount, signed=True)


@register.filter
def signed_percent(ratio: Decimal | float | None) -> str:
    return display.percent(ratio, signed=True)


@register.filter
def ratio_direction(ratio: Decimal | float | None) -> str:
    return display.ratio_direction(ratio)
