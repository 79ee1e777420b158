from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.models import User
from stockmaniac.ledger.attention import Concern, Topic
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import editing
from stockmaniac.pages.demo import DEMO_DATA
from stockmaniac.pages.periods import NAMED_PERIODS
from stockmaniac.pages.place import Place
from stockmaniac.pages.remedies import REMEDIES, Remedy
from stockmaniac.plugins.gains.tax_years import named_tax_years


def _shelter_the_demos_pension(user: User) -> None:
    scope = Scope.of(user)
    with editing(scope, "portfolio") as edit:
        for portfolio in scope.portfolios().filter(name="Retirement plan"):
            portfolio.tax_sheltered = True
            edit.save(portfolio)


def _choose_lots(place: Place, concern: Concern) -> str:
    return f"{reverse('gains:lots', args=[concern.entry])}?portfolio={concern.portfolio}"


DEMO_DATA.add(_shelter_the_demos_pension, plugin="gains")
NAMED_PERIODS.add(named_tax_years, plugin="gains")
REMEDIES.add(
    Remedy(Topic.CHOSEN_LOTS, _("Choose its lots"), _choose_lots, for_guests=True), plugin="gains"
)
