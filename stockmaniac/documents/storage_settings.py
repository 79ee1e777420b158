"""What an admin decides about the keeping of documents."""

from django.utils.translation import gettext_lazy as _

from stockmaniac.documents.compression import METHODS, OFF
from stockmaniac.registry.installation import SettingGroup
from stockmaniac.registry.setting_types import Count, Flag, Select

MB = 2**20
LARGEST_REQUEST = 1000 * MB
"""Waitress refuses a request of 1024 MB before the application sees it."""

LARGEST_FILE = Count(
    "storage.largest_file", _("Largest document, in MB"), 100, least=1, most=LARGEST_REQUEST // MB
)
QUOTA = Count("storage.quota", _("Storage quota of each account, in MB"), 0, _("0 means no limit."))
COMPRESSION = Select(
    "storage.compression",
    _("Compression of new documents"),
    "gzip",
    _("Older documents stay as they are, and readable."),
    choices=[(OFF, _("Off")), *((name, name) for name in METHODS)],
)
FILE_CACHE = Flag(
    "storage.file_cache",
    _("Keep a file cache of documents"),
    default=False,
    help=_("Faster downloads from a distant database or with strong compression."),
)

GROUP = SettingGroup(_("Documents"), [LARGEST_FILE, QUOTA, COMPRESSION, FILE_CACHE])
