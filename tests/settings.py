"""The real settings, with a throwaway data folder and cheap password hashes."""

import atexit
import os
import shutil
import tempfile

os.environ["STOCKMANIAC_DATA"] = tempfile.mkdtemp(prefix="stockmaniac-test-")
atexit.register(shutil.rmtree, os.environ["STOCKMANIAC_DATA"], ignore_errors=True)
# An installation's DATABASE_URL is never used for tests.
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")

from stockmaniac.site.settings import *  # noqa: E402, F403
from stockmaniac.site.settings import DATA_DIR, DATABASES  # noqa: E402

BACKUPS_KEPT = 0  # none can be made inside a test's transaction
WHITENOISE_AUTOREFRESH = True  # or each new client would list all static files
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads meet the same locks as in a real installation.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
