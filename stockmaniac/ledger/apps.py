from django.apps import AppConfig


class LedgerApp(AppConfig):
    name = "stockmaniac.ledger"

    def ready(self) -> None:
        from stockmaniac.ledger import listings
        from stockmaniac.market.listings import HISTORY_STORED, WANTED_LISTINGS
        from stockmaniac.market.rates import WANTED_CURRENCIES

        WANTED_LISTINGS.add(listings.listings_in_books, plugin=None)
        WANTED_CURRENCIES.add(listings.currencies_in_books, plugin=None)
        HISTORY_STORED.add(listings.judge_with_new_history, plugin=None)
