from django.apps import AppConfig


class SafekeepingApp(AppConfig):
    name = "stockmaniac.safekeeping"

    def ready(self) -> None:
        from stockmaniac.safekeeping import daily
        from stockmaniac.updater.work import WORK_KINDS

        WORK_KINDS.add(daily.WORK, plugin=None)
