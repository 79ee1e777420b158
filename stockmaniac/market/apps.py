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
                "quotes",
                "Quotes",
                wanted=wanted_listings,
                run=refresh_listings,
                every=timedelta(minutes=15),
                batch_size=50,
            ),
            WorkKind(
                "rates", "Rates", wanted=wanted_rates, run=refresh_rates, every=timedelta(hours=6)
            ),
        ):
            WORK_KINDS.add(kind, plugin=None)
