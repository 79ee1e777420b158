from tests.access.objects import supplies


def booked(spot, kind):
    return {"pk": spot.portfolio.transactions.filter(kind=kind).earliest("pk").pk}


@supplies("order_editor:change")
def order(spot):
    return booked(spot, "buy")


@supplies("dividend_editor:change")
def dividend(spot):
    return booked(spot, "dividend")


@supplies("cash_editor:change")
def payment(spot):
    return booked(spot, "deposit")


@supplies("corporate_actions:change")
def delivery(spot):
    return booked(spot, "deliver_in")


@supplies("portfolio:change", "portfolio:sharing", "portfolio:leave")
def portfolio(spot):
    return {"pk": spot.portfolio.pk}


@supplies("object_manager:security", "object_manager:prices", "object_manager:restating")
def security(spot):
    return {"pk": spot.security.pk}
