"""Changes to many transactions, checked and worded for the log before the write lock is taken."""

from typing import NamedTuple

from stockmaniac.ledger import rules
from stockmaniac.ledger.inserting import new_row
from stockmaniac.ledger.models import Change, Transaction
from stockmaniac.ledger.states import differences, state_of


class Revision(NamedTuple):
    """A transaction as it is stored and as it is to be, with its entry for the log."""

    before: Transaction
    after: Transaction
    change: Change
    columns: set[str]
    """Those that differ."""

    @classmethod
    def of(cls, before: Transaction, after: Transaction) -> "Revision":
        if not after.deleted:
            rules.check(after)
        old, new = state_of(before), state_of(after)
        change = new_row(
            Change, {"table": "transaction", "row": before.pk, "before": old, "after": new}
        )
        return cls(before, after, change, differences(old, new))

    def let_go_of(self, securities: set[int]) -> None:
        """A deleted transaction keeps its row, which must not name a security that is removed."""
        for column in ("security_id", "to_security_id"):
            if vars(self.after)[column] in securities:
                vars(self.after)[column] = None
                (self.change.after or {}).pop(column)
                self.columns.add(column)
