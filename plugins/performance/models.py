from django.db import models

from stockmaniac.ledger.models import Security


class Benchmark(models.Model):
    """A security that its owner measures portfolios against."""

    security = models.ForeignKey(Security, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["security"], name="one_benchmark")]
