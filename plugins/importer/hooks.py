from datetime import timedelta

from django.utils.translation import gettext_lazy as _

from stockmaniac.importing.models import PassingQuote, SecurityRule
from stockmaniac.importing.stand_ins import overtaken_quotes, withdraw_quotes
from stockmaniac.ledger.uses import INCIDENTAL, Incidental
from stockmaniac.plugins.importer.drafts import expire
from stockmaniac.plugins.importer.models import Draft
from stockmaniac.updater.work import WORK_KINDS, WorkKind

WORK_KINDS.add(
    WorkKind(
        "import_expiry",
        _("Removing unfinished imports"),
        wanted=lambda: ["all"] if Draft.objects.exists() else [],
        run=expire,
        every=timedelta(hours=6),
        needs_network=False,
    ),
    plugin="importer",
)
INCIDENTAL.add(Incidental(SecurityRule), plugin="importer")
INCIDENTAL.add(Incidental(PassingQuote), plugin="importer")
WORK_KINDS.add(
    WorkKind(
        "import_quotes",
        _("Replacing the last quotes of an imported export"),
        wanted=overtaken_quotes,
        run=withdraw_quotes,
        every=None,
        batch_size=500,
        needs_network=False,
    ),
    plugin="importer",
)
