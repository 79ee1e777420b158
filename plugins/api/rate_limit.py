"""So many requests a minute for each grant, in all processes together.

A count of each one in the database would make every read wait for the write lock. So a process
takes a share of the minute's requests at a time, and counts those off in memory.
"""

import math
import threading
from datetime import datetime, timedelta

from cachetools import TTLCache
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from stockmaniac.api.errors import ApiError
from stockmaniac.plugins.api.models import Grant
from stockmaniac.registry.setting_types import Count

REQUESTS_A_MINUTE = Count(
    "api.requests_a_minute",
    _("Requests a minute"),
    600,
    _("For each token or connected app."),
    least=1,
)
_MINUTE = timedelta(minutes=1)
_SHARES = 20
_left: TTLCache[tuple[int, datetime | None], int] = TTLCache(100_000, _MINUTE.total_seconds())
"""By grant, and the start of its minute."""
_counting = threading.Lock()


def count_request(grant: Grant) -> None:
    """Raise ApiError if the grant has used up this minute."""
    with _counting:
        if _seconds_left(grant) and _left.get((grant.pk, grant.last_used)):
            _left[grant.pk, grant.last_used] -= 1
            return
    most = grant.user.preferences[REQUESTS_A_MINUTE]
    _refuse_if_spent(grant, most)  # spares the write lock
    with transaction.atomic():
        stored = Grant.objects.select_for_update().filter(pk=grant.pk).first() or grant
        _refuse_if_spent(stored, most)
        if not _seconds_left(stored):
            stored.last_used, stored.requests = timezone.now(), 0
        share = min(math.ceil(most / _SHARES), most - stored.requests)
        taken = {"last_used": stored.last_used, "requests": stored.requests + share}
        Grant.objects.filter(pk=grant.pk).update(**taken)
    with _counting:
        key = grant.pk, stored.last_used
        _left[key] = _left.get(key, 0) + share - 1


def _seconds_left(grant: Grant) -> int:
    left = grant.last_used + _MINUTE - timezone.now() if grant.last_used else timedelta()
    return max(math.ceil(left.total_seconds()), 0)


def _refuse_if_spent(grant: Grant, most: int) -> None:
    if grant.requests >= most and (seconds := _seconds_left(grant)):
        text = _("This token may make %(most)d requests a minute. Try again in %(seconds)d s.")
        words = {"most": most, "seconds": seconds}
        raise ApiError(429, text % words, headers={"Retry-After": str(seconds)})
