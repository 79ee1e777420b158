"""`python -m tests.safety.storing NAME` adds stored/NAME: a backup and an export by today's code.

Do so for each release that changes a format. What is in stored/ is never made again.
"""

import sys
import tempfile
from pathlib import Path

from tests.safety.steps import sql
from tests.support.crowd import python
from tests.support.installation import PASSWORD, ROOT, Installation

STORED = Path(__file__).parent / "stored"
SECOND_FACTOR = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"
TOKEN = "sm_of_the_stored_installation"
DOCUMENT = "Kontoauszug für März\n".encode() * 60_000  # two chunks
COMMENT = "Bought for the **dividend**."
HEADLINE = "Orchard harvests early"


def fill():
    from datetime import UTC, date, datetime

    from allauth.mfa.totp.internal.auth import TOTP

    from stockmaniac.accounts.models import User
    from stockmaniac.api.callers import Permission
    from stockmaniac.ledger.models import Share
    from stockmaniac.plugins.api.models import Grant, Token
    from stockmaniac.plugins.comments.keeping import add
    from stockmaniac.plugins.news import models as news
    from stockmaniac.plugins.news.parsing import Article, Channel
    from stockmaniac.plugins.news.stories import stories_of
    from stockmaniac.plugins.news.storing import deliver, store_channel
    from tests.support.books import Book
    from tests.support.documents import keep, position

    book = Book(owner := User.objects.add("owner", PASSWORD, admin=True))
    book.rates("EUR", "USD", {"2020-01-02": 1.25, "2024-12-30": 1.0})
    book.enter(
        "2020-01-02 buy symbol=OCX quantity=10 price=20 fee=5",
        "2020-01-02 buy symbol=US quantity=0.123456789012345678 price=0 currency=USD",
        "2020-01-02 buy symbol=US quantity=4 price=25 currency=USD",
        "2021-06-01 split symbol=OCX quantity=2 portfolio=",
        "2022-03-01 sell symbol=OCX quantity=4 price=15",
        "2023-05-02 dividend symbol=OCX amount=8",
    )
    book.closes("OCX", {"2020-01-02": 20, "2024-12-30": 12.5})
    book.closes("US", {"2024-12-30": 30})
    keep(book, "März.txt", DOCUMENT, position(book, "OCX"))
    add(book.scope, position(book, "OCX"), date(2020, 1, 3), COMMENT)
    Share.objects.create(portfolio=book.portfolio(), guest=User.objects.add("guest", PASSWORD))
    TOTP.activate(owner, SECOND_FACTOR)
    grant = Grant.objects.create(user=owner, name="Script", permissions=list(Permission))
    grant.issue(Token.Kind.ACCESS, TOKEN, None)

    feed = news.Feed.objects.create(url="https://paper.example/feed", title="Paper")
    news.Subscription.objects.create(user=owner, feed=feed)
    article = Article(news.Method.GUID, "1", HEADLINE, "", "", datetime.now(UTC))
    store_channel(feed, Channel("Paper", None, [article]))
    deliver(feed, owner)

    stories_of(owner).update(starred=True)  # or it would be pruned


if __name__ == "__main__":
    (target := STORED / sys.argv[1]).mkdir(parents=True)
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(Path(folder), DATABASE_URL="", PYTHONPATH=str(ROOT))
        python(installation, "from tests.safety.storing import fill; fill()")
        installation.run("export", "--user", "owner", target / "export.zip")
        # The published rates would be nine tenths of the file.
        sql(installation, "DELETE FROM market_publishedrates WHERE currency != 'ISK'")
        installation.run("backup", target / "backup.zip")
