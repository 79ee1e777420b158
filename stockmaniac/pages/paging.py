from collections.abc import Sequence
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet

from stockmaniac.accounts.account_settings import ROWS_A_PAGE
from stockmaniac.accounts.middleware import Request

T = TypeVar("T")


def page_of(request: Request, rows: "Sequence[T] | QuerySet[Any, T]") -> Page[T]:
    """The page that the URL asks for, of the length that the user likes."""
    return Paginator(rows, request.preferences[ROWS_A_PAGE]).get_page(request.GET.get("page"))
