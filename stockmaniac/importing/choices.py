"""What the user has decided about an import, beyond what its files say."""

from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass, field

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
    opens_balances: bool = False
    """Whether to book the opening balances that are only proposed."""
