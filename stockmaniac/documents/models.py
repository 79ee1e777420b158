"""Metadata, content and assignments have a table each, so that a list never reads content."""

from pathlib import PurePosixPath

from django.db import models
from django.utils import timezone

from stockmaniac.accounts.models import User
from stockmaniac.documents.file_types import IMAGES, PDF
from stockmaniac.documents.targets import Attachment

CHUNK_SIZE = 2**20
LONGEST_NAME = 200


class Document(models.Model):
    """Its content never changes. What a guest uploads belongs to the portfolio's owner."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    uploader = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=LONGEST_NAME)
    description = models.TextField(blank=True)
    day = models.DateField()  # the one that it bears, which decides its tax year
    added = models.DateTimeField(default=timezone.now)
    media_type = models.CharField(max_length=200)
    size = models.BigIntegerField()
    checksum = models.CharField(max_length=64)  # SHA-256
    has_thumbnail = models.BooleanField(default=False)
    to_examine = models.BooleanField(default=False)  # its text or thumbnail is still to be made

    class Meta:
        ordering = ["-day", "-pk"]
        indexes = [
            models.Index(fields=["owner", "day", "id"], name="documents_by_day"),
            models.Index(fields=["owner", "checksum"], name="documents_by_content"),
            models.Index(
                fields=["id"], condition=models.Q(to_examine=True), name="documents_to_examine"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix

    @property
    def is_image(self) -> bool:
        return self.media_type in IMAGES

    @property
    def is_viewable(self) -> bool:
        """Whether a browser may show it. Anything else could run scripts there."""
        return self.is_image or self.media_type == PDF


class Chunk(models.Model):
    """`CHUNK_SIZE` bytes of a document, compressed on their own."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="chunks", db_index=False)
    number = models.PositiveIntegerField()
    checksum = models.CharField(max_length=64)  # before compression
    method = models.CharField(max_length=10)
    packed = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "number"], name="one_chunk")]


class Assignment(Attachment):
    document = models.ForeignKey(Document, models.CASCADE, related_name="assignments")


class Thumbnail(models.Model):
    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="+")
    webp = models.BinaryField()


class Words(models.Model):
    """What a search looks through; see `words`."""

    document = models.OneToOneField(
        Document, models.CASCADE, primary_key=True, related_name="words"
    )
    heading = models.TextField()  # of the name and the description
    body = models.TextField(blank=True)
