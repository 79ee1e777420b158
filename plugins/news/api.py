"""News under /api/v1/."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from django.shortcuts import get_object_or_404
from ninja import Query
from pydantic import Field

from stockmaniac.api.callers import ApiRequest, Permission
from stockmaniac.api.routes import Routes
from stockmaniac.api.shapes import Id, Page, Paging, Shape
from stockmaniac.plugins.news.stories import Line, about, found_by, lines_of, stories_of
from stockmaniac.plugins.news.text import plain_text

routes = Routes("News")


class Story(Shape):
    id: int
    published: datetime
    source: str
    title: str
    link: str
    summary: str
    """Plain text."""
    unread: bool
    starred: bool
    security_ids: list[int]
    symbols: list[str]


class NewsQuery(Paging):
    q: str = Field("", max_length=200)
    """Words to search for."""
    security: Id | None = None
    """Only stories about this security."""
    unread: bool | None = None
    starred: bool | None = None


@routes.add("GET /news", Permission.NEWS, gives=Page[Story])
def list_news(request: ApiRequest, query: Query[NewsQuery]) -> object:
    """Stories, newest first. Reading them here does not mark them as read."""
    user = request.caller.user
    marks = query.model_dump(include={"unread", "starred"}, exclude_none=True)
    stories = stories_of(user).filter(**marks)
    if query.security:
        security = get_object_or_404(request.caller.scope().securities(), pk=query.security)
        stories = about(stories, security)
    if query.q.strip():
        stories = found_by(stories, query.q)
    ids = stories.order_by("-published", "-item").values_list("pk", flat=True)
    return query.of(ids, lambda page: _described(lines_of(user, page)))


def _described(lines: Sequence[Line]) -> Iterator[object]:
    for line in lines:
        item = line.story.item
        yield vars(line.story) | {
            "source": line.source,
            "title": item.title,
            "link": item.link,
            "summary": plain_text(item.summary),
            "security_ids": [pk for pk, _symbol in line.securities],
            "symbols": [symbol for _pk, symbol in line.securities],
        }
