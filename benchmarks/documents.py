"""A 100 MB round trip on each compression, and lists and searches among 5,000 documents."""

from pathlib import Path
from time import perf_counter

from benchmarks.bench import USER, bench, book_options, fetch, median_ms, memory, show_all
from tests.support.files import MB, noise, post_file, table
from tests.support.installation import signed_in

DOCUMENTS, COMMENTS = 5000, 1000
PAGES = {
    "library": "/documents/",
    "library, last page": "/documents/?page=9999",
    "search, a word in all": "/documents/?q=settlement",
    "search, a rare word": "/documents/?q=ref004321",
    "search, three words": "/documents/?q=settlement+note+ref0043",
    "search, no hit": "/documents/?q=nowhere",
    "one portfolio": "/documents/?portfolio=1",
    "one security": "/documents/?security=1",
    "not assigned": "/documents/?portfolio=none",
    "one tax year": "/documents/?year=2020",
    "one document": "/documents/2/",
    "documents of a position": "/position_documents/?position=1-1",
    "documents of all portfolios": "/position_documents/",
    "comments of all portfolios": "/comments/",
    "orders, with their marks": "/order_display/",
    "main page, with comment boxes": "/",
}


def fill():
    """Runs inside the installation. Each PDF has 500 words, as a full page has."""
    import io
    import random
    import string
    from itertools import cycle, islice

    from stockmaniac.accounts.models import User
    from stockmaniac.documents.storing import store
    from stockmaniac.documents.targets import Target
    from stockmaniac.ledger.scope import Scope
    from stockmaniac.plugins.comments.keeping import add
    from stockmaniac.plugins.documents.demo import letter

    chance, scope = random.Random(1), Scope.of(User.objects.get())
    vocabulary = [
        "".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 11)))
        for _ in range(9999)
    ]
    booked = list(scope.transactions().exclude(security=None).exclude(portfolio=None))
    chance.shuffle(booked)
    for number, each in enumerate(islice(cycle(booked), DOCUMENTS)):
        pdf = letter([" ".join(chance.choices(vocabulary, k=500)), f"Settlement REF{number:06}"])
        position = Target.of("position", each.portfolio_id, each.security_id)
        target = Target.of("transaction", each.pk) if number % 5 else position
        store(scope, f"Note {number}.pdf", io.BytesIO(pdf), [target][: number % 7], day=each.day)
        if number < COMMENTS:
            add(scope, target, each.day, " ".join(chance.choices(vocabulary, k=40)))


def configure(method):
    from stockmaniac.documents.storage_settings import COMPRESSION
    from stockmaniac.registry.preferences import Preferences

    Preferences()[COMPRESSION] = method


def inside(installation, call):
    installation.run("shell", "-c", f"from benchmarks.documents import *; {call}")


def round_trip(installation, method, seed):
    """On a fresh server, so that the rise includes all that a first upload loads."""
    file = table(50 * MB, seed) + noise(50 * MB, seed)
    inside(installation, f"configure({method!r})")
    with installation.serving() as server:
        session = signed_in(server.url, USER)
        fetch(session, f"{server.url}/documents/")
        Path(f"/proc/{server.process.pid}/clear_refs").write_text("5")  # resets the peak
        before, start = memory(server, "VmRSS"), perf_counter()
        url = post_file(session, server.url, "large.bin", file)
        stored = perf_counter()
        assert fetch(session, url).content == file
        up, down, rise = stored - start, perf_counter() - stored, memory(server, "VmHWM") - before
    print(f"100 MB, {method:6} up {up:5.1f} s, down {down:5.1f} s, memory +{rise:.0f} MB")


def time_pages(installation):
    inside(installation, "from django.db.transaction import atomic; atomic(fill)()")
    installation.run("update", "documents")
    with installation.serving() as server:
        session = signed_in(server.url, USER)
        assert "Note 4321.pdf" in fetch(session, server.url + PAGES["search, a rare word"]).text
        return {
            name: median_ms(lambda path=path: fetch(session, server.url + path))
            for name, path in PAGES.items()
        }


if __name__ == "__main__":
    with bench(book_options(__doc__).parse_args()) as book:
        for seed, method in enumerate(["off", "gzip", "bzip2", "xz"]):
            round_trip(book.installation, method, seed)
        book.load()
        times, floor = time_pages(book.installation), book.floor()
    show_all(times, floor)
