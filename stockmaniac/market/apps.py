from django.apps import AppConfig


class Market(AppConfig):
    name = "stockmaniac.market"

    def ready(self) -> None:
        from stockmaniac.market.sources import QUOTE_SOURCES
        from stockmaniac.market.work import add_kinds_of_work
        from stockmaniac.market.yahoo import Yahoo

        add_kinds_of_work()
        QUOTE_SOURCES.add(Yahoo(), plugin=None)
