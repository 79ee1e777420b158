from django.db import models
from django.utils import timezone
from django.utils.translation import gettext


class WorkItem(models.Model):
    """Something to keep fresh, and how that has gone."""

    ROUTINE, NEEDED, ASKED_FOR = range(3)

    kind = models.CharField(max_length=40)
    key = models.CharField(max_length=200)
    due = models.DateTimeField(null=True, default=timezone.now)  # null when it is done for good
    priority = models.PositiveSmallIntegerField(default=ROUTINE)
    waits_for = models.ForeignKey("self", models.SET_NULL, null=True, related_name="waiting")

    worker = models.CharField(max_length=32, blank=True, db_index=True)
    lease = models.DateTimeField(null=True)  # until then, the item is that worker's

    last_try = models.DateTimeField(null=True)
    last_success = models.DateTimeField(null=True)
    last_error = models.TextField(blank=True)
    failures = models.PositiveIntegerField(default=0)
    note = models.TextField(blank=True)
    newest = models.DateField(null=True)  # the day of the source's latest price or rate

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "key"], name="one_work_item")]
        indexes = [
            models.Index(fields=["kind", "due"], name="work_by_due_time"),
            models.Index(fields=["failures"], name="work_by_failures"),
        ]

    @property
    def is_running(self) -> bool:
        return self.lease is not None and self.lease > timezone.now()

    # Workers write English for everyone. A fixed sentence is found in the viewer's catalogue.
    @property
    def error_in_words(self) -> str:
        return gettext(self.last_error)

    @property
    def note_in_words(self) -> str:
        return gettext(self.note)


class Worker(models.Model):
    """A process that does background work. It is taken for dead once `lease` has passed."""

    id = models.CharField(max_length=32, primary_key=True)
    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    kinds = models.JSONField()
    started = models.DateTimeField(default=timezone.now)
    lease = models.DateTimeField()


class Usage(models.Model):
    """What all processes together have asked of one source."""

    source = models.CharField(max_length=40, primary_key=True)
    day = models.DateField(null=True)
    requests = models.PositiveIntegerField(default=0)
    # When the requests made so far are paid off, at the rate and at the budget's even pace.
    rate_clear = models.DateTimeField(default=timezone.now)
    budget_clear = models.DateTimeField(default=timezone.now)
    paused_until = models.DateTimeField(null=True)
    refusals = models.PositiveIntegerField(default=0)
