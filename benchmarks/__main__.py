"""Time every page, form, API endpoint and command, on each size of book and on both databases.

Each book is made from a fresh seed, and measured in a process of its own.
"""

import argparse
import random
import subprocess
import sys
from contextlib import ExitStack
from itertools import product

from benchmarks.bench import SIZES
from tests.support import postgres

DATABASES = ("sqlite", "postgresql")


def arguments():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--databases", nargs="+", choices=DATABASES, default=DATABASES)
    parser.add_argument("--seed", type=int, default=random.randrange(1_000_000))
    parser.add_argument("--plain", action="store_true", help="no splits, shorts or transfers")
    parser.add_argument("--runs", type=int, default=5, help="of each page")
    parser.add_argument("--fava", metavar="PROGRAM", help="also compare with it, on the usual book")
    return parser.parse_args()


def run(module, *options):
    subprocess.run([sys.executable, "-m", module, *map(str, options)], check=True)


if __name__ == "__main__":
    options = arguments()
    flags = ["--seed", options.seed, "--runs", options.runs, *["--tricky"] * (not options.plain)]
    for size, database in product(options.sizes, options.databases):
        print(f"\n== The {size} book of seed {options.seed}, on {database}", flush=True)
        with ExitStack() as stack:
            url = stack.enter_context(postgres.cluster()).url if database == "postgresql" else ""
            run("benchmarks.one_book", size, *flags, f"--database-url={url}")
    if options.fava:
        print(f"\n== The plain usual book of seed {options.seed}, beside Fava", flush=True)
        run("benchmarks.fava", "--program", options.fava, "--seed", options.seed)
