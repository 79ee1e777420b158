"""Pages say things in the user's words, and lead on to the next step."""

from decimal import Decimal

import pytest

from stockmaniac.ledger.models import Portfolio, Share
from stockmaniac.notation import display
from tests.support.pages import rows, send, text


@pytest.fixture
def bought(book):
    book.enter("2024-03-04 buy portfolio=Club symbol=X quantity=10 price=5")
    return book.position("X", "Club")


@pytest.mark.parametrize(
    ("language", "written"), [("en", "5.00%"), ("de", "5.00 %"), ("fr", "5.00 %"), ("es", "5.00 %")]
)
def test_a_percentage_has_the_languages_space_which_never_breaks(language, written):
    with display.using(display.Notation(language=language)):
        shown = display.percent(Decimal("0.05"))
    assert " ".join(shown.split()) == written
    assert " " not in shown


def test_the_first_portfolio_needs_only_a_name(app):
    assert app.get("/").html.select_one(".welcome a[href='/importer/']")
    send(app.get("/"), "portfolio_form", name="Mine")
    assert Portfolio.objects.get().name == "Mine"


def test_a_position_leads_to_an_alert_about_it(app, bought):
    form = app.get(f"/info_display/?{bought}").click("Add an alert")
    assert text(form.html.select_one("#id_security [selected]")) == "X (X)"
    assert text(form.html.select_one(".tabs .selected")) == "Your alerts"


def test_an_alert_without_any_security_says_what_to_do_first(app):
    assert "Record a purchase first" in app.get("/alerts/new/").text


def test_there_is_no_column_for_news_that_nobody_has(app, bought):
    assert "News" not in text(app.get("/").html.select_one(".positions thead"))


def test_a_guests_library_leads_to_the_shared_documents(book, bought, outsider, visit):
    Share.objects.create(portfolio=book.portfolio("Club"), guest=outsider)
    pane = visit(outsider).get("/documents/").click("Club")
    assert text(pane.html.select_one("#item_editor .tabs .selected")) == "Documents"


def test_the_log_names_a_setting_and_finds_it_by_its_label(admin, visit):
    boss = visit(admin)
    form = boss.get("/user_manager/defaults/").forms["settings_account.base_currency"]
    form["account.base_currency"] = "CHF"
    form.submit("save")
    found = rows(boss.get("/user_manager/log/?q=base+currency"), ".events")
    assert [row[2] for row in found] == ["Defaults changed Base currency"]
