# Both are the core's data, which needs no grant.
from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.plugins.exporter.dismissals import DISMISSALS
from stockmaniac.plugins.exporter.import_rules import IMPORT_RULES

EXPORT_PARTS.add(DISMISSALS, plugin=None)
EXPORT_PARTS.add(IMPORT_RULES, plugin=None)
