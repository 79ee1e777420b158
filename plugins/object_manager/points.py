"""One page of the days in several series, newest first."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from django.core.paginator import Page

from stockmaniac.accounting.money import exact
from stockmaniac.accounting.series import Series
from stockmaniac.accounts.middleware import Request
from stockmaniac.pages.paging import page_of

Key = TypeVar("Key")


class Point(NamedTuple, Generic[Key]):
    key: Key
    day: date
    value: Decimal


class PointPage(NamedTuple, Generic[Key]):
    page: Page[int]
    points: list[Point[Key]]


def paged_points(request: Request, series: Mapping[Key, Series]) -> PointPage[Key]:
    keys = list(series)
    owners = np.repeat(np.arange(len(keys)), [len(each) for each in series.values()])
    days = np.concatenate([[], *(each.days for each in series.values())]).astype(int)
    values = np.concatenate([[], *(each.values for each in series.values())])
    newest_first = (-days).argsort(kind="stable")
    page = page_of(request, range(len(days)))
    points = [
        Point(keys[owners[i]], date.fromordinal(days[i]), exact(values[i]))
        for i in newest_first[list(page)]
    ]
    return PointPage(page, points)
