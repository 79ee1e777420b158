"""Every endpoint that the API's own description lists, and XML-RPC."""

import xmlrpc.client
from datetime import date, timedelta
from functools import partial

import requests

from benchmarks.bench import fetch, median_ms, milliseconds
from stockmaniac.api.callers import Permission
from tests.support.api_pages import token_from_the_page

HEAVIEST = (
    *("holdings?date=2019-06-28", "performance?from=2019-01-01&to=2019-12-31"),
    "transactions?page_size=5000",
)
USUAL_BATCH, LARGE_BATCH = 50, 5000
ORDER = {"type": "buy", "date": "2025-06-02", "quantity": "1", "price": "9"}


def script_of(session, url):
    """A client with a token for everything."""
    script, token = requests.Session(), token_from_the_page(session, url, list(Permission))
    script.trust_env, script.headers["Authorization"] = False, f"Bearer {token}"
    return script


def time_all(script, url, runs):
    base = f"{url}/api/v1/"
    times = _time_writes(script, base) | _time_xml_rpc(url, script.headers["Authorization"], runs)
    described = fetch(script, f"{base}openapi.json").json()["paths"]
    times_of = {path.removeprefix("/api/v1/"): methods for path, methods in described.items()}
    for route in (*(route for route in times_of if "get" in times_of[route]), *HEAVIEST):
        path = route.format(pk=_first_id(script, base, route), correlation_id="timed")
        times[f"GET {route}"] = median_ms(partial(fetch, script, base + path), runs)
    untimed = {f"{m.upper()} {route}" for route, methods in times_of.items() for m in methods}
    assert not untimed - times.keys(), untimed - times.keys()
    return times


def time_large_batch(script, url):
    """Apart from the rest, because it doubles the usual book."""
    post = partial(script.post, f"{url}/api/v1/batches/large", json=_batch(LARGE_BATCH, "More"))
    return {f"POST batches, of {LARGE_BATCH}": milliseconds(lambda: post().raise_for_status())}


def _first_id(script, base, route):
    listing, has_id, _rest = route.partition("/{pk}")
    return has_id and fetch(script, base + listing).json()["items"][0]["id"]


def _time_writes(script, base):
    times, answers = {}, []

    def time(name, method, path, body=None):
        call = partial(script.request, method, base + path, json=body)
        times[name] = milliseconds(lambda: answers.append(call()))
        answers[-1].raise_for_status()

    for _warming_and_timed in range(2):
        ids = {"portfolio_id": 1, "security_id": 1}
        time("POST transactions", "POST", "transactions", ORDER | ids)
        path = f"transactions/{answers[-1].json()['id']}"
        time("PATCH transactions/{pk}", "PATCH", path, {"fee": "1"})
        time("DELETE transactions/{pk}", "DELETE", path)
        time("POST updates", "POST", "updates", {})
    time("POST batches/{correlation_id}", "POST", "batches/timed", _batch(USUAL_BATCH, "Sent"))
    return times


def _batch(size, portfolio):
    buy = ORDER | {"object": "transaction", "portfolio": portfolio, "symbol": "S0001"}
    return {"objects": [buy | {"date": str(date(2010, 1, 1) + timedelta(n))} for n in range(size)]}


def _time_xml_rpc(url, authorization, runs):
    server = xmlrpc.client.ServerProxy(f"{url}/RPC2", headers=[("Authorization", authorization)])
    calls = {"status": (), "list": (), "statusOf": ("S0000",), "updateNow": ([],)}
    return {
        f"XML-RPC {name}": median_ms(partial(getattr(server.updater, name), *arguments), runs)
        for name, arguments in calls.items()
    }
