"""Made-up news about the demo's made-up companies, from made-up papers."""

from datetime import timedelta

from django.utils import timezone
from django.utils.html import format_html

from stockmaniac.accounts.models import User
from stockmaniac.plugins.news.models import Feed, Method, Subscription
from stockmaniac.plugins.news.parsing import Article, Channel
from stockmaniac.plugins.news.stories import found_by, mark, stories_of
from stockmaniac.plugins.news.storing import deliver, store_channel

# By paper: the hours since it was published, the title and the summary.
PAPERS = {
    "The Morning Ledger": (
        (
            2,
            "Novalume Semiconductors lifts its forecast as sensor orders pile up",
            "Revenue rose 18% in the quarter, and the new factory's first year is sold out.",
        ),
        (
            7,
            "Bond funds gain as inflation eases for a third month",
            "As yields fell, the Kestrel Euro Bond Fund had its best week of the year.",
        ),
        (
            27,
            "Harborfield Foods raises its dividend for the twelfth year running",
            "Cheaper grain and packaging made up for flat sales of frozen meals.",
        ),
        (
            52,
            "Quillstone Software moves its last customers to subscriptions",
            "Recurring revenue is now 91% of the total. Margins should recover by the summer.",
        ),
        (
            100,
            "Chip stocks slip on new export rules",
            "NVLM lost 4% before recovering half of it. The rules cover a tenth of its sales.",
        ),
        (
            220,
            "Index funds cut their fees again",
            "The Alderbrook World Equity ETF will charge 0.12% a year, down from 0.15%.",
        ),
    ),
    "Continental Markets Daily": (
        (
            4,
            "Rheinwacht Maschinenbau wins its largest order yet",
            "A battery maker has ordered 40 production lines, to be delivered over three years.",
        ),
        (
            20,
            "Tarnalp Pharma's migraine drug meets its goal in a late trial",
            "The company plans to apply for approval within six months.",
        ),
        (
            31,
            "A quiet week ends with European shares near their high",
            "Trading was thin ahead of the earnings season. Banks and utilities led.",
        ),
        (
            75,
            "Solvenne Énergies puts off an offshore wind farm",
            "Turbines and loans have become too dear for the agreed price of power.",
        ),
        (
            150,
            "Regulator lets Wyecombe Water raise bills to pay for new mains",
            "Bills may rise by 4% a year for five years, on condition that leaks fall by a fifth.",
        ),
        (
            400,
            "Pedalix Mobility closes a third of its rental stations",
            "The bicycle rental firm wants to break even by the end of next year.",
        ),
    ),
}


def fill_news(user: User) -> None:
    now = timezone.now()
    for name, reports in PAPERS.items():
        url = f"https://{name.lower().replace(' ', '-')}.example/feed"
        feed = Feed.objects.create(url=url, title=name)
        Subscription.objects.create(user=user, feed=feed)
        articles = [
            Article(
                Method.GUID,
                title,
                title,
                "",
                format_html("<p>{}</p>", summary),
                now - timedelta(hours=hours, minutes=len(title)),
            )
            for hours, title, summary in reports
        ]
        store_channel(feed, Channel(name, None, articles))
        deliver(feed, user)
    mark(stories_of(user).filter(published__lt=now - timedelta(days=5)), unread=False)
    found_by(stories_of(user), "migraine").update(starred=True)
