from dataclasses import replace

import pytest

from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.models import StoredSetting
from stockmaniac.registry.preferences import Preferences
from stockmaniac.registry.setting_types import Count, Flag, Lines, Select, Text
from tests.support.pages import errors, figure, send, text

FIVE = (
    Text("cash_editor.text", "Text", "hello"),
    Flag("cash_editor.flag", "Flag", default=True),
    Count("cash_editor.count", "Count", 3),
    Select("cash_editor.select", "Select", "r", choices=[("r", "Red"), ("b", "Blue")]),
    Lines("cash_editor.lines", "Lines", ("one",)),
)
FORM = "settings_cash_editor.text"


@pytest.fixture(autouse=True)
def declared(monkeypatch):
    plugin = replace(catalog.plugins["cash_editor"], settings=FIVE)
    monkeypatch.setattr(catalog, "with_settings", [plugin])


def save(page, **values):
    return send(page, FORM, **{f"cash_editor.{name}": value for name, value in values.items()})


def values_of(user):
    return [Preferences(user.pk)[setting] for setting in FIVE]


def stored(user):
    return set(StoredSetting.objects.filter(user=user).values_list("key", flat=True))


def test_all_five_types_are_saved_for_this_user_alone(app, owner, outsider):
    save(app.get("/settings/"), text="", flag=False, count=0, select="b", lines="a\r\n<b>").follow()
    assert values_of(owner) == ["", False, 0, "b", ["a", "<b>"]]
    assert values_of(outsider) == ["hello", True, 3, "r", ("one",)]


def test_only_what_was_changed_is_stored(app, owner):
    save(app.get("/settings/"), count=4)
    assert stored(owner) == {"cash_editor.count"}


@pytest.mark.parametrize("typed", ["-1", "1.5", "many", "", "9" * 30])
def test_a_wrong_value_is_named_and_nothing_is_saved(app, owner, typed):
    page = save(app.get("/settings/"), text="kept", count=typed)
    assert list(errors(page)) == ["cash_editor.count"]
    assert page.forms[FORM]["cash_editor.text"].value == "kept"
    assert not stored(owner)


def test_a_reset_returns_to_the_admins_default_and_keeps_what_else_was_typed(app, owner):
    Preferences()[FIVE[3]] = "b"
    page = save(app.get("/settings/"), select="r").follow()
    assert text(page.html.select_one("button.reset")) == "Reset to default: Blue"
    send(page, FORM, "reset", **{"cash_editor.count": 9})
    assert values_of(owner)[2:4] == [9, "b"]
    assert stored(owner) == {"cash_editor.count"}


def test_a_denied_plugins_settings_are_read_only_and_refuse_a_forged_post(app, owner):
    opened_before = app.get("/settings/")
    owner.acl.filter(plugin="cash_editor").update(granted=False)
    page = app.get("/settings/")
    controls = page.html.find(id=FORM).select("input, select, textarea, button")
    assert [each.has_attr("disabled") for each in controls] == [True] * 5
    assert "may not use" in opened_before.forms[FORM].submit(status=403).text
    general = dict(page.forms["settings_account.base_currency"].submit_fields())
    for forged in ({"cash_editor.count": 5}, {"reset": "cash_editor.count"}):
        app.post("/settings/", general | forged, status=403)
    assert not stored(owner)


def test_account_settings_hold_on_the_next_page(app, book):
    book.enter("2024-03-04 buy symbol=X quantity=1000 price=5")
    page = app.get("/settings/")
    send(page, "settings_account.base_currency", **{"account.number_format": "comma"})
    assert figure(app.get("/"), "value") == "5.000,00 EUR"
