import gc
import io
import re
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Collection
from contextlib import ExitStack
from decimal import Decimal
from pathlib import Path, PurePath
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
from stockmaniac.importing.problems import RowsRefusedError
from stockmaniac.importing.reading import Layouts, Upload, opened, read_files
from stockmaniac.importing.remembering import remembered_layouts
from stockmaniac.importing.sheets import heading
from stockmaniac.importing.summary import described, summary
from stockmaniac.ledger.scope import Scope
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
        for flag, parse, form, text in (
            (
                "--column",
                _pair(ROLES, 0),
                "ROLE=HEADING",
                f"for a table of no known format; roles: {', '.join(ROLES)}",
            ),
            (
                "--type",
                _pair(TYPES, 1),
                "WORD=TYPE",
                f"what its word for a row means: {', '.join(TYPES)}",
            ),
            ("--account", _pair(None, 0), "ACCOUNT=P", "where one of the files' accounts goes"),
            ("--spin-off", _spin_off, "NEW=OLD:PERCENT", "how much of whose cost a spin-off takes"),
        ):
            parser.add_argument(
                flag, action="append", default=[], type=parse, metavar=form, help=text
            )
        for flag, text in (
            ("--keep-duplicates", "book rows that another source seems to have brought"),
            ("--join-transfers", "book matching deliveries out and in as one transfer"),
            ("--accept-splits", "no purchase is missing, so extra shares give a split's ratio"),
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
        layout = Layout.of(
            [
                (role, name if name.startswith("#") else heading(name))
                for role, name in options["column"]
            ],
            {type_key(word): kind for word, kind in options["type"]},
        )
        statement = read_files(
            uploads, said, user.permitted, Layouts(remembered_layouts(user), layout)
        )
        read = {name for grid, _layout in statement.layouts for name in grid.headings}
        for name in layout.headings - read:
            raise CommandError(f"No table that needs --column has a column “{name}”.")
        for grid, used in statement.layouts:
            self.stdout.write(f"{grid.file}: {described(grid, used)}")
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
                openings=Everything() if options["opening_balances"] else (),
                splits=Everything() if options["accept_splits"] else (),
                spin_offs=dict(options["spin_off"]),
            ),
        )
        self.stdout.write("\n".join(summary(outcome, statement)))
        for symbol in dict(options["spin_off"]).keys() - {
            s.security.symbol for s in outcome.spin_offs
        }:
            self.stdout.write(f"No new row is a spin-off of “{symbol}”.")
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


def _spin_off(text: str) -> tuple[str, tuple[str, Decimal]]:
    terms = re.fullmatch(r"(.+)=(.+):(\d\d?(?:\.\d{1,8})?)%?", text.strip())
    if not terms:
        raise ArgumentTypeError(f"“{text}” is not like NEW=OLD:12.5")
    return terms[1], (terms[2], Decimal(terms[3]) / 100)


def _open(path: Path, streams: ExitStack) -> Upload:
    try:
        stream = streams.enter_context(path.open("rb"))
        return opened(str(path), stream if stream.seekable() else io.BytesIO(stream.read()))
    except OSError as error:
        raise CommandError(f"{path}: {error.strerror}.") from None
