from io import BytesIO
from typing import Any

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po
from django.conf import settings
from django.core.management import BaseCommand

from stockmaniac.site.extracting import source_strings, untranslated

# Babel's own header would be mostly placeholders for people and dates.
_HEADER = r"""# StockManiac's translations are model-written.
msgid ""
msgstr ""
"Language: {language}\n"
"Plural-Forms: {plurals}\n"
"Content-Type: text/plain; charset=utf-8\n"

"""


class Command(BaseCommand):
    help = "In a checkout, bring locale/*/LC_MESSAGES/django.po in line with the source."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        folder = settings.LOCALE_PATHS[0]
        strings = source_strings(folder.parent)
        for language, _name in settings.LANGUAGES[1:]:
            path = folder / language / "LC_MESSAGES/django.po"
            catalog = Catalog(language)
            if path.exists():
                with path.open("rb") as file:
                    catalog = read_po(file, language)
            catalog.update(strings, no_fuzzy_matching=True, update_creation_date=False)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_po(
                text := BytesIO(),
                catalog,
                width=0,
                no_location=True,
                ignore_obsolete=True,
                omit_header=True,
            )
            header = _HEADER.format(language=language, plurals=catalog.plural_forms)
            path.write_bytes(header.encode() + text.getvalue())
            missing = len(untranslated(catalog))
            self.stdout.write(
                f"{language}: {missing} of {len(catalog)} strings are not translated."
            )
