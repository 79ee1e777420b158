import json

from tests.support.pages import rows, text


def test_the_facts_lots_and_chart_allow_for_a_split(app, book):
    book.enter(
        "2024-03-04 buy symbol=X quantity=10 price=40",
        "2024-03-05 buy symbol=X quantity=10 price=44",
        "2024-03-06 split symbol=X quantity=2",
        "2024-03-07 sell symbol=X quantity=5 price=25",
    )
    page = app.get(f"/?{book.position('X')}").follow()
    assert rows(page, "#plugin_info_display") == [
        ["4 Mar 2024", "15", "300.00", "+75.00"],
        ["5 Mar 2024", "20", "440.00", "+60.00"],
    ]
    assert "Realised gain +25.00 EUR" in text(page.html.select_one(".facts"))
    chart = json.loads(page.html.select_one("#item_editor [data-chart]")["data-chart"])
    assert {line["label"]: line["values"] for line in chart["lines"]} == {
        "Price": [20, 22, 25],
        "Bought": [20, 22, None],
        "Sold": [None, None, 25],
    }


def test_a_position_without_price_cost_or_past_shows_no_number(app, book):
    book.enter("2024-03-04 deliver_in symbol=X quantity=10")
    url = f"/info_display/?{book.position('X')}"
    assert "Price – Cost per share – EUR" in text(app.get(url).html.select_one(".facts"))
    assert "had none of it" in app.get(f"{url}&day=2024-01-01").text
