"""The drift alert, and the demo's categories: its securities have no source for any."""

from decimal import Decimal

from stockmaniac.accounting.rebalancing import Shares
from stockmaniac.accounts.models import User
from stockmaniac.categories.groupings import (
    built_in_grouping,
    own_grouping,
    set_targets,
    set_weights,
)
from stockmaniac.categories.models import Basis
from stockmaniac.expressions.alert_kinds import ALERT_KINDS
from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.ledger.scope import Scope
from stockmaniac.pages.demo import DEMO_DATA
from stockmaniac.plugins.allocation.drift import Drifted
from stockmaniac.plugins.allocation.exporting import GROUPINGS

_WORLD = {
    "United States": 69,
    "Japan": 7,
    "United Kingdom": 5,
    "France": 4,
    "Germany": 4,
    "Other": 11,
}
_EMERGING = {"China": 29, "India": 20, "Taiwan": 19, "Other": 32}
_BROAD = {
    "Technology": 28,
    "Financial Services": 21,
    "Industrials": 15,
    "Healthcare": 13,
    "Other": 23,
}
# Asset class, country, sector and strategy.
_SECURITIES: dict[str, tuple[str | dict[str, int], ...]] = {
    "ALDW": ("Equity", _WORLD, _BROAD, "Core"),
    "ALDE": ("Equity", _EMERGING, _BROAD, {"Core": 50, "Growth": 50}),
    "KSTB": ("Bonds", {"Germany": 55, "France": 45}, "Government", "Reserve"),
    "NVLM": ("Equity", "United States", "Technology", "Growth"),
    "HRBF": ("Equity", "United States", "Consumer Defensive", "Dividends"),
    "QLSW": ("Equity", "United States", "Technology", "Growth"),
    "RHWK": ("Equity", "Germany", "Industrials", "Dividends"),
    "SLVE": ("Equity", "France", "Utilities", "Dividends"),
    "TRNP": ("Equity", "Switzerland", "Healthcare", "Dividends"),
    "WYCW": ("Equity", "United Kingdom", "Utilities", "Dividends"),
    "PDLX": ("Equity", "Germany", "Consumer Cyclical", "Growth"),
}


def _fill_demo(user: User) -> None:
    groupings = [
        built_in_grouping(user, b) for b in (Basis.ASSET_CLASS, Basis.COUNTRY, Basis.SECTOR)
    ]
    groupings.append(own_grouping(user, "Strategy"))
    for security in Scope.of(user).securities().filter(symbol__in=_SECURITIES):
        for grouping, weights in zip(groupings, _SECURITIES[security.symbol], strict=True):
            set_weights(grouping, security, _shares(weights))
    set_targets(groupings[0], _shares({"Equity": 80, "Bonds": 15, "Cash": 5}))
    set_targets(groupings[-1], _shares({"Core": 50, "Growth": 15, "Dividends": 20, "Reserve": 10}))


def _shares(percentages: str | dict[str, int]) -> Shares:
    named = {percentages: 100} if isinstance(percentages, str) else percentages
    return {name: Decimal(percent) / 100 for name, percent in named.items()}


DEMO_DATA.add(_fill_demo, plugin="allocation")
EXPORT_PARTS.add(GROUPINGS, plugin="allocation")
ALERT_KINDS.add(Drifted(), plugin="allocation")
