from datetime import timedelta

from django.apps import AppConfig


class Market(AppConfig):
    name = "stockmaniac.market"

    def ready(self) -> None:
        from stockmaniac.market.listings import refresh_listings, wanted_listings
        from stockmaniac.market.rates import refresh_rates, wanted_rates
        from stockmaniac.market.sources import QUOTE_SOURCES
        from stockmaniac.market.yahoo import Yahoo
        from stockmaniac.updater.work import WORK_KINDS, WorkKind

        QUOTE_SOURCES.add(Yahoo(), plugin=None)
        for kind in (
            WorkKind(
                "quotes", wanted_listings, refresh_listings, timedelta(minutes=15), batch_size=50
            ),
            WorkKind("rates", wanted_rates, refresh_rates, timedelta(hours=6)),
        ):
            WORK_KINDS.add(kind, plugin=None)
