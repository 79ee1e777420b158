from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header

from stockmaniac.accounts.middleware import Request
from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.ledger.scope import Scope
from stockmaniac.plugins.exporter import tables
from stockmaniac.plugins.exporter.everything import export

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def offer(request: Request) -> HttpResponse:
    parts = EXPORT_PARTS.permitted(request.user.permitted)
    context = {
        "parts": parts,
        "denied": [part.title for part in EXPORT_PARTS if part not in parts],
        "portfolios": Scope.of(request.user).portfolios(),
    }
    return render(request, "exporter/index.html", context)


def send_everything(request: Request) -> StreamingHttpResponse:
    pieces = export(request.user, EXPORT_PARTS.permitted(request.user.permitted))
    return StreamingHttpResponse(pieces, "application/zip", headers=_named(request, "{}.zip"))


def send_csv(request: Request) -> HttpResponse:
    content, headers = tables.as_csv(_chosen(request)), _named(request, "{}-transactions.csv")
    return HttpResponse(content, "text/csv; charset=utf-8", headers=headers)


def send_spreadsheet(request: Request) -> HttpResponse:
    content = tables.as_spreadsheet(_chosen(request))
    return HttpResponse(content, _XLSX, headers=_named(request, "{}-transactions.xlsx"))


def _chosen(request: Request) -> tables.Table:
    scope = Scope.of(request.user)
    if chosen := request.GET.get("portfolio"):
        pk = int(chosen) if chosen.isdecimal() and len(chosen) < 16 else 0
        scope = scope.only([get_object_or_404(scope.portfolios(), pk=pk).pk])
    return tables.transactions(scope)


def _named(request: Request, pattern: str) -> dict[str, str | None]:
    name = pattern.format(f"stockmaniac-{request.user.today}")
    return {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name)}
