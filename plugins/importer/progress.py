"""How far a user's import has come.

The booking holds the database's write lock, so this is kept in the process. Asked in another, it
is unknown, and the page shows only that work goes on.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.http import JsonResponse

from stockmaniac.accounts.middleware import Request
from stockmaniac.accounts.models import User
from stockmaniac.importing.outcome import Progress

_done: dict[int, float] = {}


@contextmanager
def reported(user: User) -> Iterator[Progress]:
    try:
        yield lambda done: _done.update({user.pk: done})
    finally:
        _done.pop(user.pk, None)


def tell(request: Request) -> JsonResponse:
    return JsonResponse({"done": _done.get(request.user.pk)})
