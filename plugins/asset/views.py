from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from stockmaniac.accounting.stretches import Stretches, Unit
from stockmaniac.accounts.middleware import Request
from stockmaniac.analysis.focus import Focus
from stockmaniac.analysis.gaps import gaps_of_period
from stockmaniac.analysis.toolbar import Link
from stockmaniac.ledger.reports import OBSTACLES
from stockmaniac.pages.charts import Band
from stockmaniac.pages.paging import page_of
from stockmaniac.pages.parameters import posted
from stockmaniac.pages.value_chart import paid_in_title, value_chart
from stockmaniac.plugins.asset import listing
from stockmaniac.plugins.asset.forms import TimeTagForm
from stockmaniac.plugins.asset.models import TimeTag


def index(request: Request) -> HttpResponse:
    focus = Focus.of(request)
    performance, tags = focus.performance, listing.time_tags(focus)
    stretches = Stretches(performance, listing.chosen_unit(focus))
    if download := request.GET.get("download"):
        if download == "tags":
            return listing.tags_download(tags)
        return listing.listing_download(stretches, tags)
    page = page_of(request, range(len(stretches))[::-1])
    bands = [Band(each.tag.name, each.tag.first, each.tag.last) for each in reversed(tags)]
    units = {Unit.DAY: _("Days"), Unit.MONTH: _("Months"), Unit.YEAR: _("Years")}
    return focus.render(
        "asset/index.html",
        performance=performance,
        obstacle=performance.obstacle and OBSTACLES[performance.obstacle],
        gaps=gaps_of_period(focus),
        paid_in_title=paid_in_title(performance),
        chart=value_chart(performance, bands=bands),
        units=[
            Link(title, focus.url("asset:index", by=unit) + "#listing", unit is stretches.unit)
            for unit, title in units.items()
        ],
        page=page,
        rows=listing.rows(stretches, page, tags),
        tags=tags,
    )


def edit_tag(request: Request, pk: int | None = None) -> HttpResponse:
    """A new one is offered for the chosen period."""
    focus = Focus.of(request)
    if pk is None:
        tag = TimeTag(owner=request.user, first=focus.since or focus.last, last=focus.last)
    else:
        tag = get_object_or_404(TimeTag, owner=request.user, pk=pk)
    form = TimeTagForm(tag, posted(request))
    if pk and "delete" in request.POST:
        tag.delete()
        messages.success(request, _("The time tag “%s” is deleted.") % tag)
    elif form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
    else:
        return focus.render("asset/tag.html", form=form, tag=tag)
    return redirect(focus.url("asset:index"))
