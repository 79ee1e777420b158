"""What an admin can set."""

from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.setting_types import Count

FETCH_MINUTES = Count(
    "news.fetch_minutes",
    _("Minutes between fetches of a feed"),
    60,
    _("A feed that asks for a longer pause gets it, up to a day."),
    least=5,
    most=10_080,
)
KEEP_DAYS = Count(
    "news.keep_days",
    _("Days to keep an item after it has left its feed"),
    90,
    _("Items that are starred or assigned by hand stay."),
    least=1,
    most=36_500,
)
