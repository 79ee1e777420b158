"""What the user has decided about an import, beyond what its files say."""

from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from stockmaniac.importing.statement import Stated

NEW_SECURITY = 0


class Everything:
    """In place of a set of rows' keys."""

    def __contains__(self, key: object) -> bool:
        return True


@dataclass(frozen=True)
class Choices:
    """Rows are named by `Line.key`."""

    accounts: Mapping[str, str] = field(default_factory=dict)
    """For a file's account, the name of its portfolio."""
    securities: Mapping[str, int] = field(default_factory=dict)
    """For an `Identity.key`, the id of its security, or NEW_SECURITY."""
    skipped: Collection[str] = ()
    not_duplicates: Container[str] = ()
    transfers: Container[str] = ()
    """The proposed transfers that are accepted."""
    holdings: Sequence[Stated] = ()
    """Typed ones, by the names that their portfolios have in the book."""
    openings: Container[str] = ()
    """The proposed opening balances that are accepted."""
    splits: Container[str] = ()
    """The unproven splits that are accepted."""
    not_splits: Container[str] = ()
    """The likely ones that are declined."""
    spin_offs: Mapping[str, tuple[str, Decimal]] = field(default_factory=dict)
    """For a spun-off security's symbol, that of its parent and the share of the cost that moves."""
