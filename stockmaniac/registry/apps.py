from django.apps import AppConfig

from stockmaniac.registry.catalog import load_installed


class Registry(AppConfig):
    name = "stockmaniac.registry"

    def ready(self) -> None:
        load_installed()
