from stockmaniac.accounts.models import User
from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.ledger.scope import Scope
from stockmaniac.market.listings import WANTED_LISTINGS
from stockmaniac.pages.demo import DEMO_DATA
from stockmaniac.plugins.performance.exporting import BENCHMARKS
from stockmaniac.plugins.performance.models import Benchmark
from stockmaniac.updater.work import UPDATER_TABLES, TableUse


def _listings() -> set[int]:
    """A benchmark needs quotes even after its last share is sold."""
    listed = Benchmark.objects.filter(
        security__listing__isnull=False, security__owner__is_active=True
    )
    return set(listed.values_list("security__listing", flat=True))


def _fill_demo(user: User) -> None:
    for security in Scope.of(user).securities().filter(symbol="ALDW"):
        Benchmark.objects.create(security=security)


WANTED_LISTINGS.add(_listings, plugin="performance")
UPDATER_TABLES.add(TableUse(Benchmark), plugin="performance")
DEMO_DATA.add(_fill_demo, plugin="performance")
EXPORT_PARTS.add(BENCHMARKS, plugin="performance")
