import xmlrpc.client

import pytest
from django.utils import timezone

from stockmaniac.updater.models import WorkItem
from tests.market.days import MON
from tests.news.reader import add
from tests.plugins.test_object_updater import updated  # noqa: F401 - a fixture
from tests.support.api import Api, token_for
from tests.support.books import has
from tests.support.feeds import Site, rss

pytestmark = pytest.mark.usefixtures("updated")


def call(api, method, *arguments):
    response = api.client.post("/RPC2", xmlrpc.client.dumps(arguments, method), "text/xml")
    return xmlrpc.client.loads(response.content)[0][0]


def test_both_protocols_tell_the_same_states(api):
    overall = call(api, "updater.status")
    assert overall == api.get("updates/summary")
    has(overall["states"], old=2, failed=1)
    for (status,) in (call(api, "updater.statusOf", "y"), api.get("updates?name=Y")["items"]):
        has(status, state="failed", error="Yahoo has no prices for this symbol.")
    assert len(call(api, "updater.list")) == 3


def test_update_now_queues_only_those_named(api):
    assert call(api, "updater.updateNow", ["X"]) == {"queued": 1, "just_done": 0}
    assert WorkItem.objects.filter(kind="quotes", due__lte=timezone.now()).count() == 1
    assert api.get("updates?name=X")["items"][0]["state"] == "queued"
    assert api.call("POST", "updates", {}, 202)["queued"] == 3
    assert "a JSON object" in api.call("POST", "updates", None, 422)["error"]["message"]


def test_a_symbol_is_looked_up(api, market):
    market.add("NEW", {MON: 12.5}, currency="USD", hour=10)
    has(call(api, "updater.lookUp", "yahoo", "new"), currency="USD", price="12.5")


@pytest.mark.parametrize(
    ("method", "arguments", "code"),
    [
        ("updater.statusOf", ["Z"], 404),
        ("updater.lookUp", ["nowhere", "X"], 422),
        ("updater.lookUp", ["yahoo", "UNKNOWN"], 503),
        ("updater.updateNow", ["X"], -32602),
        ("updater.statusOf", [], -32602),
    ],
)
def test_a_refusal_is_a_fault(api, method, arguments, code):
    with pytest.raises(xmlrpc.client.Fault) as fault:
        call(api, method, *arguments)
    assert fault.value.faultCode == code


def test_others_see_nothing_of_it(outsider):
    assert call(Api(token_for(outsider)), "updater.status")["states"]["failed"] == 0


def test_it_needs_the_scope_the_plugin_and_sound_xml(api, owner):
    def status(
        client, body=b"<methodCall><params><param><int>x</int></param></params></methodCall>"
    ):
        return client.client.post("/RPC2", body, "text/xml").status_code

    assert (status(api), status(Api(token_for(owner, ["holdings"])))) == (400, 403)
    owner.acl.filter(plugin="object_updater").delete()
    assert status(api) == 403


def test_updating_one_feed_queues_only_its_fetching(api, app, update):
    add(app, Site().serve("/feed", rss("Fuel costs more")))
    update("news")
    WorkItem.objects.filter(kind__startswith="news").delete()
    (feed,) = (
        each for each in call(api, "updater.list") if each["kind"] == "news" and not each["detail"]
    )
    assert call(api, "updater.updateNow", [feed["name"]])["queued"] == 1
    assert [item.kind for item in WorkItem.objects.filter(kind__startswith="news")] == ["news"]
