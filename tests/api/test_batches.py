import gzip
import io
import json
import zipfile
from itertools import permutations

import pytest
from django.db import transaction

from stockmaniac.ledger.models import Changeset
from stockmaniac.plugins.api.rest.batch_reading import LARGEST_BATCH
from tests.support.api import Api, token_for
from tests.support.books import has

BUY = {
    "object": "transaction",
    "type": "buy",
    "date": "2024-01-02",
    "portfolio": "Main",
    "symbol": "N",
    "quantity": "10",
    "price": "50",
}
SECURITY = {"object": "security", "symbol": "N", "name": "Novel plc", "currency": "EUR"}
SPLIT = {
    "object": "transaction",
    "type": "split",
    "date": "2024-02-01",
    "symbol": "N",
    "ratio": "2",
}
PRICES = {"object": "prices", "symbol": "N", "closes": {"2024-01-02": "50", "2024-03-01": "30"}}


def post(api, *objects, name="first", status=200):
    return api.call("POST", f"batches/{name}", {"objects": objects}, status)


def statuses(receipt):
    return [each["status"] for each in receipt["objects"]]


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def test_the_order_does_not_matter(api, book):
    for objects in list(permutations([BUY, SECURITY, SPLIT, PRICES]))[::5]:
        with transaction.atomic():
            post(api, *objects)
            has(book.held(), name="Novel plc", quantity="20", cost="500.00", value="600.00")
            transaction.set_rollback(True)


def test_the_receipt_has_each_status_and_can_be_fetched_again(api, outsider, owner):
    receipt = post(api, PRICES, BUY, SECURITY)
    assert (receipt["status"], statuses(receipt)) == ("accepted", ["stored", "added", "stored"])
    assert api.get(f"transactions/{receipt['objects'][1]['transaction_id']}")["quantity"] == "10"
    assert api.get("batches/first") == receipt
    for user in (outsider, owner):
        Api(token_for(user)).get("batches/first", 404)


def test_a_retry_gives_the_first_answer_however_it_is_packed(api):
    receipt, text = post(api, BUY, PRICES), json.dumps({"objects": [BUY, PRICES]}, indent=2)
    parts = {"2.json": json.dumps({"objects": [PRICES]}), "1.json": json.dumps({"objects": [BUY]})}
    for body in (text.encode("utf-16"), gzip.compress(text.encode()), zipped(parts)):
        assert api.call("POST", "batches/first", body) == receipt
    assert post(api, BUY, status=409)["error"]["code"] == "conflict"
    assert Changeset.objects.count() == 1


def test_one_bad_object_stops_all(api, book):
    bad = [
        BUY | {"quantity": "-1"},
        BUY | {"fees": "1"},
        BUY | {"portfolio": ""},
        SPLIT | {"ratio": None},
    ]
    receipt = post(api, SECURITY, BUY, *bad, status=422)
    assert statuses(receipt) == ["not_applied"] * 2 + ["refused"] * 4
    causes = [each["cause"].partition(":")[0] for each in receipt["objects"][2:]]
    assert causes == ["quantity", "fees", "portfolio", "Give the ratio of new shares to old."]
    assert list(receipt["error"]["fields"]) == [f"objects.{index}" for index in (2, 3, 4, 5)]
    assert api.get("batches/first")["status"] == "rejected"
    assert not book.scope.securities().exists()


def test_a_later_batch_adds_only_what_is_new(api, book):
    assert statuses(post(api, BUY, BUY)) == ["added", "added"]
    assert statuses(post(api, BUY, BUY | {"id": "7"}, name="second")) == ["already_there", "added"]
    assert book.held()["quantity"] == "30"


def test_what_the_book_has_from_elsewhere_is_held_back_unless_wanted(api, book):
    book.enter("2024-01-02 buy symbol=N quantity=10 price=50.01")
    assert statuses(post(api, BUY)) == ["held_back"]
    assert statuses(post(api, BUY | {"is_no_duplicate": True}, name="second")) == ["added"]


def test_a_limited_token_sends_only_transactions_of_its_portfolios(held):
    limited = Api(token_for(held.user, portfolios=[held.portfolio()]))
    for beyond in (BUY | {"portfolio": "Side"}, SPLIT, PRICES, SECURITY | {"symbol": "Y"}):
        post(limited, BUY, beyond, status=403)
    assert statuses(post(limited, BUY)) == ["added"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (lambda: b'{"objects": [', 400, "JSON"),
        (lambda: b'{"objects": [], "objects": []}', 400, "twice"),
        (lambda: b"[]", 422, "form"),
        (lambda: gzip.compress(b'{"objects": []}')[:-6], 400, "cut off"),
        (lambda: zipped({"a.json": "{}"})[:-9], 400, "cut off"),
        (lambda: gzip.compress(bytes(LARGEST_BATCH + 1), 1), 413, "50 MB"),
    ],
)
def test_an_unusable_body_names_its_cause(api, body, status, cause):
    assert cause in api.refusal(status, "POST", "batches/first", body())["message"]


def test_a_correlation_id_is_limited(api):
    post(api, name="a" * 64)
    assert list(post(api, name="a" * 65, status=422)["error"]["fields"]) == ["correlation_id"]
