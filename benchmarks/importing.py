"""Time the import command, and its prices beside `csv.reader` with a date and a float conversion.

Each file goes in by a command of its own. What any command takes to start is shown apart.
"""

import csv
from argparse import Namespace
from datetime import date

from benchmarks.bench import USER, bench, book_options, median_ms, milliseconds


def read_plainly(path):
    with path.open(newline="", encoding="utf-8") as file:
        rows = csv.reader(file)
        next(rows)
        for day, _symbol, close in rows:
            date.fromisoformat(day)
            float(close)


def time_import(options):
    """Gives the time of the whole book, without starting."""
    with bench(options) as book:

        def load(*names):
            files = (book.book / f"{name}.csv" for name in names)
            return milliseconds(lambda: book.installation.run("import", "--user", USER, *files))

        empty = book.book / "empty.csv"
        empty.write_text("date,type\n", "utf-8")
        start = min(load("empty") for _ in range(3))
        rest = load("securities", "rates") - start
        transactions, prices = load("transactions") - start, load("prices") - start
        again = load("transactions") - start
        plain = median_ms(lambda: read_plainly(book.book / "prices.csv"), runs=3)
        run, zip_ = book.installation.run, book.book / "export.zip"
        out = milliseconds(lambda: run("export", "--user", USER, zip_)) - start
        run("adduser", "mover")
        back = milliseconds(lambda: run("import", "--user", "mover", zip_)) - start
    print(f"{'starting the command':32}{start:9.0f} ms")
    print(f"{'securities and rates':32}{rest:9.0f} ms")
    print(f"{'transactions':32}{transactions:9.0f} ms")
    print(f"{'the same transactions again':32}{again:9.0f} ms")
    print(f"{'prices':32}{prices:9.0f} ms{prices / plain:8.2f} × csv.reader")
    print(f"{'export':32}{out:9.0f} ms")
    print(f"{'the export into an empty account':32}{back:9.0f} ms")
    return rest + transactions + prices


if __name__ == "__main__":
    chosen = book_options(__doc__).parse_args()
    whole = time_import(chosen)
    if chosen.size == "large":
        usual = time_import(Namespace(**vars(chosen) | {"size": "usual"}))
        print(f"The large book takes {whole / usual:.1f} × the usual.")
