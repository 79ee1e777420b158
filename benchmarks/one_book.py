"""Time every page, form, API endpoint and command on one book, beside the floor.

The floor is the least work that valuing the book needs.
"""

import statistics
from functools import partial
from time import perf_counter

import requests
from django.db import connection

from benchmarks.bench import USER, bench, book_options, fetch, memory, milliseconds, show
from tests.support import postgres
from tests.support.crowd import follow_many, make_due
from tests.support.installation import Installation, signed_in
from tests.support.market import StandIn

# As multiples of the floor. The small book's floor is less than any web request takes.
GOALS = {
    "Pages": 2,
    "Pages, first after an edit": 5,
    "Pages, first after new quotes": 5,
    "Main page, first after a restart": 5,
}


def time_commands(plain, with_stand_in, backup):
    export = plain.data.with_name("export.zip")
    commands = [
        ("upgrade",),
        ("adduser", "newcomer"),
        ("recover", "newcomer"),
        *(
            ("report", name, "--user", USER, "--json")
            for name in ("holdings", "performance", "gains")
        ),
        ("export", "--user", USER, export),
        ("verify",),
        ("backup", backup),
        ("restore", "--overwrite", backup),
    ]
    if url := plain.environment["DATABASE_URL"]:
        with postgres.connect(url) as database:
            database.execute("CREATE ROLE updater")
        commands.append(("grant_updater", "updater"))
    times = {
        " ".join(each[: 1 + (each[0] == "report")]): milliseconds(partial(plain.run, *each))
        for each in commands
    }
    return times | {
        f"update {kind}": milliseconds(partial(with_stand_in.run, "update", kind))
        for kind in ("rates", "news")
    }


def time_quotes(installation, market, count):
    """For so many listings, without Yahoo's limits, which would take nearly all the time."""
    follow_many(installation, market, count, days=260)
    update = partial(installation.run, "update", "quotes")
    times = {f"update quotes, {count} new with a year of closes": milliseconds(update)}
    make_due(installation, "quotes")
    return times | {f"update quotes, a round of {count}": milliseconds(update)}


def time_restart(installation, session):
    """Until the login page is there, and from then until the main page is."""
    start = perf_counter()
    with installation.serving() as server:
        with requests.Session() as stranger:
            stranger.trust_env = False
            fetch(stranger, f"{server.url}/login/")
        return (perf_counter() - start) * 1000, milliseconds(partial(fetch, session, server.url))


def measure(book, plain, market, runs):
    """Gives the times by group, and the server's peak memory."""
    backup = plain.data.with_name("backup")
    commands = {"import": milliseconds(book.load)} | time_commands(plain, book.installation, backup)
    user = book.set_up_django()
    from benchmarks import api, forms, furnishing, pages, second_factor

    securities = user.security_set.count()
    position, paths = furnishing.furnish(user, f"http://127.0.0.1:{market.port}")
    with book.installation.serving() as server:
        session = signed_in(server.url, USER)
        found, files = pages.find(session, server.url, position, paths)
        unloaded = pages.time_unloaded(session, server.url, user)
    # Before the edits and the batch, which make the book larger.
    restarts = [time_restart(plain, session) for _ in range(3)]
    serving, first = map(statistics.median, zip(*restarts, strict=True))
    with book.installation.serving() as server:
        groups = pages.time_all(session, server.url, found, runs)
        peaks = {"all pages": memory(server, "VmHWM")}
        groups["Downloads"] = pages.time_downloads(session, server.url, files)
        script = api.script_of(session, server.url)
        groups["API"] = api.time_all(script, server.url, runs)
        peaks["downloads and the API too"] = memory(server, "VmHWM")
        groups["API"] |= api.time_large_batch(script, server.url)
        peaks["a large batch too"] = memory(server, "VmHWM")
    groups["Main page, first after a restart"] = {"/": first, "/, not loaded in advance": unloaded}
    with book.installation.serving() as server:
        groups["Forms"] = forms.time_all(session, server.url, found)
    connection.close()
    plain.run("restore", "--overwrite", backup)
    with plain.serving() as server:
        groups["Forms"] |= forms.time_undoing_the_import(server.url)
        groups["Forms"] |= second_factor.time_all(server.url)
    commands |= time_quotes(book.installation, market, securities)
    groups["Commands"] = commands | {
        "start, to the login page": serving,
        "start, to the main page": serving + first,
    }
    return groups, peaks


def report(groups, floor, goals):
    for title, times in groups.items():
        print(f"\n{title}")
        for name, time in sorted(times.items(), key=lambda item: -item[1]):
            show(name, time, floor)
    print(f"\nThe floor is {floor:.1f} ms.")
    for title, times in groups.items():
        ratios = [time / floor for time in times.values()]
        line = f"{title:34}{len(ratios):4}, median {statistics.median(ratios):5.1f} ×"
        line += f", worst {max(ratios):5.1f} ×"
        if goal := goals.get(title):
            line += f", {sum(ratio > goal for ratio in ratios)} over {goal} ×"
        print(line)


if __name__ == "__main__":
    parser = book_options(__doc__)
    parser.add_argument("--database-url", default="", help="an empty one; default: SQLite")
    parser.add_argument("--runs", type=int, default=5)
    options, market = parser.parse_args(), StandIn()
    environment = {"DATABASE_URL": options.database_url, "STOCKMANIAC_UPDATER": "off"}
    # With the stand-in the server has yfinance loaded, as one does that has fetched quotes.
    with bench(options, market_port=market.port, **environment) as book:
        plain, floor = Installation(book.book.parent, **environment), book.floor()
        groups, peaks = measure(book, plain, market, options.runs)
        report(groups, min(floor, book.floor()), {} if options.size == "small" else GOALS)
    for work, peak in peaks.items():
        print(f"The server's peak memory over {work}: {peak:.0f} MB")
