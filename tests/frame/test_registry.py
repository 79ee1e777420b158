from types import SimpleNamespace

import pytest

from stockmaniac.registry.catalog import Catalog
from stockmaniac.registry.contract import (
    BrokenPluginError,
    Editor,
    External,
    Hidden,
    Integrated,
    Slot,
)
from stockmaniac.registry.hooks import Hook
from stockmaniac.registry.models import StoredSetting
from stockmaniac.registry.preferences import Preferences
from stockmaniac.registry.setting_types import Count, Flag, Lines, Select, Text

COLOUR = Select("x.colour", "Colour", "red", choices=[("red", "Red"), ("blue", "Blue")])


def load(*plugins, version=1):
    catalog = Catalog()
    catalog.load(
        [SimpleNamespace(name="some_app", module=pytest, plugins=plugins, contract_version=version)]
    )
    return catalog.urlpatterns()


@pytest.mark.parametrize(
    ("plugins", "message"),
    [
        ((), "some_app is broken: `plugins` must be"),
        (("x",), "some_app is broken: 'x' is not one of the four"),
        ((Hidden("Bad Name", "X"),), "not a lower-case identifier"),
        ((Hidden("x", "X"), Hidden("x", "X")), "'x' is taken"),
        ((Hidden("login", "X"),), "'login' is taken"),
        ((Editor("x", "X", redirect_to="nowhere"),), "x is broken: its redirect target 'nowhere'"),
        ((External("x", "X"),), "x is broken: its urls.py needs"),
        ((Integrated("x", "X", slots={Slot.MAIN: "no.such"}),), "x is broken: ModuleNotFoundError"),
        ((Hidden("x", "X", settings=[Count("x.n", "N", -1)]),), "does not accept its own default"),
        ((Hidden("y", "Y", settings=[COLOUR]),), "y is broken: .* must begin with 'y.'"),
    ],
)
def test_a_broken_declaration_is_reported_by_name(plugins, message):
    with pytest.raises(BrokenPluginError, match=message):
        load(*plugins)


def test_a_plugin_for_another_contract_is_reported():
    with pytest.raises(BrokenPluginError, match="needs contract 2"):
        load(Hidden("x", "X"), version=2)


def test_a_hook_gives_only_what_is_permitted():
    hook = Hook[str]()
    for plugin in (None, "cash_editor", "order_editor"):
        hook.add(f"of {plugin}", plugin=plugin)
    assert hook.permitted({"order_editor"}) == ["of None", "of order_editor"]
    with pytest.raises(LookupError):
        hook.add("lost", plugin="misspelt")


@pytest.mark.parametrize(
    ("setting", "typed", "value", "wrong"),
    [
        (Text("x.s", "S", ""), " a ", "a", 1),
        (Flag("x.s", "S", default=False), "on", True, 1),
        (Count("x.s", "S", 3), "0", 0, -1),
        (COLOUR, "blue", "blue", "green"),
        (Lines("x.s", "S", ()), "a\r\n\r\n b", ["a", "b"], "a"),
    ],
)
def test_each_type_of_setting_from_form_to_database(owner, setting, typed, value, wrong):
    owner.preferences[setting] = setting.form_field().clean(typed)
    assert Preferences(owner.pk)[setting] == value
    with pytest.raises(ValueError, match="not a value"):
        owner.preferences[setting] = wrong


def test_only_what_differs_from_the_admins_default_is_stored(owner, outsider):
    Preferences()[COLOUR] = "blue"
    owner.preferences[COLOUR], outsider.preferences[COLOUR] = "blue", "red"
    assert [Preferences(user.pk)[COLOUR] for user in (owner, outsider)] == ["blue", "red"]
    assert set(StoredSetting.objects.values_list("user", flat=True)) == {None, outsider.pk}
