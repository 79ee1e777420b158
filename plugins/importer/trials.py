"""A draft's dry run, kept while the user looks through it.

It takes as long as the import itself and holds the write lock, which is too much for each page.
"""

from dataclasses import asdict
from threading import Lock
from typing import NamedTuple

from cachetools import TTLCache

from stockmaniac.accounts.account_settings import COST_METHOD
from stockmaniac.accounts.models import User
from stockmaniac.importing.outcome import Outcome
from stockmaniac.importing.remembering import all_rules
from stockmaniac.ledger.cache import Stamps, read_stamps
from stockmaniac.notation import display
from stockmaniac.plugins.importer.drafts import Importing

MOST_ROWS = 60_000
KEPT_SECONDS = 600


class _Kept(NamedTuple):
    causes: tuple[object, ...]
    quotes: int
    outcome: Outcome

    def rows(self) -> int:
        return min(1 + len(self.outcome.lines) + len(self.outcome.positions), MOST_ROWS)


_by_user: TTLCache[int, _Kept] = TTLCache(MOST_ROWS, KEPT_SECONDS, getsizeof=_Kept.rows)
_lock = Lock()


def trial_of(importing: Importing, *, shows_values: bool = True) -> Outcome:
    """Raises what booking the files would. Threads share the outcome, so it must not be changed."""
    user, stamps = importing.user, read_stamps(importing.user)
    causes = _causes(importing, stamps)
    with _lock:
        kept = _by_user.get(user.pk)
    if kept and kept.causes == causes and (kept.quotes == stamps.quotes or not shows_values):
        return kept.outcome
    del kept
    forget(user)
    statement = importing.read()
    outcome = importing.run(statement, dry_run=True)
    # What these bring is compared with plugins' data, which has no stamp.
    if not statement.exports and not statement.additions:
        with _lock:
            _by_user[user.pk] = _Kept(causes, stamps.quotes, outcome)
    return outcome


def forget(user: User) -> None:
    with _lock:
        _by_user.pop(user.pk, None)
        _by_user.expire()


def _causes(importing: Importing, stamps: Stamps) -> tuple[object, ...]:
    """All that the outcome follows from, but for the latest quotes, which only value it."""
    user, draft = importing.user, importing.draft
    pieces = list(draft.pieces.order_by("pk").values_list("pk", flat=True))
    return (
        (draft.pk, draft.created, draft.files, pieces, asdict(importing.decisions)),
        (stamps._replace(quotes=0), all_rules(user)),
        (user.today, user.permitted, user.preferences[COST_METHOD], display.notation()),
    )
