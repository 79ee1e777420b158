"""The hooks through which plugins tell other pages what the user has not read yet."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from stockmaniac.accounts.models import User
from stockmaniac.registry.hooks import Hook


class Unread(NamedTuple):
    """The feature bar shows it while the number is above zero."""

    number: int
    text: str
    view: str


class Headline(NamedTuple):
    """The latest news about a security."""

    title: str
    url: str
    unread: int
    url_of_all: str


UNREAD_COUNTS = Hook[Callable[[User], Unread]]()

HEADLINES = Hook[Callable[[User, Collection[int]], Mapping[int, Headline]]]()
"""Each is given some of the user's securities, and answers for those that have news."""
