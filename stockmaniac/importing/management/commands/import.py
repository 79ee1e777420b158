import gc
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from stockmaniac.accounts.commands import UserCommand
from stockmaniac.accounts.models import User
from stockmaniac.importing.booking import Outcome, book_statement
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.dates import DateOrder
from stockmaniac.importing.files import File, refuse_if_too_large
from stockmaniac.importing.problems import RowsRefusedError
from stockmaniac.importing.reading import read_files
from stockmaniac.ledger.attention import Topic
from stockmaniac.ledger.scope import Scope
from stockmaniac.notation import display
from stockmaniac.notation.numbers import NUMBER_FORMATS


class Command(UserCommand):
    help = "Add files to a user's book: all of them or nothing, and only what is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--portfolio", default="", metavar="P", help="where the rows go")
        parser.add_argument("--dry-run", action="store_true", help="say what would happen")
        parser.add_argument(
            "--skip-unknown", action="store_true", help="leave out rows with problems"
        )
        parser.add_argument(
            "--decimal-mark", choices=["point", "comma"], help="if a file leaves it open"
        )
        parser.add_argument("--date-order", type=DateOrder, choices=DateOrder, help="likewise")

    def handle_for(self, user: User, **options: Any) -> None:
        paths = list(dict.fromkeys(options["files"]))
        said = Conventions(NUMBER_FORMATS.get(options["decimal_mark"]), options["date_order"])
        # Nearly all that an import makes lives until its end, so collecting would only cost time.
        gc.disable()
        try:
            outcome = book_statement(
                Scope.of(user),
                read_files(map(_read, paths), said, user.permitted),
                ", ".join(path.name for path in paths),
                portfolio=options["portfolio"].strip(),
                skip_unknown=options["skip_unknown"],
                dry_run=options["dry_run"],
            )
        except RowsRefusedError as error:
            advice = "Nothing was imported. Mend these rows, or leave them out with --skip-unknown:"
            raise CommandError("\n".join([advice, *error.messages])) from None
        finally:
            gc.enable()
        self.stdout.write("\n".join(_summary(outcome)))
        if options["dry_run"]:
            self.stdout.write("This was a dry run: nothing was kept.")


def _read(path: Path) -> File:
    try:
        refuse_if_too_large(str(path), path.stat().st_size)
        return File(str(path), path.read_bytes())
    except OSError as error:
        raise CommandError(f"{path}: {error.strerror}.") from None


def _summary(outcome: Outcome) -> Iterator[str]:
    yield from (f"{file}: read as {name}." for file, name in outcome.formats.items())
    yield f"Transactions: {outcome.added} added, {outcome.already_there} already there."
    if outcome.deleted_earlier:
        yield f"Imported before and deleted since, so left out: {outcome.deleted_earlier}."
    yield f"Securities: {len(outcome.securities)} added."
    yield f"Prices: {outcome.prices} added or changed. Rates: {outcome.rates}."
    for portfolio in outcome.portfolios:
        cash = "tracks cash" if portfolio.tracks_cash else "does not track cash"
        yield f"New portfolio {portfolio.name}: it {cash}. Its settings can change that."
    yield from (f"Skipped {problem}" for problem in outcome.skipped)
    yield from outcome.remarks
    yield from (f"Differs: {difference}" for difference in outcome.differences)
    if outcome.claims and not outcome.differences:
        yield "The positions and balances that the files state agree with the book."
    for concern in outcome.concerns:
        remedy = ""
        if concern.topic is Topic.SHORT:
            missing = display.quantity(concern.amount)
            remedy = f" If history is missing, add an opening balance of {missing}."
        elif concern.topic is Topic.OVERDRAFT:
            remedy = f" Opening cash of {display.money(concern.amount)} would cover it."
        yield f"Needs attention: {concern.text}{remedy}"
