from django.db import models

from stockmaniac.accounts.models import User

LONGEST_NAME = 30


class NamedExpression(models.Model):
    """Its name stands for it in the owner's other expressions, limits and alerts."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=LONGEST_NAME)
    text = models.TextField()
    in_positions = models.BooleanField(default=False)
    in_watchlists = models.BooleanField(default=False)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["owner", "name"], name="one_expression")]

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()
