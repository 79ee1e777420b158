import json

from stockmaniac.accounts.models import AclRecord
from stockmaniac.plugins.asset.models import TimeTag
from tests.support.pages import errors, figure, rows, send

QUARTER = "/asset/?from=2023-01-01&to=2023-03-31"


def add_tag(app, name="Slump", first="2023-02-02", last="2023-02-20"):
    return send(app.get("/asset/tags/new/"), "tag_form", name=name, first=first, last=last)


def test_the_listing_by_month(app, saver):
    assert rows(app.get(f"{QUARTER}&by=month"), ".stretches") == [
        ["Mar 2023", "2,420.00", "2,100.00", "", "+660.00", "+37.50%"],
        ["Feb 2023", "1,760.00", "2,100.00", "+1,100.00", "−440.00", "−20.00%"],
        ["Jan 2023", "1,100.00", "1,000.00", "+1,000.00", "+100.00", "+10.00%"],
    ]


def test_the_listing_by_day_and_by_year(app, download, saver):
    day = rows(app.get("/asset/?period=1m&to=2023-02-15"), ".stretches")[0]
    assert day == ["Wed 15 Feb 2023", "1,760.00", "2,100.00", "", "−440.00", "−20.00%"]
    assert download(f"{QUARTER}&by=year&download=csv")[1:] == [
        ["2023-01-02", "2023-03-31", "2420.00", "2100.00", "2100.00", "320.00", "0.21", ""]
    ]


def test_a_time_tag_is_a_band_and_stands_beside_its_days_with_its_return(app, saver):
    add_tag(app)
    page = app.get("/asset/?from=2023-01-30&to=2023-02-22")
    beside = {row[0]: row[-1] for row in rows(page, ".stretches")}
    assert beside["Mon 20 Feb 2023"] == "Slump −20.00%"
    assert (beside["Tue 21 Feb 2023"], beside["Thu 2 Feb 2023"]) == ("", "Slump")
    assert beside["Wed 1 Feb 2023"] == ""
    assert rows(page, "#item_timetags")[0][1] == "−20.00% −440.00"
    chart = json.loads(page.html.select_one("[data-chart]")["data-chart"])
    assert chart["bands"] == [["Slump", 19390, 19408]]  # days since 1970
    assert [line["values"][-1] for line in chart["lines"]] == [1760, 2100]


def test_a_time_tag_is_a_period_on_other_pages_and_on_the_main_page(app, saver):
    add_tag(app)
    assert figure(app.get("/performance/").click("Slump"), "twr") == "−20.00%"
    page = app.get("/").click("Slump")
    assert (figure(page, "twr"), figure(page, "value")) == ("−20.00%", "1,760.00 EUR")
    assert page.html.select_one(".summary summary.selected").text == "Slump"
    assert figure(page.click(linkid="period_all"), "value") == "2,420.00 EUR"


def test_time_tags_go_with_the_right_to_the_plugin(app, saver, owner):
    add_tag(app)
    AclRecord.objects.filter(user=owner, plugin="asset").update(granted=False)
    assert "Slump" not in app.get("/")
    assert "Slump" not in app.get("/performance/")


def test_another_users_time_tag_is_no_period(app, saver, outsider):
    tag = TimeTag.objects.create(owner=outsider, name="T", first="2023-02-02", last="2023-02-20")
    assert figure(app.get(f"/performance/?period=tag-{tag.pk}"), "twr") == "+21.00%"


def test_a_time_tag_needs_its_days_in_order_and_a_name_of_its_own(app, saver):
    add_tag(app)
    assert errors(add_tag(app, first="2023-03-01")).keys() == {"name", "last"}
    assert TimeTag.objects.count() == 1


def test_a_time_tag_is_changed_and_deleted(app, saver):
    add_tag(app, first="2150-01-01", last="2150-02-01")
    form_page = app.get("/asset/").click("Change", href="tags")
    send(form_page, "tag_form", name="Later")
    assert TimeTag.objects.get().name == "Later"
    send(form_page, "tag_form", "delete")
    assert not TimeTag.objects.exists()
