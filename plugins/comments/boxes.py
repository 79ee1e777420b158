"""Comment boxes: a row's latest comments, folded away behind a marker."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from html import escape

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from stockmaniac.documents.targets import Target, visible_on_rows
from stockmaniac.notation import display
from stockmaniac.pages.place import Place, PositionKey
from stockmaniac.plugins.comments.markdown import as_html
from stockmaniac.plugins.comments.models import Comment

MOST_IN_A_BOX = 3


def comment_boxes(place: Place, targets: Sequence[Target]) -> dict[Target, SafeString]:
    kind, scope = targets[0].kind, place.book.scope
    comments = Comment.objects.filter(visible_on_rows(scope), owner=scope.owner, kind=kind)
    if place.is_past:
        comments = comments.filter(day__lte=place.day)
    if kind == "transaction":
        comments = comments.filter(transaction__in=[target.ids[0] for target in targets])
    found: dict[Target, list[tuple[date, str]]] = defaultdict(list)
    for *ids, day, text in comments.values_list(
        "portfolio", "security", "transaction", "day", "text"
    ):
        found[Target.of(kind, *filter(None, ids))].append((day, text))
    return {target: _box(place, target, found[target]) for target in targets if target in found}


def _box(place: Place, target: Target, comments: list[tuple[date, str]]) -> SafeString:
    content = "".join(
        f"<small>{escape(display.day(day))}</small>{as_html(text)}"
        for day, text in comments[:MOST_IN_A_BOX]
    )
    if len(comments) > MOST_IN_A_BOX:
        here = {"position": PositionKey(*target.ids)} if target.kind == "position" else {}
        url = place.url("comments:index", **here)
        content += f'<a href="{escape(url)}">{escape(_("All comments"))}</a>'
    marker = escape(ngettext("%d comment", "%d comments", len(comments)) % len(comments))
    return SafeString(
        '<details class="item_commentbox">'
        f'<summary class="item_commentbox_marker">{marker}</summary>'
        f'<div class="item_commentbox_content markdown" hx-boost="false">{content}</div></details>'
    )
