"""Uploaded files that wait for the user's word. Any process may serve the next page."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from stockmaniac.accounts.models import User


class Draft(models.Model):
    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    files = models.JSONField(default=dict)  # each one's size, by its name
    decisions = models.JSONField(default=dict)  # see `decisions.Decisions`
    result = models.JSONField(null=True)  # once it is booked

    def __str__(self) -> str:
        return ", ".join(sorted(self.files))

    def get_absolute_url(self) -> str:
        return reverse("importer:draft", args=[self.pk])


class Piece(models.Model):
    draft = models.ForeignKey(Draft, models.CASCADE, related_name="pieces", db_index=False)
    file = models.TextField()
    number = models.PositiveIntegerField()
    content = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["draft", "file", "number"], name="one_piece")
        ]
