from decimal import Decimal

from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.administration import BELONGINGS, Belonging
from stockmaniac.accounts.models import User
from stockmaniac.expressions.alert_kinds import ALERT_KINDS
from stockmaniac.expressions.converting import LIMIT_CONVERTERS
from stockmaniac.expressions.naming import TEXTS_IN_USE
from stockmaniac.expressions.vocabulary import NAMES, Name, Unit
from stockmaniac.expressions.watching import Watch
from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.pages.demo import DEMO_DATA
from stockmaniac.plugins.risk import exits, exporting
from stockmaniac.plugins.risk.models import Exit
from stockmaniac.plugins.risk.trailing import FOLLOWING_QUOTES
from stockmaniac.updater.work import WORK_KINDS

# The stop and the target, as parts of the price.
_DEMO = {"QLSW": (0.88, 1.3), "RHWK": (0.85, 1.25), "TRNP": (0.92, 1.1)}


def _count(user: User) -> int:
    return Exit.objects.filter(portfolio__owner=user).count()


def _fill_demo(user: User) -> None:
    watch = Watch.of(user)
    for held in watch.holdings.open:
        planned = Exit(portfolio_id=held.portfolio, security_id=held.security, written=watch.day)
        symbol, price = watch.securities[held.security].symbol, watch.scene(held.security).closes(1)
        if symbol in _DEMO:
            planned.stop, planned.target = (f"{price.item() * part:.0f}" for part in _DEMO[symbol])
        elif symbol == "NVLM":
            planned.trailing, planned.trailing_since = Decimal(15), watch.day
        exits.save_exit(user, planned)


NAMES.add(Name("stop", Unit.PRICE, _("The position’s stop"), exits.stops), plugin="risk")
NAMES.add(Name("target", Unit.PRICE, _("The position’s target"), exits.targets), plugin="risk")
ALERT_KINDS.add(exits.StopHit(), plugin="risk")
ALERT_KINDS.add(exits.TargetReached(), plugin="risk")
TEXTS_IN_USE.add(exits.limits_of, plugin="risk")
LIMIT_CONVERTERS.add(exits.convert_exits, plugin="risk")
WORK_KINDS.add(FOLLOWING_QUOTES, plugin="risk")
BELONGINGS.add(Belonging(_("Stops and targets"), _count), plugin="risk")
DEMO_DATA.add(_fill_demo, plugin="risk")
EXPORT_PARTS.add(exporting.PART, plugin="risk")
