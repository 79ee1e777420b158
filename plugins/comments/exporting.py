from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from stockmaniac.importing.parts import Incoming, Item, Outgoing, Part, item_of, values_of
from stockmaniac.plugins.comments.keeping import comments_within
from stockmaniac.plugins.comments.models import LONGEST_TEXT, Comment


def _write(outgoing: Outgoing) -> Iterator[Item]:
    for comment in comments_within(outgoing.scope).order_by("pk"):
        yield item_of(comment, "day", "text") | {
            "target": str(comment.target),
            "by_guest": comment.author_id != comment.owner_id,
        }


def _read(incoming: Incoming, item: Item) -> bool:
    """A guest's comment arrives without an author, as after their account is deleted."""
    values = values_of(Comment, item, "day", "text") | incoming.target(item["target"]).columns
    if len(values["text"]) > LONGEST_TEXT:
        raise ValueError(item)
    if Comment.objects.filter(owner=incoming.owner, **values).exists():
        return False
    author = None if item["by_guest"] else incoming.owner
    Comment.objects.create(owner=incoming.owner, author=author, **values)
    return True


COMMENTS = Part("comments", _("Comments"), [Comment], _write, _read)
