from django.apps import AppConfig


class Accounts(AppConfig):
    name = "stockmaniac.accounts"

    def ready(self) -> None:
        from stockmaniac.accounts import events

        events.listen()
