import json
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from django.core.management import CommandError

from stockmaniac.accounts.commands import UserCommand
from stockmaniac.accounts.models import User
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.reports import Report, gains_report, holdings_report, performance_report
from stockmaniac.ledger.rules import FIRST_DAY, LAST_DAY
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.securities import find_securities
from stockmaniac.notation import display

_AMOUNTS = {
    "start_value": "Start value",
    "net_flows": "Net flows",
    "gain": "Gain",
    "realized": "  realised",
    "unrealized": "  change in unrealised",
    "dividends": "  dividends",
    "interest": "  interest",
    "fees": "  fees",
    "taxes": "  taxes",
    "cash_currency_gain": "  currency gain on cash",
    "carried": "  carried out or in with shares",
    "end_value": "End value",
}
_GAIN_AMOUNTS = {
    "proceeds": "Proceeds",
    "cost": "Cost",
    "realized": "Gain",
    "currency_gain": "By currency",
    "fees": "Fees",
    "taxes": "Tax",
}
_RATIOS = {
    "twr": "Time-weighted return",
    "irr": "IRR, yearly",
    "max_drawdown": "Maximum drawdown",
    "volatility": "Volatility, yearly",
}


class Command(UserCommand):
    help = "Print a user's holdings on a day, or their performance or gains over a period."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("report", choices=["holdings", "performance", "gains"])
        parser.add_argument("--portfolio", metavar="P", help="default: all")
        parser.add_argument("--security", metavar="S", help="a symbol, ISIN or name")
        parser.add_argument(
            "--from", dest="first", type=_day, metavar="DAY", help="default: the start"
        )
        parser.add_argument("--to", dest="last", type=_day, metavar="DAY", help="default: today")
        parser.add_argument("--json", action="store_true")

    def handle_for(self, user: User, **options: Any) -> None:
        ledger = Ledger(Scope.of(user))
        if options["portfolio"] is not None:
            ledger = ledger.only(_portfolio(ledger, options["portfolio"]))
        security = None if options["security"] is None else _security(ledger, options["security"])
        first, last = options["first"], options["last"] or user.today
        if first and first > last:
            raise CommandError(f"The period would end ({last}) before it begins ({first}).")
        if options["report"] == "holdings":
            report, as_text = holdings_report(ledger, last, security), _holdings_text
        elif options["report"] == "gains":
            report, as_text = gains_report(ledger, first, last, security), _gains_text
        else:
            report, as_text = performance_report(ledger, first, last, security), _performance_text
        lines = (
            [json.dumps(report, indent=2)]
            if options["json"]
            else [*as_text(report), *_remarks(report)]
        )
        self.stdout.write("\n".join(lines))


def _day(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a day like 2024-12-31") from None
    if not FIRST_DAY <= day <= LAST_DAY:
        raise ArgumentTypeError(f"{text} is not between {FIRST_DAY} and {LAST_DAY}")
    return day


def _portfolio(ledger: Ledger, name: str) -> int:
    for pk, portfolio in ledger.portfolios.items():
        if portfolio.name.casefold() == name.casefold():
            return pk
    names = ", ".join(portfolio.name for portfolio in ledger.portfolios.values()) or "none"
    raise CommandError(f"There is no portfolio {name!r}. The portfolios are: {names}.")


def _security(ledger: Ledger, text: str) -> int:
    found = find_securities(ledger.securities.values(), text)
    if not found:
        raise CommandError(f"No security has the symbol, ISIN or name {text!r}.")
    if len(found) > 1:
        raise CommandError(f"{text!r} could be any of: {', '.join(s.symbol for s in found)}.")
    return found[0].pk


def _holdings_text(report: Report) -> Iterator[str]:
    yield f"Holdings on {report['date']}, in {report['currency']}\n"
    rows = [("Portfolio", "Symbol", "Name", "Quantity", "Price of", "Cost", "Value")]
    rows += [
        (
            *(row["portfolio"], row["symbol"], row["name"], row["quantity"]),
            *(row["price_date"] or display.NOT_KNOWN, _money(row["cost"]), _money(row["value"])),
        )
        for row in report["positions"]
    ]
    rows += [
        (row["portfolio"], row["currency"], "Cash", row["amount"], "", "", _money(row["value"]))
        for row in report["accounts"]
    ]
    yield from _aligned(
        [*rows, ("Total", "", "", "", "", "", _money(report["value"]))], text_columns=3
    )


def _performance_text(report: Report) -> Iterator[str]:
    yield f"Performance from {report['from']} to {report['to']}, in {report['currency']}\n"
    rows = [(label, _money(report[key])) for key, label in _AMOUNTS.items()]
    rows += [(label, display.percent(report[key])) for key, label in _RATIOS.items()]
    yield from _aligned(rows, text_columns=1)


def _gains_text(report: Report) -> Iterator[str]:
    start = report["from"] or "the start"
    yield f"Realised gains from {start} to {report['to']}, in {report['currency']}\n"
    words = ("portfolio", "symbol", "acquired", "closed", "term", "quantity")
    rows = [(*map(str.capitalize, words), *_GAIN_AMOUNTS.values())]
    rows += [
        (*(lot[key] for key in words), *(_money(lot[key]) for key in _GAIN_AMOUNTS))
        for lot in report["lots"]
    ]
    rows.append(
        ("Total", *[""] * (len(words) - 1), *(_money(report[key]) for key in _GAIN_AMOUNTS))
    )
    yield from _aligned(rows, text_columns=5)
    yield f"\nShort-term {_money(report['short_term'])}, long-term {_money(report['long_term'])}."
    if not report["complete"]:
        yield "The totals are incomplete: some lots lack their cost or an exchange rate."
    if report["left_out"]:
        yield f"Left out as tax-sheltered: {', '.join(report['left_out'])}."
    yield "National rules such as wash sales are not applied."


def _remarks(report: Report) -> Iterator[str]:
    if report.get("reason"):
        yield report["reason"]
    for key, what in (("missing_rates", "rate"), ("missing_prices", "price")):
        if report.get(key):
            yield f"The total is incomplete: there is no {what} for {', '.join(report[key])}."
    for currency, day in report.get("old_rates", {}).items():
        yield f"The rate for {currency} is from {day}."


def _money(text: str | None) -> str:
    return display.money(None if text is None else Decimal(text))


def _aligned(rows: Sequence[Sequence[str]], text_columns: int) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(
            cell.ljust(width) if column < text_columns else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
