from django.db import models


class WorkItem(models.Model):
    """Something to keep fresh, and how that has gone."""

    kind = models.CharField(max_length=40)
    key = models.CharField(max_length=200)
    due = models.DateTimeField(db_index=True)
    last_success = models.DateTimeField(null=True)
    last_error = models.TextField(blank=True)
    failures = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "key"], name="one_work_item")]
