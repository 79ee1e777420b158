from django.apps import AppConfig


class ExpressionsApp(AppConfig):
    name = "stockmaniac.expressions"

    def ready(self) -> None:
        from stockmaniac.expressions.converting import convert_limits
        from stockmaniac.ledger.currency_changes import PRICES_CONVERTED

        PRICES_CONVERTED.add(convert_limits, plugin=None)
