from django.urls import reverse

from stockmaniac.ledger.listings import own_work_key
from stockmaniac.updater.work import Subject


def subject(security: int, name: str, detail: str) -> Subject:
    """Work on one security, leading to the page where its source is chosen."""
    url = reverse("object_manager:source", args=[security])
    return Subject(own_work_key(security), name, detail, url)
