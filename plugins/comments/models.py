from django.db import models
from django.utils.safestring import SafeString

from stockmaniac.accounts.models import User
from stockmaniac.documents.targets import Attachment
from stockmaniac.plugins.comments.markdown import as_html

LONGEST_TEXT = 20_000


class Comment(Attachment):
    """It belongs to the portfolio's owner, even if a guest wrote it."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    day = models.DateField()
    version = models.PositiveIntegerField(default=1)
    text = models.TextField()

    class Meta:
        ordering = ["-day", "-pk"]
        indexes = [models.Index(fields=["owner", "kind"], name="comments_by_kind")]

    @property
    def html(self) -> SafeString:
        return as_html(self.text)
