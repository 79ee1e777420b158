from django.conf import settings
from django.db import models


class StoredSetting(models.Model):
    """A value that differs from its default. Without a user, it is the admin's new default."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    key = models.CharField(max_length=200)
    value = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "key"], name="one_value_for_each_user"),
            models.UniqueConstraint(
                fields=["key"], condition=models.Q(user=None), name="one_default_for_each_setting"
            ),
        ]
