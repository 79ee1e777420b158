"""What the news page and a position's pane share: their lists, stories and buttons."""

from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from stockmaniac.accounts.account_settings import ROWS_A_PAGE
from stockmaniac.accounts.middleware import Request
from stockmaniac.ledger.scope import Scope
from stockmaniac.pages.parameters import number_in, search_text
from stockmaniac.plugins.news.forms import AssignForm
from stockmaniac.plugins.news.mentions import decide
from stockmaniac.plugins.news.models import Reason, Story
from stockmaniac.plugins.news.stories import found_by, lines_of, mark, stories_of, story_page

VIEWS = {"all": _("All"), "unread": _("Unread"), "starred": _("Starred")}


def selected(request: Request, stories: QuerySet[Story]) -> QuerySet[Story]:
    """Those that the search and the view in the URL leave."""
    if text := search_text(request):
        stories = found_by(stories, text)
    view = request.GET.get("show")
    return stories.filter(**{view: True}) if view in {"unread", "starred"} else stories


def list_context(request: Request, stories: QuerySet[Story]) -> dict[str, Any]:
    number, size = number_in(request.GET, "page") or 1, request.preferences[ROWS_A_PAGE]
    view = request.GET.get("show")
    return {
        "news_page": story_page(request.user, stories, number, size),
        "news_views": VIEWS,
        "news_view": view if view in VIEWS else "all",
        "news_search": search_text(request),
    }


def story_context(request: Request, story: Story) -> dict[str, Any]:
    """Opening a story marks it as read."""
    if story.unread:
        mark(Story.objects.filter(pk=story.pk), unread=False)
    (line,) = lines_of(request.user, [story.pk])
    others = Scope.of(request.user).securities().exclude(pk__in=dict(line.securities))
    return {"news_line": line, "news_assign": AssignForm(others, None)}


def press_button(request: Request, listed: QuerySet[Story], back: str = "") -> HttpResponse:
    """Do what a button of a list or of a story asks. The button's value is a story's id."""
    sent, securities = request.POST, Scope.of(request.user).securities()
    if (latest := number_in(sent, "read_all")) is not None:
        count = mark(listed.filter(pk__lte=latest), unread=False)
        text = ngettext("%d item is marked as read.", "%d items are marked as read.", count)
        messages.success(request, text % count)
    for button in sent.keys() & {"star", "unstar", "read", "unread", "assign", "remove"}:
        story = get_object_or_404(stories_of(request.user), pk=number_in(sent, button))
        only = Story.objects.filter(pk=story.pk)
        if button in {"star", "unstar"}:
            only.update(starred=button == "star")
        elif button in {"read", "unread"}:
            mark(only, unread=button == "unread")
        else:
            security = get_object_or_404(securities, pk=number_in(sent, "security"))
            decide(story, security, Reason.ASSIGNED if button == "assign" else Reason.REMOVED)
    # A story's own page would mark it as read again.
    return redirect(back if back and "unread" in sent else request.get_full_path())
