"""Comment boxes: a row's latest comments, folded away behind a marker."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from django.db.models import Count, Window
from django.db.models.functions import RowNumber
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from stockmaniac.documents.targets import Target
from stockmaniac.notation import display
from stockmaniac.pages.place import Place
from stockmaniac.plugins.comments.keeping import comments_within
from stockmaniac.plugins.comments.markdown import as_html

MOST_IN_A_BOX = 3

_TARGET = ("portfolio", "security", "transaction")


def comment_boxes(place: Place, targets: Sequence[Target]) -> dict[Target, SafeString]:
    kind = targets[0].kind
    comments = comments_within(place.book.scope, until=place.day if place.is_past else None)
    comments = comments.filter(kind=kind)
    if kind == "transaction":
        comments = comments.filter(transaction__in=[target.ids[0] for target in targets])
    ranked = comments.annotate(
        rank=Window(RowNumber(), _TARGET, ["-day", "-pk"]), total=Window(Count("pk"), _TARGET)
    )
    latest: dict[tuple[Target, int], list[tuple[date, str]]] = defaultdict(list)
    for *ids, total, day, text in ranked.filter(rank__lte=MOST_IN_A_BOX).values_list(
        *_TARGET, "total", "day", "text"
    ):
        latest[Target.of(kind, *filter(None, ids)), total].append((day, text))
    return {target: _box(place, target, total, shown) for (target, total), shown in latest.items()}


def _box(place: Place, target: Target, total: int, shown: list[tuple[date, str]]) -> SafeString:
    content = format_html_join(
        "", "<small>{}</small>{}", ((display.day(day), as_html(text)) for day, text in shown)
    )
    if total > len(shown):
        here = {"position": "-".join(map(str, target.ids))} if target.kind == "position" else {}
        url = place.url("comments:index", **here)
        content += format_html('<a href="{}">{}</a>', url, _("All comments"))
    return format_html(
        '<details class="item_commentbox"><summary class="item_commentbox_marker">{}</summary>'
        '<div class="item_commentbox_content markdown" hx-boost="false">{}</div></details>',
        ngettext("%d comment", "%d comments", total) % total,
        content,
    )
