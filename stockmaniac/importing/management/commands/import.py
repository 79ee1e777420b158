import gc
import io
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from pathlib import Path, PurePath
from shlex import quote
from typing import Any

from django.core.management import CommandError

from stockmaniac.accounts.commands import UserCommand
from stockmaniac.accounts.models import User
from stockmaniac.importing.booking import book_statement
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.choices import Choices, Everything
from stockmaniac.importing.columns import Layout, UnmappedError, type_key
from stockmaniac.importing.dates import DateOrder
from stockmaniac.importing.headings import ROLES, TYPES
from stockmaniac.importing.outcome import Outcome, Status, having_status
from stockmaniac.importing.problems import Problem, RowsRefusedError, listed
from stockmaniac.importing.reading import Layouts, Upload, opened, read_files
from stockmaniac.importing.remembering import remembered_layouts
from stockmaniac.importing.sheets import heading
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
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            type=_pair(ROLES, 0),
            metavar="ROLE=HEADING",
            help=f"for a table of no known format; roles: {', '.join(ROLES)}",
        )
        parser.add_argument(
            "--type",
            action="append",
            default=[],
            type=_pair(TYPES, 1),
            metavar="WORD=TYPE",
            help=f"what its word for a row means: {', '.join(TYPES)}",
        )
        parser.add_argument(
            "--account",
            action="append",
            default=[],
            type=_pair(None, 0),
            metavar="ACCOUNT=P",
            help="where one of the files' accounts goes",
        )
        for flag, text in (
            ("--keep-duplicates", "book rows that another source seems to have brought"),
            ("--join-transfers", "book matching deliveries out and in as one transfer"),
            ("--opening-balances", "book the opening balances that are proposed"),
        ):
            parser.add_argument(flag, action="store_true", help=text)

    def handle_for(self, user: User, **options: Any) -> None:
        # Nearly all that an import makes lives until its end, so collecting would only cost time.
        gc.disable()
        try:
            with ExitStack() as streams:
                uploads = [_open(path, streams) for path in dict.fromkeys(options["files"])]
                self._import(user, uploads, options)
        except RowsRefusedError as error:
            advice = "Nothing was imported. Mend these rows, or leave them out with --skip-unknown:"
            raise CommandError("\n".join([advice, *error.messages])) from None
        except UnmappedError as error:
            advice = (
                f"Or explain its columns ({', '.join(error.grid.headings)[:500]}) with --column."
            )
            raise CommandError("\n".join([*error.messages, advice])) from None
        finally:
            gc.freeze()
            gc.enable()

    def _import(self, user: User, uploads: list[Upload], options: dict[str, Any]) -> None:
        said = Conventions(NUMBER_FORMATS.get(options["decimal_mark"]), options["date_order"])
        layout = Layout(
            {
                role: name if name.startswith("#") else heading(name)
                for role, name in options["column"]
            },
            {type_key(word): kind for word, kind in options["type"]},
        )
        statement = read_files(
            uploads, said, user.permitted, Layouts(remembered_layouts(user), layout)
        )
        read = {name for grid, _layout in statement.layouts for name in grid.headings}
        for name in set(layout.columns.values()) - read - {""}:
            raise CommandError(f"No table that needs --column has a column “{name}”.")
        for grid, used in statement.layouts:
            self.stdout.write(f"{grid.file}: {_described(used)}")
        outcome = book_statement(
            Scope.of(user),
            statement,
            ", ".join(PurePath(upload.name).name for upload in uploads),
            portfolio=options["portfolio"].strip(),
            skip_unknown=options["skip_unknown"],
            dry_run=options["dry_run"],
            choices=Choices(
                accounts=dict(options["account"]),
                not_duplicates=Everything() if options["keep_duplicates"] else (),
                transfers=Everything() if options["join_transfers"] else (),
                opens_balances=options["opening_balances"],
            ),
        )
        self.stdout.write("\n".join(_summary(outcome)))
        if options["dry_run"]:
            self.stdout.write("This was a dry run: nothing was kept.")
        if outcome.unstored and statement.exports:
            raise CommandError("Some documents are missing. Importing again will add them.")


def _pair(allowed: Collection[str] | None, side: int) -> Callable[[str], tuple[str, str]]:
    def pair(text: str) -> tuple[str, str]:
        left, equals, right = (part.strip() for part in text.partition("="))
        if not equals:
            raise ArgumentTypeError(f"“{text}” has no =")
        if allowed and (left, right)[side] not in allowed:
            raise ArgumentTypeError(f"“{(left, right)[side]}” is not one of: {', '.join(allowed)}")
        return left, right

    return pair


def _open(path: Path, streams: ExitStack) -> Upload:
    try:
        stream = streams.enter_context(path.open("rb"))
        return opened(str(path), stream if stream.seekable() else io.BytesIO(stream.read()))
    except OSError as error:
        raise CommandError(f"{path}: {error.strerror}.") from None


def _described(layout: Layout) -> str:
    options = [f"--column {quote(f'{role}={name}')}" for role, name in layout.columns.items()]
    options += [f"--type {quote(f'{word}={kind}')}" for word, kind in layout.types.items() if kind]
    return f"its format is not known, so it is read with {' '.join(options)}"


def _proposals(outcome: Outcome) -> Iterator[str]:
    held_back = having_status(outcome.lines, Status.DUPLICATE)
    if held_back:
        yield f"Held back as probable duplicates: {len(held_back)}. --keep-duplicates books them."
        yield from listed([Problem(line.row.source, f"like {line.twin}") for line in held_back])
    for _key, leaving, arriving, is_joined in outcome.transfers:
        what = f"{display.quantity(leaving.quantity)} {leaving.security} on {leaving.day}"
        way = f"from {leaving.portfolio} to {arriving.portfolio}"
        title = "Transfer" if is_joined else "With --join-transfers, one transfer"
        yield f"{title}: {what}, {way}."
    for opening, is_booked, _is_certain in outcome.openings:
        what = f"{display.money(opening.amount)} {opening.currency}"
        if opening.security:
            what = f"{display.quantity(opening.quantity)} {opening.security.symbol}"
        title = "Opening balance" if is_booked else "With --opening-balances"
        yield f"{title}: {what} in {opening.portfolio} on {opening.day}."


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
    for account, portfolio in outcome.accounts.items():
        if account != portfolio.name:
            yield f"{account or 'Rows without an account'}: into {portfolio.name}."
    yield from _proposals(outcome)
    yield from outcome.remarks + outcome.unstored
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
