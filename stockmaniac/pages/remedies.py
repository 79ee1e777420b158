"""The hook through which a plugin offers to mend something under "needs attention"."""

from collections.abc import Callable
from typing import NamedTuple

from django_stubs_ext import StrOrPromise

from stockmaniac.ledger.attention import Concern, Topic
from stockmaniac.pages.place import Place
from stockmaniac.registry.hooks import Hook


class Remedy(NamedTuple):
    topic: Topic
    title: StrOrPromise
    url: Callable[[Place, Concern], str]
    for_guests: bool = False
    """Whether it stays within one portfolio."""


REMEDIES = Hook[Remedy]()
