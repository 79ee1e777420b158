from django.conf import settings

from stockmaniac.plugins.object_manager.models import PriceAddress
from tests.access.objects import supplies


@supplies("object_manager:source", "object_manager:merge", "object_updater:reported")
def security_with_an_address(spot):
    url = f"{settings.ECB_URL}{spot.word}"  # the stand-in
    PriceAddress.objects.update_or_create(
        security=spot.security, defaults={"url": url, "price_field": spot.word, "currency": "EUR"}
    )
    return {"pk": spot.security.pk}
