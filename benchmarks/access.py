"""Time a guest's pages, the admin's with a hundred accounts, and deleting the book's account."""

from benchmarks.bench import (
    USER,
    bench,
    book_options,
    fetch,
    median_ms,
    milliseconds,
    show_all,
)
from tests.support.installation import PASSWORD, signed_in

CLUB = """
from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Share
for number in range(100):
    User.objects.add(f"member{number}", None)
Share.objects.create(portfolio_id=1, guest=User.objects.get(username="boss"))
"""
PAGES = {
    "a guest's main page": "/?portfolio=1",
    "own account": "/account/",
    "settings": "/settings/",
    "accounts": "/user_manager/",
    "grid of plugins": "/user_manager/grants/",
    "defaults": "/user_manager/defaults/",
    "log": "/user_manager/log/",
}


def post(session, url, **form):
    form["csrfmiddlewaretoken"] = session.cookies["csrftoken"]
    assert session.post(url, form, allow_redirects=False).status_code == 302


def time_pages(url):
    owner, boss = signed_in(url, USER), signed_in(url, "boss")
    post(boss, f"{url}/account/confirm/", password=PASSWORD)
    times = {"the owner's main page": median_ms(lambda: fetch(owner, f"{url}/?portfolio=1"))}
    for name, path in PAGES.items():
        times[name] = median_ms(lambda path=path: fetch(boss, url + path))
    times["prohibiting everything"] = milliseconds(
        lambda: post(boss, f"{url}/user_manager/grants/", tick="*:*", prohibit=1)
    )
    times["deleting the account"] = milliseconds(
        lambda: post(boss, f"{url}/user_manager/1/delete/", name=USER)
    )
    assert "/login/" in owner.get(url).url
    return times


if __name__ == "__main__":
    with bench(book_options(__doc__).parse_args()) as book:
        book.load()
        book.installation.run("adduser", "boss", "--admin")
        book.installation.run("shell", "--command", CLUB)
        with book.installation.serving() as server:
            times = time_pages(server.url)
        floor = book.floor()
    show_all(times, floor)
