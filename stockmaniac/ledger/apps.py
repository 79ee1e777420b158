from django.apps import AppConfig


class LedgerApp(AppConfig):
    name = "stockmaniac.ledger"

    def ready(self) -> None:
        from stockmaniac.ledger import listings
        from stockmaniac.market.listings import HISTORY_STORED, WANTED_HISTORIES, WANTED_LISTINGS
        from stockmaniac.market.rates import WANTED_CURRENCIES
        from stockmaniac.market.work import QUOTE_SUBJECTS, RATE_SUBJECTS
        from stockmaniac.updater.work import PLANNING_STAMPS

        PLANNING_STAMPS.add(listings.books_stamp, plugin=None)
        QUOTE_SUBJECTS.add(listings.quote_subjects, plugin=None)
        RATE_SUBJECTS.add(listings.rate_subjects, plugin=None)
        WANTED_LISTINGS.add(listings.held_listings, plugin=None)
        WANTED_HISTORIES.add(listings.sold_listings_lacking_closes, plugin=None)
        WANTED_CURRENCIES.add(listings.currencies_in_books, plugin=None)
        HISTORY_STORED.add(listings.judge_with_new_history, plugin=None)
