import json

import pytest

from stockmaniac.accounts.models import AclRecord, User
from stockmaniac.ledger.models import Changeset, OwnPrices, Share, Transaction
from stockmaniac.ledger.scope import Scope
from tests.access.steps import confirmed
from tests.support.books import Book
from tests.support.pages import errors, figure, rows, send, text, without_tokens


@pytest.fixture
def club(book):
    """The owner's portfolio Club, with 12 X at 8. Private holds X too, and SECRET."""
    book.enter(
        "2024-03-04 buy portfolio=Club symbol=X quantity=10 price=5",
        "2024-03-05 buy portfolio=Private symbol=X quantity=777 price=6",
        "2024-03-05 buy portfolio=Private symbol=SECRET quantity=1 price=9",
        "2024-03-06 transfer portfolio=Private to_portfolio=Club symbol=X quantity=2",
    )
    book.closes("X", {"2024-03-01": 4, "2024-04-01": 8})
    return book.portfolio("Club")


@pytest.fixture
def guest(club, outsider, visit):
    Share.objects.create(portfolio=club, guest=outsider, may_write=True)
    return visit(outsider)


@pytest.fixture
def position(book, club):
    return book.position("X", "Club")


def test_the_owner_shares_changes_the_access_and_takes_it_back(app, club, outsider, visit):
    page = confirmed(app.get(f"/?portfolio={club.pk}").click("Sharing"))
    guest = visit(outsider)
    guest.get(f"/?portfolio={club.pk}", status=404)
    page = send(page, "share_form", guest="OUTSIDER").follow()
    assert rows(page, "#guests_form") == [["outsider", "Read", "Take back"]]
    assert figure(guest.get("/").follow(), "value") == "96.00 EUR"
    page = send(page, "share_form", guest="outsider", access="write").follow()
    assert Share.objects.get().may_write
    send(page, "guests_form", "take_back")
    guest.get(f"/?portfolio={club.pk}", status=404)


@pytest.mark.parametrize(("name", "cause"), [("nobody", "no account"), ("owner", "your own")])
def test_a_guest_must_be_another_account(app, club, name, cause):
    page = send(confirmed(app.get(f"/portfolio/{club.pk}/sharing/")), "share_form", guest=name)
    assert cause in errors(page)["guest"]


def test_a_guest_can_leave_but_not_share_on(guest, club):
    confirmed(guest.get(f"/portfolio/{club.pk}/sharing/?portfolio={club.pk}"), status=404)
    send(guest.get(f"/?portfolio={club.pk}").click("Leave this"), "leave_form")
    assert not Share.objects.exists()


def test_a_shared_portfolio_stays_out_of_the_guests_totals(guest, outsider, club):
    Book(outsider).enter("2024-03-04 buy symbol=Y quantity=1 price=3")
    page = guest.get("/")
    assert figure(page, "value") == "3.00 EUR"
    assert "All portfolios 3.00" in text(page.click("Club").html.select_one("#item_navigation"))
    assert Scope.shared_with(outsider)[club].portfolio_ids == {club.pk}


def test_a_guest_without_a_portfolio_starts_on_the_shared_one(guest, club):
    page = guest.get("/").follow()
    assert figure(page, "value") == "96.00 EUR"
    assert "portfolio_form" in page.click("New portfolio").forms
    assets = guest.get("/asset/")
    assert "96.00" in assets
    assert text(assets.html.select_one("main summary")) == "Club"
    assert "My own portfolios" not in assets


@pytest.mark.parametrize("may_write", [True, False])
def test_only_a_write_guest_is_offered_the_forms(guest, club, position, may_write):
    Share.objects.update(may_write=may_write)
    for url in (f"/?portfolio={club.pk}", f"/order_display/?{position}"):
        offered = {text(link) for link in guest.get(url).html.select("main nav a")}
        assert "Orders" in offered
        assert ("Buy or sell" in offered) == ("Add dividend" in offered) == may_write


def test_a_share_rests_while_its_owner_is_disabled(guest, club):
    User.objects.filter(username="owner").update(is_active=False)
    guest.get(f"/?portfolio={club.pk}", status=404)
    assert "Club" not in without_tokens(guest.get("/"))


def test_the_price_chart_marks_only_the_trades_of_the_shared_portfolio(guest, position):
    page = guest.get(f"/info_display/?{position}")
    chart = json.loads(page.html.select_one("#item_editor [data-chart]")["data-chart"])
    (bought,) = (line for line in chart["lines"] if line["label"] == "Bought")
    assert [price for price in bought["values"] if price] == [5]


def test_a_guests_change_is_logged_under_their_name(guest, position, owner, outsider):
    send(guest.get(f"/dividend_editor/?{position}"), "transaction_form", amount="7")
    change = Changeset.objects.latest("pk")
    assert (change.owner, change.actor) == (owner, outsider)
    assert Transaction.objects.get(kind="dividend").owner == owner


def test_a_form_is_refused_once_the_guest_may_only_read(guest, position):
    page = guest.get(f"/dividend_editor/?{position}")
    Share.objects.update(may_write=False)
    page.forms["transaction_form"]["amount"] = "7"
    assert "reading only" in page.forms["transaction_form"].submit(status=403).text
    assert "transaction_form" not in guest.get(f"/dividend_editor/?{position}").forms


def test_the_guests_own_acl_applies(guest, outsider, position):
    AclRecord.objects.filter(user=outsider, plugin="order_display").delete()
    guest.get(f"/order_display/?{position}", status=403)


@pytest.mark.parametrize("kind", ["split", "transfer"])
def test_a_guest_cannot_enter_what_reaches_beyond_the_portfolio(guest, book, position, kind):
    form = guest.get(f"/corporate_actions/?{position}").forms["transaction_form"]
    sent = dict(form.submit_fields()) | {"kind": kind, "ratio": "2:1", "quantity": "1"}
    sent["to_portfolio"] = book.portfolio("Private").pk
    assert "kind" in errors(guest.post(form.action, sent))
    assert Transaction.objects.count() == 4


def test_a_guest_sees_a_transfer_without_its_sender_and_cannot_undo_it(guest, position):
    transfer = Transaction.objects.get(kind="transfer")
    path = f"/corporate_actions/{transfer.pk}/?{position}"
    listed = guest.get(f"/corporate_actions/?{position}")
    assert "(… → Club)" in listed.text
    assert "only its owner may" in guest.get(path).text
    token = listed.forms["transaction_form"]["csrfmiddlewaretoken"].value
    forged = {"delete": 1, "version": transfer.version, "csrfmiddlewaretoken": token}
    guest.post(path, forged, status=403)


def test_a_guessed_name_does_not_lead_to_the_owners_other_securities(guest, book, club, market):
    secret, prices = book.security("SECRET"), OwnPrices.objects.count()
    page = guest.get(f"/order_editor/opening/?portfolio={club.pk}")
    assert "close_0" not in page.forms["opening_form"].fields
    page = send(page, "opening_form", security_0="SECRET", quantity_0="1")
    assert "in your book" not in page.text
    send(page, "opening_form", choice_0="unlisted").follow()
    assert Transaction.objects.get(kind="deliver_in").security != secret
    assert OwnPrices.objects.count() == prices
