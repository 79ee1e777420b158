"""Time a check of 10,000 alerts after a round of quotes, and the pages that watch the market.

The goal for the check, 2 s, is for the large book's 1,300 securities.
"""

import random

from django.db import transaction

from benchmarks.bench import USER, bench, book_options, fetch, median_ms, show
from tests.support.installation import signed_in

ALERTS = 10_000
PAGES = (
    *("/", "/watchlist/", "/watchlist/?sort=-is_off_high", "/alerts/", "/alerts/all/"),
    *("/alerts/new/", "/expressions/1/", "/risk/", "/risk/?period=all", "/risk/whole/"),
)
CONDITIONS = (
    "crosses_above(sma(50), sma(200))",
    "rsi(14) < 25 and price > sma(200)",
    "price < ema(20) * 90%",
    "price >= high(250)",
    "gain / cost < -40% or weight > 10%",
)


def fill(user):
    from benchmarks.furnishing import link_to_listings, watch_everything
    from stockmaniac.expressions.models import NamedExpression
    from stockmaniac.expressions.naming import save_expression
    from stockmaniac.expressions.watching import Watch
    from stockmaniac.plugins.alerts.models import Alert

    link_to_listings(user)
    watch_everything(user)
    watch, dice, alerts = Watch.of(user), random.Random(1), []
    scenes = [scene for scene in map(watch.scene, watch.securities) if len(scene.prices)]
    for number in range(ALERTS):
        scene = scenes[number % len(scenes)]
        limit = f"{scene.closes(1).item() * dice.uniform(0.7, 1):.4f}"
        kind, parameters = dice.choice(
            [
                ("limit", {"direction": "below", "limit": limit}),
                ("move", {"direction": "either", "percent": str(dice.randint(3, 9))}),
                ("expression", {"condition": dice.choice(CONDITIONS)}),
            ]
        )
        facts = {"kind": kind, "parameters": parameters, "written": watch.day}
        alerts.append(Alert(owner=user, security=scene.security, **facts))
    Alert.objects.bulk_create(alerts)
    off_high = {"name": "off_high", "text": "price / high(250) - 1"}
    save_expression(NamedExpression(owner=user, in_positions=True, in_watchlists=True, **off_high))
    position = watch.holdings.open[0]
    return f"/quote_records/?position={position.portfolio}-{position.security}"


def time_checks(user):
    from benchmarks.furnishing import round_of_quotes
    from stockmaniac.plugins.alerts import checking, work
    from stockmaniac.updater.queue import do_next

    checking.check(user)
    (after_quotes,) = (kind for kind in work.KINDS_OF_WORK if kind.name == work.FOR_QUOTES)
    return median_ms(lambda: do_next(after_quotes), 3, lambda: work.note_quotes(round_of_quotes()))


if __name__ == "__main__":
    with bench(book_options(__doc__).parse_args()) as book:
        book.load()
        investor = book.set_up_django()
        from stockmaniac.plugins.alerts.work import KINDS_OF_WORK
        from stockmaniac.registry.preferences import Preferences

        records = transaction.atomic(fill)(investor)
        times = {f"{ALERTS:,} alerts after a round of quotes": time_checks(investor)}
        for kind in KINDS_OF_WORK:  # so that no check runs beside the pages
            Preferences()[kind.workers_setting] = 0
        with book.installation.serving() as server:
            session = signed_in(server.url, USER)
            for path in (*PAGES, records):
                times[path] = median_ms(lambda path=path: fetch(session, server.url + path), runs=7)
        floor = book.floor()
    show("floor", floor, floor)
    for name, time in times.items():
        show(name, time, floor)
