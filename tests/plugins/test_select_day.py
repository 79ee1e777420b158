import pytest

from tests.support.pages import figure, send, text


@pytest.fixture(autouse=True)
def _history(book):
    book.enter("2024-02-29 buy symbol=X quantity=1 price=10")
    book.closes("X", {"2024-03-29": 20, "2024-03-30": 30, "2024-04-02": 40})


def test_a_chosen_day_keeps_the_selection_and_the_editor(app, book):
    page = send(app.get(f"/info_display/?{book.position('X')}"), "day_form", day="2024-03-29")
    assert figure(page, "value") == "20.00 EUR"
    assert "Price 20.00 EUR 29 Mar 2024" in text(page.html.select_one("#plugin_info_display"))


@pytest.mark.parametrize(
    ("step", "day"),
    [
        ("day_back", "2024-03-30"),
        ("day_forward", "2024-04-01"),
        ("month_back", "2024-02-29"),
        ("month_forward", "2024-04-30"),
    ],
)
def test_the_steps(app, step, day):
    assert (
        app.get("/?day=2024-03-31").click(linkid=f"step_{step}").forms["day_form"]["day"].value
        == day
    )


@pytest.mark.parametrize("day", ["2150-01-01", "yesterday", "0001-01-01"])
def test_what_is_no_past_day_shows_today(app, book, day):
    page = app.get(f"/?day={day}")
    assert page.forms["day_form"]["day"].value == str(book.user.today)
    assert not page.html.select("#step_day_forward")


def test_a_day_before_the_first_transaction_leads_to_it(app):
    assert figure(app.get("/?day=1900-01-01").click("29 Feb 2024"), "value") == "10.00 EUR"
