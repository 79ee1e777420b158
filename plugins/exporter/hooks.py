from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.plugins.exporter.dismissals import DISMISSALS

EXPORT_PARTS.add(DISMISSALS, plugin="portfolio")
