"""The state of updates under /api/v1/."""

from datetime import datetime
from typing import Annotated

from ninja import Body, Query
from pydantic import Field

from stockmaniac.api import updates
from stockmaniac.api.callers import ApiRequest, Permission
from stockmaniac.api.routes import Routes
from stockmaniac.api.shapes import Input, Page, Paging, Shape
from stockmaniac.updater.status import State, statuses

routes = Routes("Updates")

Name = Annotated[str, Field(max_length=300)]


class Update(Shape):
    id: str
    kind: str
    name: str
    detail: str
    state: State
    error: str
    note: str
    last_success: datetime | None
    next_try: datetime | None


class UpdateSummary(Shape):
    is_served: bool
    """Whether any running process does updates."""
    total: int
    states: dict[str, int]
    """How many are in each state."""


class UpdatesQuery(Paging):
    name: list[Name] = []
    """A security's symbol, ISIN or name, a feed's name, or an id; repeat it for several."""


class UpdateWish(Input):
    names: list[Name] = Field([], max_length=1000)
    """Symbols, ISINs, names or ids. With none, everything."""


class UpdateAnswer(Shape):
    queued: int
    just_done: int
    """Left alone, since they were updated moments ago."""


@routes.add("GET /updates/summary", Permission.UPDATES, gives=UpdateSummary)
def get_update_summary(request: ApiRequest) -> object:
    """How updates stand overall."""
    return updates.overall(statuses(request.caller.user))


@routes.add("GET /updates", Permission.UPDATES, gives=Page[Update])
def list_updates(request: ApiRequest, query: Query[UpdatesQuery]) -> object:
    """The state of each security, feed and set of rates that is kept fresh."""
    found = updates.statuses_named(request.caller.user, query.name)
    return query.of(found, lambda page: map(updates.described, page))


@routes.add("POST /updates", Permission.UPDATES, gives=UpdateAnswer, status=202)
def update_now(request: ApiRequest, body: Body[UpdateWish]) -> object:
    """Put these at the front of the queue. It does not wait for them."""
    return updates.ask_for_update(request.caller.user, body.names)
