"""The settings that every account has, whatever its plugins."""

from decimal import Decimal
from functools import cache
from zoneinfo import available_timezones

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.entries import CostMethod
from stockmaniac.notation.currencies import currency_choices
from stockmaniac.notation.numbers import NUMBER_FORMATS
from stockmaniac.registry.installation import SettingGroup
from stockmaniac.registry.setting_types import Choices, Count, Following, Select
from stockmaniac.registry.themes import installed_themes

COST_METHODS = [
    (CostMethod.FIFO.value, _("First in, first out")),
    (CostMethod.AVERAGE.value, _("Average cost")),
    (CostMethod.LIFO.value, _("Last in, first out")),
    (CostMethod.HIGHEST.value, _("Highest cost first")),
    (CostMethod.CHOSEN.value, _("Chosen lots")),
]


@cache
def _time_zones() -> Choices:
    names = sorted(name for name in available_timezones() if "/" in name and name[0].isupper())
    return [(name, name.replace("_", " ")) for name in ["UTC", *names]]


BASE_CURRENCY = Select(
    "account.base_currency",
    _("Base currency"),
    "EUR",
    _("Totals and gains are shown in it. You can hold any other."),
    choices=currency_choices,
)
LANGUAGE = Select("account.language", _("Language"), "en", choices=lambda: settings.LANGUAGES)
NUMBER_FORMAT = Following(
    "account.number_format",
    _("Number format"),
    "point",
    _("For what you read and what you type. It follows the language until you choose one."),
    leader=LANGUAGE,
    usual={"en": "point", "de": "comma", "es": "comma", "fr": "space"},
    choices=[(name, marks.fixed(Decimal("1234.56"))) for name, marks in NUMBER_FORMATS.items()],
)
TIME_ZONE = Select(
    "account.time_zone",
    _("Time zone"),
    "UTC",
    _("It decides when your day begins."),
    choices=_time_zones,
)
THEME = Select(
    "account.theme",
    _("Theme"),
    "default",
    choices=lambda: [(theme.name, theme.title) for theme in installed_themes()],
)
COST_METHOD = Select(
    "account.cost_method", _("Cost method for new portfolios"), "fifo", choices=COST_METHODS
)
ROWS_A_PAGE = Count("account.rows_a_page", _("Rows a page"), 25, least=5, most=500)

ACCOUNT_SETTINGS = SettingGroup(
    _("General"),
    (
        BASE_CURRENCY,
        LANGUAGE,
        NUMBER_FORMAT,
        TIME_ZONE,
        THEME,
        COST_METHOD,
        ROWS_A_PAGE,
    ),
)
