"""Time the news beside the floor, with 200 feeds and 100,000 items that come over HTTP."""

import csv
import random
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import accumulate

from bs4 import BeautifulSoup

from benchmarks.bench import (
    USER,
    bench,
    book_options,
    fetch,
    hidden_fields,
    median_ms,
    milliseconds,
    show_all,
)
from tests.support.feeds import Site, item, rss
from tests.support.installation import signed_in
from tests.support.market import StandIn

FEEDS = 200
PAGES = {
    "all news": "/news/",
    "all news, page 2,000": "/news/?page=2000",
    "unread": "/news/?show=unread",
    "starred (none)": "/news/?show=starred",
    "one feed": "/news/?feed=7",
    "one security": "/news/?security=1",
    "one story": "/news/1/",
    "search, a word in most items": "/news/?q=the",
    "search, three common words": "/news/?q=the+market+shares",
    "search, a common phrase": '/news/?q="the+market"',
    "search, a rare word": "/news/?q={rare}",
    "search, the start of many words": "/news/?q=ste",
    "search, no hit": "/news/?q=zzzz",
    "feeds": "/news/feeds/",
    "main page, with unread counts": "/",
    "a position's news": "/position_news/?position=1-1",
}


def vocabulary(chance):
    syllables = [a + b for a in [*"bdfgklmnprstv", "st", "tr", "ch"] for b in "aeiou"]
    made_up = {"".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(40_000)}
    return ["the", "a", "of", "market", "shares", *chance.sample(sorted(made_up), len(made_up))]


def publish(site, chance, words, symbols, count):
    """Words are as unevenly frequent as in real text, and half the items name a security."""
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    now = datetime.now(UTC)

    def article(number):
        title = chance.choices(words, cum_weights=weights, k=9)
        title += chance.choices(symbols) * (number % 2)
        return item(
            " ".join(title),
            guid=str(number),
            link=f"https://paper.example/{number}",
            pubDate=format_datetime(now - timedelta(minutes=chance.randrange(130_000))),
            description=f"<p>{' '.join(chance.choices(words, cum_weights=weights, k=50))}</p>",
        )

    each = count // FEEDS
    return [
        site.serve(f"/{n}", rss(*map(article, range(n * each, (n + 1) * each)), title=f"Paper {n}"))
        for n in range(FEEDS)
    ]


def time_pages(session, url, rare):
    times = {
        name: median_ms(lambda path=path: fetch(session, url + path.format(rare=rare)))
        for name, path in PAGES.items()
    }

    def press(path, form_id, **values):
        form = hidden_fields(session, url + path, form_id) | values
        return lambda: session.post(url + path, form, allow_redirects=False).raise_for_status()

    page = BeautifulSoup(fetch(session, f"{url}/news/").text, "html.parser")
    latest = page.select_one("[name=read_all]")["value"]
    times["starring"] = median_ms(press("/news/", "news_stories", star=1))
    times["a new keyword"] = milliseconds(
        press(PAGES["a position's news"], "news_interest", save=1, keywords=rare)
    )
    times["marking all read"] = milliseconds(press("/news/", "news_stories", read_all=latest))
    times["unread (none)"] = median_ms(lambda: fetch(session, url + PAGES["unread"]))
    return times


if __name__ == "__main__":
    parser = book_options(__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    words = vocabulary(chance)
    with bench(options, market_port=StandIn().port, STOCKMANIAC_UPDATER="off") as book:
        book.load()
        with (book.book / "securities.csv").open(encoding="utf-8") as table:
            symbols = [row["symbol"] for row in csv.DictReader(table)]
        urls = publish(Site(), chance, words, symbols, options.items)
        opml = book.book.with_name("feeds.opml")
        outlines = "".join(f'<outline xmlUrl="{url}"/>' for url in urls)
        opml.write_text(f"<opml><body>{outlines}</body></opml>")
        book.installation.run("import", "--user", USER, opml)
        fetching = milliseconds(lambda: book.installation.run("update", "news"))
        with book.installation.serving() as server:
            times = time_pages(signed_in(server.url, USER), server.url, words[20_000])
        floor = book.floor()
    print(f"The first fetch of {options.items:,} items took {fetching / 1000:.0f} s.")
    show_all(times, floor)
