from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from stockmaniac.ledger.attention import Concern, Topic
from stockmaniac.pages.periods import NAMED_PERIODS
from stockmaniac.pages.place import Place
from stockmaniac.pages.remedies import REMEDIES, Remedy
from stockmaniac.plugins.gains.tax_years import named_tax_years


def _choose_lots(place: Place, concern: Concern) -> str:
    return f"{reverse('gains:lots', args=[concern.entry])}?portfolio={concern.portfolio}"


NAMED_PERIODS.add(named_tax_years, plugin="gains")
REMEDIES.add(
    Remedy(Topic.CHOSEN_LOTS, _("Choose its lots"), _choose_lots, for_guests=True), plugin="gains"
)
