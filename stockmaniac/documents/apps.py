from django.apps import AppConfig
from django.db.models.signals import post_delete


class DocumentsApp(AppConfig):
    name = "stockmaniac.documents"

    def ready(self) -> None:
        from stockmaniac.documents import examining, file_cache, storage_settings
        from stockmaniac.documents.models import Document
        from stockmaniac.registry.installation import INSTALLATION_SETTINGS
        from stockmaniac.updater.work import WORK_KINDS

        INSTALLATION_SETTINGS.add(storage_settings.GROUP, plugin=None)
        WORK_KINDS.add(examining.WORK, plugin=None)
        # A signal, because documents also go with their account.
        post_delete.connect(file_cache.forget, Document)
