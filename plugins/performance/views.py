from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.analysis.focus import Focus
from stockmaniac.analysis.gaps import gaps_of_period
from stockmaniac.plugins.performance.bridging import BridgeTable
from stockmaniac.plugins.performance.forms import BenchmarkForm
from stockmaniac.plugins.performance.models import Benchmark
from stockmaniac.plugins.performance.positions import Positions
from stockmaniac.plugins.performance.returns import Returns


def returns(request: Request) -> HttpResponse:
    focus = Focus.of(request)
    figures = Returns(focus)
    if table := request.GET.get("download"):
        return figures.download(table)
    return _tab(focus, "returns", returns=figures, performance=focus.performance)


def positions(request: Request) -> HttpResponse:
    focus = Focus.of(request)
    table = Positions(focus)
    if request.GET.get("download"):
        return table.download()
    return _tab(focus, "positions", positions=table)


def bridge(request: Request) -> HttpResponse:
    focus = Focus.of(request)
    table = BridgeTable(focus)
    if name := request.GET.get("download"):
        return table.download(name)
    return _tab(focus, "bridge", bridge=table)


def benchmarks(request: Request) -> HttpResponse:
    focus, form = Focus.of(request), BenchmarkForm(request)
    chosen = Benchmark.objects.filter(security__owner=request.user).select_related("security")
    if "remove" in request.POST:
        for benchmark in chosen:
            if str(benchmark.pk) == request.POST["remove"]:
                benchmark.delete()
                messages.success(request, _("%s is no longer a benchmark.") % benchmark.security)
        return redirect(focus.url("performance:benchmarks"))
    if form.submit():
        messages.success(request, _("The benchmark is added."))
        return redirect(focus.url("performance:index"))
    return focus.render("performance/benchmarks.html", form=form, benchmarks=chosen)


def _tab(focus: Focus, name: str, **context: Any) -> HttpResponse:
    tabs = focus.tabs(
        (_("Returns"), "performance:index"),
        (_("By position"), "performance:positions"),
        (_("From start to end"), "performance:bridge"),
    )
    return focus.render(
        f"performance/{name}.html", tabs=tabs, gaps=gaps_of_period(focus), **context
    )
