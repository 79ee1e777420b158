"""What changes with the language, and what stays."""

from importlib import import_module

import pytest
from django.apps import apps

from stockmaniac.accounts.account_settings import LANGUAGE, NUMBER_FORMAT
from stockmaniac.accounts.first_admin import first_admin_path
from stockmaniac.accounts.models import User
from stockmaniac.market.models import Listing
from stockmaniac.registry.models import StoredSetting
from stockmaniac.registry.preferences import Preferences
from tests.support.installation import PASSWORD
from tests.support.pages import figure, send, text


def choose(app, **values):
    """Gives the number format that the settings then show."""
    form, values = "settings_account.base_currency", {f"account.{k}": v for k, v in values.items()}
    page = send(app.get("/settings/"), form, **values).follow()
    return page.forms[form]["account.number_format"].value


def test_an_order_in_german_is_read_and_answered_in_german(app, book):
    book.enter("2024-03-04 buy symbol=X quantity=1000 price=8")
    choose(app, language="de")
    page = app.get(f"/order_editor/?{book.position('X')}")
    page = send(page, "transaction_form", quantity="2,125", price="8", day="2024-03-05").follow()
    assert figure(page, "value") == "8.017,00 EUR"
    assert text(page.html.select_one("#item_infobox")) == "Gespeichert."


def test_numbers_follow_the_language_until_a_format_is_chosen(app):
    assert [choose(app, language=each) for each in ("fr", "es", "en")] == [
        "space",
        "comma",
        "point",
    ]
    assert choose(app, language="de", number_format="comma") == "comma"
    assert choose(app, language="en") == "comma"


@pytest.mark.parametrize(
    ("browser_language", "chosen", "in_french", "back_again"),
    [
        ("de", {}, "space", "comma"),
        ("de-CH", {}, "space", "apostrophe"),
        ("de", {"number_format": "point"}, "point", "point"),
    ],
)
def test_the_first_admins_guessed_format_is_no_choice(
    db, django_app, browser_language, chosen, in_french, back_again
):
    headers = {"Accept-Language": browser_language}
    form = django_app.get(first_admin_path(), headers=headers).forms["item_login"]
    for name, value in {"username": "first", "password": PASSWORD, **chosen}.items():
        form[name] = value
    form.submit(headers=headers)
    assert choose(django_app, language="fr") == in_french
    assert choose(django_app, language="de") == back_again


@pytest.mark.parametrize("default_language", ["en", "de"])
@pytest.mark.parametrize("default_format", [None, "comma", "apostrophe"])
def test_an_upgrade_changes_nobodys_format(db, default_language, default_format):
    def store(user, setting, value):
        if value:
            StoredSetting.objects.create(user=user, key=setting.key, value=value)

    store(None, LANGUAGE, default_language)
    store(None, NUMBER_FORMAT, default_format)
    before = {}
    for language, own in ((None, None), ("en", None), ("de", None), ("fr", None), ("de", "space")):
        user = User.objects.add(f"user{len(before)}", None)
        store(user, LANGUAGE, language)
        store(user, NUMBER_FORMAT, own)
        before[user.pk] = own or default_format or "point"
    migration = import_module("stockmaniac.accounts.migrations.0003_numbers_follow_language")
    migration.keep_formats(apps, None)
    assert {pk: Preferences(pk)[NUMBER_FORMAT] for pk in before} == before

    untouched = Preferences(min(before))
    untouched[LANGUAGE] = "fr"
    assert untouched[NUMBER_FORMAT] == "space"


def test_reported_categories_are_in_the_viewers_language(app, book):
    book.enter("2024-03-04 buy symbol=X quantity=1 price=8")
    book.link("X")
    Listing.objects.update(quote_type="EQUITY", country="France", sector="Healthcare")
    choose(app, language="de")
    for by, title in (("asset_class", "Aktien"), ("country", "Frankreich"), ("sector", "Gesund")):
        assert title in text(app.get("/allocation/", {"by": by}).html.tbody)


def test_the_updaters_stored_note_is_in_the_viewers_language(app, book, update):
    book.enter("2024-03-04 buy symbol=X quantity=1 price=8")
    update()
    assert "No listing was found" in app.get("/object_updater/")
    choose(app, language="de")
    assert "No listing was found" not in app.get("/object_updater/")
