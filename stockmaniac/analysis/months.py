"""Months as the bars of a chart."""

from datetime import date

from stockmaniac.notation import display


def months_between(first: date, last: date) -> list[date]:
    """The first day of each month that the period touches."""
    numbers = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
    return [date(number // 12, number % 12 + 1, 1) for number in numbers]


def month_label(day: date) -> str:
    return display.day(day.replace(day=1), "MMM y")


def month_names() -> list[str]:
    return [display.day(date(2000, month, 1), "LLL") for month in range(1, 13)]
