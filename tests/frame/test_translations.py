import re

import pytest
from babel.messages.pofile import read_po
from django.conf import settings

from stockmaniac.accounts.account_settings import LANGUAGE, NUMBER_FORMAT
from stockmaniac.site.extracting import source_strings
from tests.support.installation import ROOT

PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sdg%]|\{\w*\}|</?[a-z][^<>]*>")


@pytest.fixture(scope="module")
def originals():
    return [message for message in source_strings(ROOT) if message.id]


@pytest.fixture(scope="module", params=[code for code, _name in settings.LANGUAGES[1:]])
def catalog(request):
    with (ROOT / "locale" / request.param / "LC_MESSAGES/django.po").open("rb") as file:
        return read_po(file, request.param, abort_invalid=True)


def forms(text):
    return list(text) if isinstance(text, list | tuple) else [text]


def placeholders(text):
    """Named ones and tags may change places. The others are filled in order."""
    found = PLACEHOLDER.findall(text)
    in_order = [each for each in found if len(each) == 2 and each != "%%"]
    return in_order, {each for each in found if each not in in_order}


def test_every_string_is_translated_in_each_plural_form(originals, catalog):
    def is_translated(original):
        message = catalog.get(original.id, original.context)
        if message is None or message.fuzzy or forms(message.id) != forms(original.id):
            return False
        needed = catalog.num_plurals if original.pluralizable else 1
        return len([text for text in forms(message.string) if text.strip()]) == needed

    missing = [original.id for original in originals if not is_translated(original)]
    assert originals
    assert missing == [], "Run update_translations, then fill these in: see docs/languages.md."


def test_translations_keep_the_placeholders_and_tags(catalog):
    wrong = []
    for message in filter(lambda each: each.id, catalog):
        english = [placeholders(text) for text in forms(message.id)]
        for number, text in enumerate(forms(message.string)):
            # A singular may spell out its one, as the English does, or keep the number.
            if text and placeholders(text) not in (english if number == 0 else english[-1:]):
                wrong.append(text)
    assert wrong == []


@pytest.mark.parametrize(
    ("language", "numbers", "heading", "value", "one", "two"),
    [
        (
            "de",
            "comma",
            "Wert am 5. März 2024",
            "12.345,60",
            "1 geschlossene Position",
            "2 geschlossene Positionen",
        ),
        (
            "fr",
            "space",
            "Valeur au 5 mars 2024",
            "12 345,60",
            "1 position clôturée",
            "2 positions clôturées",
        ),
        (
            "es",
            "comma",
            "Valor a 5 mar 2024",
            "12.345,60",
            "1 posición cerrada",
            "2 posiciones cerradas",
        ),
    ],
)
def test_a_page_has_the_users_dates_numbers_and_plurals(
    book, app, language, numbers, heading, value, one, two
):
    book.enter(
        *(f"2024-01-02 buy symbol={each} quantity=10 price=1234.56 currency=EUR" for each in "ABC"),
        "2024-02-01 sell symbol=B quantity=10 price=1300 currency=EUR",
        "2024-03-01 sell symbol=C quantity=10 price=1300 currency=EUR",
    )
    book.user.preferences[LANGUAGE] = language
    book.user.preferences[NUMBER_FORMAT] = numbers

    def shown(day):
        page = app.get("/", {"day": day}).html
        assert page.html["lang"] == language
        return " ".join(page.get_text(" ").split())

    march = shown("2024-03-05")
    assert heading in march
    assert value in march
    assert two in march
    assert re.search(rf"{one}\b", shown("2024-02-05"))
