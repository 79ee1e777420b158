import random
from decimal import Decimal

import pytest

from stockmaniac.notation import display
from stockmaniac.notation.numbers import NUMBER_FORMATS


@pytest.mark.parametrize(
    ("name", "text", "number"),
    [
        ("point", "1,234.5", "1234.5"),
        ("point", " .5 ", "0.5"),
        ("point", "12,34,567", "1234567"),
        ("point", "−2.6E-4", "-0.00026"),
        ("comma", "1.234", "1234"),
        ("comma", "1 000,00", "1000"),
        ("space", "1\u00a0234,5", "1234.5"),
        ("apostrophe", "1'234.50", "1234.5"),
    ],
)
def test_what_is_read(name, text, number):
    assert NUMBER_FORMATS[name].parse(text) == Decimal(number)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(
            ("point", bad)
            for bad in (
                "",
                ".",
                "-",
                "1,5",
                "0,125",
                "1,2345",
                "1 000,000",
                "NaN",
                "1_000",
                "\u0661",
            )
        ),
        *(("comma", bad) for bad in ("12.5", "0.125", "1,234.50")),
        ("space", "1.234"),
        ("apostrophe", "1,234"),
    ],
)
def test_what_could_be_misread_is_refused(name, text):
    with pytest.raises(ValueError, match=r".*"):
        NUMBER_FORMATS[name].parse(text)


@pytest.mark.parametrize("marks", NUMBER_FORMATS.values())
def test_what_is_shown_can_be_typed_back(marks):
    pick = random.Random(1)
    for _ in range(300):
        number = Decimal(pick.randint(-(10**12), 10**12)).scaleb(-pick.randint(0, 8))
        assert marks.parse(marks.trimmed(number)) == marks.parse(marks.editable(number)) == number


def test_display_rounds_half_up_and_has_no_negative_zero():
    shown = [
        display.money(Decimal(text), signed=True)
        for text in ("2.675", "-1234.005", "-0.004", "NaN")
    ]
    assert shown == ["+2.68", "−1,234.01", "0.00", "–"]
    assert display.price(Decimal("0.000012345678")) == "0.000012346"
