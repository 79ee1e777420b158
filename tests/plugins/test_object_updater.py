from datetime import date, timedelta

import pytest
from django.utils import timezone

from stockmaniac.market.models import Listing
from stockmaniac.updater import queue
from stockmaniac.updater.models import Worker, WorkItem
from stockmaniac.updater.status import MOST_WISHES
from stockmaniac.updater.work import WORK_KINDS
from tests.market.days import MON, TUE
from tests.support.books import Book
from tests.support.pages import errors, rows, send, text

PAGE = "/object_updater/"


@pytest.fixture
def updated(book, market, update):
    """X has arrived and Y is unknown, five minutes ago, and an updater is running."""
    book.enter(f"{MON} buy symbol=X quantity=1 price=40", f"{MON} buy symbol=Y quantity=1 price=1")
    book.link("X")
    book.link("Y")
    stock = market.add("X", {MON: 40}, currency="EUR", hour=10, dividends={MON: 0.5})
    market.rates = {MON: {"USD": 1.1}}
    update("quotes", "rates")
    earlier, later = (timezone.now() + timedelta(minutes=minutes) for minutes in (-5, 60))
    WorkItem.objects.update(last_try=earlier, due=later)
    WorkItem.objects.exclude(last_success=None).update(last_success=earlier)
    kinds = [kind.name for kind in WORK_KINDS]
    Worker.objects.create(id="1", host="attic", pid=7, kinds=kinds, lease=later)
    return stock


def states(page):
    return {row[1].split()[0]: row[2] for row in rows(page, ".updates")}


@pytest.fixture
def on_tuesday(time_machine):
    time_machine.move_to(f"{TUE} 12:00Z")


@pytest.mark.parametrize(
    ("today", "state"),
    [
        ("2024-04-02", "Up to date"),
        ("2024-04-03", "Out of date The source has nothing after 28 Mar 2024."),
    ],
)
def test_a_source_that_answers_with_old_figures_is_not_up_to_date(
    time_machine, visit, book, market, update, today, state
):
    time_machine.move_to(f"{today} 09:00Z")
    before_easter = date(2024, 3, 28)
    book.enter(f"{MON} buy symbol=X quantity=1 price=40")
    book.link("X")
    market.add("X", {before_easter: 40}, currency="EUR")
    market.rates = {before_easter: {"USD": 1.1}}
    update("quotes", "rates")
    lease = timezone.now() + timedelta(hours=1)
    Worker.objects.create(id="1", host="attic", pid=7, kinds=["quotes", "rates"], lease=lease)
    assert states(visit(book.user).get(PAGE)) == {"X": state, "Reference": state}


def test_each_subject_has_its_state_in_words_with_problems_first(on_tuesday, app, updated):
    page = app.get(PAGE)
    assert list(states(page).items()) == [
        ("Y", "Failed Yahoo has no prices for this symbol."),
        ("X", "Up to date"),
        ("Reference", "Up to date"),
    ]
    _tick, _name, _state, last, following, _button = rows(page, ".updates")[1]
    assert (last[:13], following[:13]) == ("5 minutes ago", "in 60 minutes")


def test_without_an_updater_nothing_claims_to_be_up_to_date(app, updated):
    Worker.objects.update(lease=timezone.now())
    page = app.get(PAGE)
    assert "no updater is running" in page.text
    assert states(page)["X"] == "Not updated"


def test_update_now_goes_to_the_front_and_shows_its_progress(app, updated):
    WorkItem.objects.create(kind="quotes", key="yahoo:99", due="2000-01-01T00:00Z")
    form = app.get(PAGE).forms["update_form"]
    page = form.submit("only", index=1).follow()
    assert (states(page)["X"], text(page.html.select_one(".progress"))) == ("Queued", "1 to go")
    first = queue.claim(next(kind for kind in WORK_KINDS if kind.name == "quotes"), "1")[0]
    assert first.key == f"yahoo:{Listing.objects.get(symbol='X').pk}"
    assert states(app.get(PAGE, headers={"HX-Trigger": "update_status"}))["X"] == "Updating"


def test_several_or_all_are_updated(app, updated):
    form = app.get(PAGE).forms["update_form"]
    assert "Tick what you want" in form.submit("ticked").follow().text
    form.get("chosen", 0).checked = form.get("chosen", 2).checked = True
    assert text(form.submit("ticked").follow().html.select_one(".progress")) == "2 to go"
    assert text(form.submit("all").follow().html.select_one(".progress")) == "3 to go"
    # The history of X is not behind, and so costs no request.
    assert queue.ready().filter(kind="history").count() == 1


def test_asking_is_limited(app, updated, update):
    update("quotes")
    form = app.get(PAGE).forms["update_form"]
    index = list(states(app.get(PAGE))).index("X")
    assert "updated moments ago" in form.submit("only", index=index).follow().text
    for _ in range(MOST_WISHES):
        answer = form.submit("only", index=index)
    assert "Wait a few minutes" in answer.follow().text


def test_nobody_sees_or_hurries_what_others_hold(visit, outsider, updated):
    Book(outsider).enter(f"{MON} deposit amount=1")
    page = visit(outsider).get(PAGE)
    assert list(states(page)) == ["Reference"]
    form = page.forms["update_form"]
    form["chosen"].checked = True
    form["chosen"]._value = f"quotes/yahoo:{Listing.objects.first().pk}"  # noqa: SLF001
    form.submit("ticked")
    assert not queue.ready().exists()


def test_what_the_source_reported_is_shown_with_the_days_chart(app, updated, update):
    updated.hour, updated.closes[MON] = 12, 41
    update("quotes")
    updated.closes[TUE] = 4100
    update("quotes")
    page = app.get(PAGE).click("^X$")
    assert page.html.select_one("polyline")["points"] == "0.00,96.00 100.00,4.00"
    assert rows(page, "#held_prices")[0][::2] == ["5 Mar 2024", "4,100.00 EUR"]
    assert rows(page, "#events") == [["4 Mar 2024", "Dividend", "0.50 EUR"]]


def test_a_lookup_tells_what_the_source_says_and_stores_nothing(app, owner, market):
    market.add("EXA.L", {owner.today - timedelta(2): 308.8}, currency="GBp")
    page = app.get(f"{PAGE}lookup/")
    assert "308.80 GBp" in text(send(page, "lookup_form", symbol=" exa.l").html.find(id="answer"))
    assert errors(send(page, "lookup_form", symbol="NONE")) == {
        "": "Yahoo has no prices for this symbol."
    }
    assert list(errors(send(page, "lookup_form", symbol="../x"))) == ["symbol"]
    assert not Listing.objects.exists()


def test_only_admins_see_queues_workers_and_budgets(app, visit, admin, updated):
    app.get("/workers/", status=403)
    page = visit(admin).get(PAGE).click("Workers", index=1)
    assert ["Closes, splits and dividends history", "2", "0", "0", "1", "2"] in rows(
        page, "#queues"
    )
    assert rows(page, "#processes")[0][0] == "attic Process 7"
    assert ["Yahoo", "3", "8000"] in [row[:3] for row in rows(page, "#budgets")]


def test_an_open_main_page_learns_of_new_prices_only(app, updated, update):
    watcher = app.get("/").html.find(id="live_prices")
    update("quotes")
    assert app.get(watcher["data-state-url"]).json["state"] == watcher["data-state"]
    updated.closes[TUE] = 41
    update("quotes")
    assert app.get(watcher["data-state-url"]).json["state"] != watcher["data-state"]
