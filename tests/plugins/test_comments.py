from copy import copy
from datetime import date

import pytest

from stockmaniac.ledger.models import Security, Share
from stockmaniac.ledger.writing import editing
from stockmaniac.plugins.comments.keeping import add
from stockmaniac.plugins.comments.markdown import as_html
from stockmaniac.plugins.comments.models import Comment
from tests.support.documents import booked, position
from tests.support.pages import errors, send, text

FORM = "comment_form"


@pytest.fixture
def pane(app, book):
    book.enter(
        "2024-03-04 buy symbol=X quantity=10 price=20",
        "2024-03-05 buy symbol=X quantity=1 price=5 portfolio=Private",
    )
    return app.get(f"/comments/?{book.position('X')}")


def shown(page):
    return [text(each) for each in page.html.select("#item_contentwindow article")]


def boxes(page, table):
    return [text(each) for each in page.html.select(f"{table} .item_commentbox")]


def test_a_comment_is_added_once_changed_and_deleted(pane):
    assert list(errors(send(pane, FORM, text=" "))) == ["text"]
    for _ in range(2):
        page = send(pane, FORM, text="**Cheap**", day="2024-03-06").follow()
    assert shown(page) == ["6 Mar 2024 Change Cheap"]
    assert page.html.select_one(".markdown strong").text == "Cheap"
    page = send(page.click("Change"), FORM, text="Dear").follow()
    assert shown(page) == ["6 Mar 2024 Change Dear"]
    assert shown(send(page.click("Change"), FORM, "delete").follow()) == []


def test_a_stale_form_overwrites_nothing(pane):
    page = send(pane, FORM, text="First").follow()
    one, other = page.click("Change"), page.click("Change")
    send(one, FORM, text="Second")
    assert "changed elsewhere" in errors(send(other, FORM, text="Third"))[""]
    assert Comment.objects.get().text == "Second"


def test_comments_show_with_their_order_position_and_portfolio(app, book, pane):
    send(pane, FORM, text="Position", day="2024-03-06")
    send(pane, FORM, text="Order", day="2024-03-07", target=str(booked(book, day="2024-03-04")))
    portfolio = app.get(f"/comments/?portfolio={book.portfolio().pk}")
    assert shown(send(portfolio, FORM, text="Plan", day="2024-03-08").follow()) == [
        "8 Mar 2024 Change Plan",
        "7 Mar 2024 Buy, 4 Mar 2024 · X Change Order",
        "6 Mar 2024 X · Main Change Position",
    ]
    assert len(shown(app.get(pane.request.url))) == 2
    orders = app.get("/order_display/")
    assert boxes(orders, ".transactions") == ["1 comment 7 Mar 2024 Order"]
    assert boxes(orders, ".positions") == ["1 comment 6 Mar 2024 Position"]


def test_a_box_holds_the_latest_up_to_the_selected_day(app, book, pane):
    for day in range(10, 15):
        add(book.scope, position(book, "X"), date(2024, 3, day), f"n{day}")
    assert boxes(app.get("/?day=2024-03-13"), ".positions") == [
        "4 comments 13 Mar 2024 n13 12 Mar 2024 n12 11 Mar 2024 n11 All comments"
    ]
    assert len(shown(app.get("/?day=2024-03-13").click("All comments"))) == 4


def test_an_order_takes_a_comment_in_its_own_form_unless_the_plugin_is_denied(app, book, pane):
    form = app.get(f"/order_editor/?{book.position('X')}")
    page = send(form, "transaction_form", quantity="1", price="20", comment="On a dip").follow()
    assert "On a dip" in boxes(page, ".transactions")[0]
    book.user.acl.filter(plugin="comments").delete()
    page = send(form, "transaction_form", quantity="2", comment="Again").follow()
    assert (boxes(page, "table"), Comment.objects.count()) == ([], 1)


def test_a_comment_is_back_when_the_removal_of_its_security_is_undone(app, book, pane):
    with editing(book.scope, "test") as edit:
        edit.save(security := Security(symbol="Z", name="Z", currency="EUR"))
    add(book.scope, position(book, "Z"), date(2024, 3, 6), "Kept")
    with editing(book.scope, "test") as edit:
        edit.remove(copy(security))
    assert shown(app.get("/comments/")) == []
    with editing(book.scope, "test") as edit:
        edit.put_back(security)
    assert len(shown(app.get("/comments/"))) == 1


def test_a_guest_comments_under_their_name_and_changes_only_their_own(visit, book, outsider, pane):
    Share.objects.create(portfolio=book.portfolio(), guest=outsider, may_write=True)
    add(book.scope, position(book, "X", "Private"), date(2024, 3, 6), "Secret")
    owners = send(pane, FORM, text="Mine", day="2024-03-06").follow().click("Change").request.url
    guest = visit(outsider)
    page = send(guest.get(pane.request.url), FORM, text="Yours", day="2024-03-07").follow()
    assert shown(page) == ["7 Mar 2024 Change Yours", "6 Mar 2024 owner Mine"]
    assert "Secret" not in page
    fields = dict(page.forms[FORM].submit_fields()) | {"text": "Forged", "version": 1}
    guest.post(owners, fields, status=403)
    guest.post(owners, fields | {"delete": 1}, status=403)
    Share.objects.update(may_write=False)
    guest.post(pane.request.url, fields, status=403)
    page = pane.test_app.get(pane.request.url)
    assert shown(page)[0] == "7 Mar 2024 outsider Delete Yours"
    assert len(shown(send(page.click("Delete"), FORM, "delete").follow())) == 1


@pytest.mark.parametrize(
    ("typed", "html"),
    [
        ("<script>x</script>", "<p>&lt;script&gt;x&lt;/script&gt;</p>"),
        ("[a](javascript:x)", "<p>[a](javascript:x)</p>"),
        (
            "![a](https://example.org/a.png)",
            '<p>!<a href="https://example.org/a.png" rel="noopener noreferrer">a</a></p>',
        ),
        ("# A", "<h4>A</h4>"),
        ("a\r\nb", "<p>a<br>\nb</p>"),
    ],
)
def test_markdown_runs_nothing_and_loads_nothing(typed, html):
    assert as_html(typed).strip() == html
