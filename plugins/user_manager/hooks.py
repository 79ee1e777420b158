from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.administration import BELONGINGS, Belonging
from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Share
from stockmaniac.ledger.scope import Scope
from stockmaniac.pages.demo import DEMO_DATA
from stockmaniac.pages.searching import SEARCHES, Result, Search, found_settings
from stockmaniac.registry.installation import INSTALLATION_SETTINGS


def _add_guests(user: User) -> None:
    """Without passwords, so nobody signs in as them."""
    partner = User.objects.add("partner", None)
    Share.objects.create(portfolio=Scope.of(user).portfolios()[0], guest=partner, may_write=True)
    adviser = User.objects.add("adviser", None, restricted=True)
    for plugin in ("info_display", "order_display", "dividend_display"):
        adviser.acl.create(plugin=plugin, granted=True)


def _search(admin: User, text: str) -> Iterator[Result]:
    return found_settings(INSTALLATION_SETTINGS, "user_manager:defaults", text)


for belonging in (
    Belonging(_("Portfolios"), lambda user: Scope.of(user).portfolios().count()),
    Belonging(_("Transactions"), lambda user: Scope.of(user).transactions().count()),
    Belonging(_("Securities, with their own prices"), lambda user: user.security_set.count()),
    Belonging(
        _("Guests who lose a shared portfolio"),
        lambda user: Share.objects.filter(portfolio__in=Scope.of(user).portfolios()).count(),
    ),
):
    BELONGINGS.add(belonging, plugin="user_manager")
DEMO_DATA.add(_add_guests, plugin="user_manager")
SEARCHES.add(Search(_("Defaults"), _search), plugin="user_manager")
