"""News on the main page: a position's pane, and its count in the table.

A story is about a security, so every position in that security lists it. The stories are the
owner's own, and a guest of the portfolio sees none of them.
"""

from collections.abc import Sequence
from datetime import datetime, time

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from stockmaniac.accounting.valuation import Holding
from stockmaniac.accounts.middleware import Request
from stockmaniac.pages.columns import Cell, Column
from stockmaniac.pages.main import render_editor
from stockmaniac.pages.place import Place
from stockmaniac.plugins.news import reading
from stockmaniac.plugins.news.forms import InterestForm
from stockmaniac.plugins.news.matching import short_name
from stockmaniac.plugins.news.mentions import securities_of
from stockmaniac.plugins.news.models import Mention
from stockmaniac.plugins.news.stories import about, stories_of


def list_stories(request: Request) -> HttpResponse:
    place = Place.of(request)
    if place.security is None:
        return redirect(place.url("main"))
    name = short_name(place.security.name)
    if place.book.scope.is_guest:
        return render_editor(place, "position_news/guest.html", news_name=name)
    security = securities_of(request.user).get(pk=place.security.pk)
    stories = reading.selected(request, about(stories_of(request.user), security))
    if place.is_past:
        end = datetime.combine(place.day, time.max, timezone.get_current_timezone())
        stories = stories.filter(published__lte=end)
    form = InterestForm(security, request.POST if "save" in request.POST else None)
    if form.is_valid():
        form.save(request.user)
        messages.success(request, _("Saved."))
        return redirect(place.url())
    if request.method == "POST" and not form.is_bound:
        return reading.press_button(request, stories)
    context = reading.list_context(request, stories)
    return render_editor(place, "position_news/list.html", news_name=name, form=form, **context)


def show_story(request: Request, pk: int) -> HttpResponse:
    place, stories = Place.of(request), stories_of(request.user).filter(pk=pk)
    story = get_object_or_404(stories)
    back = place.url(show=request.GET.get("show"), page=request.GET.get("page"))
    if request.method == "POST":
        return reading.press_button(request, stories, back)
    context = reading.story_context(request, story)
    return render_editor(place, "position_news/story.html", news_back=back, **context)


def unread_column(place: Place) -> list[Column]:
    """The column is there only while something is unread."""
    if place.book.scope.is_guest or place.is_past:
        return []
    unread = Mention.objects.filter(security__in=place.book.scope.securities(), unread=True)
    cells = {
        security: Cell(str(count), "unread_news", rank=count)
        for security, count in unread.values_list("security").annotate(count=Count("*"))
    }
    if not any(holding.security in cells for holding in place.holdings.positions):
        return []

    def cells_of(place: Place, holdings: Sequence[Holding]) -> list[Cell]:
        return [cells.get(holding.security, Cell()) for holding in holdings]

    return [Column("news", _("News"), cells_of, importance=2)]
