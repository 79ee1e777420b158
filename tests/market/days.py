"""Days and prices, as the market's tests write and read them."""

from datetime import date

from stockmaniac.market.listings import stored_closes
from stockmaniac.market.models import HeldPrice, Listing

MON, TUE, WED, THU, FRI = (date(2024, 3, day) for day in range(4, 9))


def closes_of(symbol="X"):
    closes = stored_closes(Listing.objects.get(symbol=symbol))
    return dict(zip(map(date.fromordinal, closes.days), closes.values.tolist(), strict=True))


def held_back():
    return dict(HeldPrice.objects.values_list("day", "reason"))
