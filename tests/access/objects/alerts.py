from stockmaniac.expressions.models import NamedExpression
from stockmaniac.plugins.alerts.models import Alert, Channel, Delivery, Message
from stockmaniac.plugins.risk.models import Exit
from stockmaniac.plugins.watchlist.models import Entry, Watchlist
from tests.access.objects import supplies


@supplies("alerts:edit")
def alert(spot):
    parameters = {"direction": "below", "limit": "1"}
    facts = {"security": spot.security, "written": spot.user.today, "note": spot.word}
    return {
        "pk": Alert.objects.create(owner=spot.user, kind="limit", parameters=parameters, **facts).pk
    }


@supplies(field="read")
def message(spot):
    return {"pk": Message.objects.create(owner=spot.user, kind="limit", title=spot.word).pk}


@supplies("alerts:channel")
def channel(spot):
    made = Channel.objects.create(
        owner=spot.user, medium="webhook", address=f"https://{spot.word}.example/"
    )
    Delivery.objects.create(channel=made, title=spot.word, state="sent")
    return {"pk": made.pk}


@supplies("expressions:edit")
def expression(spot):
    name = f"{spot.word.lower()[:20]}{spot.portfolio.pk}"
    return {"pk": NamedExpression.objects.create(owner=spot.user, name=name, text="price").pk}


@supplies("watchlist:list", "watchlist:name", field="watchlist")
def watchlist(spot):
    return {
        "pk": Watchlist.objects.create(owner=spot.user, name=f"{spot.word} {spot.portfolio.pk}").pk
    }


@supplies("watchlist:entry")
def entry(spot):
    listed = Watchlist.objects.create(owner=spot.user, name=f"{spot.portfolio.pk} {spot.word}")
    facts = {"security": spot.security, "written": spot.user.today, "note": spot.word}
    return {"pk": Entry.objects.create(watchlist=listed, **facts).pk}


@supplies("risk:exit")
def stop(spot):
    position, today = {"portfolio": spot.portfolio, "security": spot.security}, spot.user.today
    Exit.objects.get_or_create(**position, stop="1", written=today, saved=today)
    return {name: row.pk for name, row in position.items()}
