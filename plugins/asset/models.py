from django.db import models

from stockmaniac.accounts.models import User
from stockmaniac.pages.periods import Period


class TimeTag(models.Model):
    """A range of days that the user has named. It holds for whichever portfolios they look at."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=60)
    first = models.DateField()
    last = models.DateField()

    class Meta:
        ordering = ["-last", "-first", "name"]
        constraints = [models.UniqueConstraint(fields=["owner", "name"], name="one_time_tag")]

    def __str__(self) -> str:
        return self.name

    @property
    def period(self) -> Period:
        return Period.between(f"tag-{self.pk}", self.name, self.first, self.last)
