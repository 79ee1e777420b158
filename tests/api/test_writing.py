import pytest

from stockmaniac.ledger.models import Changeset
from tests.support.api import Api, token_for
from tests.support.books import has


@pytest.fixture
def buy(held):
    ids = {"portfolio_id": held.portfolio().pk, "security_id": held.security("X").pk}
    return {"type": "buy", "date": "2024-05-02", "quantity": "0.1", "price": "7.10", **ids}


def test_a_transaction_is_added_changed_and_deleted_under_the_tokens_name(api, held, buy):
    added = api.call("POST", "transactions", buy | {"fee": "1"}, 201)
    path = f"transactions/{added['id']}"
    has(api.get(path), quantity="0.1", currency="EUR", fee="1", version=added["version"])
    changed = api.call("PATCH", path, {"quantity": "2", "fee": None, "version": added["version"]})
    has(changed, quantity="2", price="7.1", fee=None)
    assert held.held(portfolio="Main")["quantity"] == "8"
    api.call("DELETE", path, status=204)
    assert held.held(portfolio="Main")["quantity"] == "6"
    has(
        vars(Changeset.objects.latest("pk")), origin="api", description="Script", actor_name="owner"
    )


def test_an_old_version_changes_nothing(api, buy):
    added = api.call("POST", "transactions", buy, 201)
    path = f"transactions/{added['id']}"
    api.call("PATCH", path, {"note": "first"})
    api.refusal(409, "PATCH", path, {"note": "second", "version": added["version"]})
    api.refusal(409, "DELETE", f"{path}?version={added['version']}")
    assert api.get(path)["note"] == "first"


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"quantity": 0.1}, "quantity"),
        ({"quantity": "1,5"}, "quantity"),
        ({"quantity": "-1"}, "quantity"),
        ({"fees": "1"}, "fees"),
        ({"date": "2150-01-01"}, "date"),
        ({"security_id": None}, "security_id"),
        ({"type": "split", "ratio": "1:0"}, "ratio"),
        ({"type": "sell", "quantity": "7"}, "quantity"),
        ({"note": "\ud800"}, "note"),
    ],
)
def test_a_refusal_names_the_field(api, held, buy, changes, field):
    assert list(api.refusal(422, "POST", "transactions", buy | changes)["fields"]) == [field]
    assert held.scope.transactions().count() == 4


def test_going_short_needs_confirming(api, held, buy):
    api.call("POST", "transactions", buy | {"type": "sell", "quantity": "7", "go_short": True}, 201)
    assert held.held(portfolio="Main")["quantity"] == "-1"


def test_splits_and_transfers(api, held, buy):
    split = {
        "type": "split",
        "date": "2024-07-01",
        "security_id": buy["security_id"],
        "ratio": "3:2",
    }
    has(api.call("POST", "transactions", split, 201), ratio="3:2", portfolio_id=None)
    move = {"type": "transfer", "date": "2024-07-02", "quantity": "4", "price": None}
    move["to_portfolio_id"] = held.portfolio("Side").pk
    api.call("POST", "transactions", buy | move, 201)
    assert held.held(portfolio="Main")["quantity"] == "5"


def test_a_limited_token_writes_nothing_that_reaches_further(held, buy):
    limited = Api(token_for(held.user, portfolios=[held.portfolio()]))
    added = limited.call("POST", "transactions", buy, 201)
    side = held.portfolio("Side").pk
    limited.refusal(404, "POST", "transactions", buy | {"portfolio_id": side})
    limited.refusal(404, "POST", "transactions", buy | {"security_id": held.security("Y").pk})
    limited.refusal(404, "PATCH", f"transactions/{added['id']}", {"portfolio_id": side})
    limited.refusal(403, "POST", "transactions", buy | {"type": "split", "ratio": "2"})


def test_each_type_goes_by_the_acl_of_its_pages(api, held, buy):
    held.user.acl.filter(plugin__in=["order_editor", "dividend_display"]).delete()
    assert "may not use" in api.refusal(403, "POST", "transactions", buy)["message"]
    listed = api.get("transactions")["items"]
    assert [each["type"] for each in listed] == ["buy", "buy", "sell"]
    api.refusal(403, "DELETE", f"transactions/{listed[0]['id']}")
    api.refusal(403, "GET", "transactions?type=dividend")
