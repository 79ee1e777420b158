from django.apps import AppConfig


class ExpressionsApp(AppConfig):
    name = "stockmaniac.expressions"
