from stockmaniac.plugins.api.models import App, Grant
from tests.access.objects import supplies


@supplies("api:revoke")
def grant(spot):
    return {"pk": Grant.objects.create(user=spot.user, name=spot.word, permissions=[]).pk}


@supplies("api:remove_app")
def app(spot):
    uris = [f"https://{spot.word}.example/done"]
    return {"pk": App.objects.create(owner=spot.user, name=spot.word, redirect_uris=uris).pk}


@supplies("api:rest", anyones=True)
def route(spot):
    return {"path": "holdings"}
