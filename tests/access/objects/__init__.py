"""The objects that the walk through every URL puts into routes with parameters.

A plugin adds a module here, with a function for each kind of object:

    @supplies("comments:change", "comments:delete", field="comment")
    def comment(spot):
        return {"pk": Comment.objects.create(portfolio=spot.portfolio, text=spot.word, ...).pk}

It is called once for each `Spot`, makes an object there, and gives the routes' parameters. Put
`spot.word` into every text of the object: the walk looks for it in what others get to see. `field`
names the form field or query parameter that takes the object's `pk`, if there is one. With no
route, the function only adds data to be kept secret. `anyones=True` is for parameters that name
nobody's property, such as a year.
"""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module

from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Portfolio, Security
from tests.support.books import Book


@dataclass
class Spot:
    """A position in one of a user's portfolios."""

    user: User
    book: Book
    portfolio: Portfolio
    security: Security
    word: str
    parameters: dict[str, dict] = field(default_factory=dict)
    """For each route's name."""
    ids: dict[str, object] = field(default_factory=dict)
    """For each field's name."""


@dataclass(frozen=True)
class Supplier:
    make: Callable[[Spot], dict | None]
    routes: tuple[str, ...]
    field: str | None
    anyones: bool


_suppliers: list[Supplier] = []


def supplies(*routes, field=None, anyones=False):
    def register(make):
        _suppliers.append(Supplier(make, routes, field, anyones))
        return make

    return register


@cache
def suppliers():
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return _suppliers
