"""Django's settings. What an admin may change comes from the environment or a `.env` file."""

import secrets
from hashlib import sha256
from pathlib import Path
from typing import Any

import django_stubs_ext
import platformdirs
from csp.constants import NONE, SELF
from django.contrib.messages import constants as messages

from stockmaniac.registry.discovery import find_apps
from stockmaniac.site.addresses import LOOPBACK, public_url, web_address
from stockmaniac.site.catalogs import compile_stale
from stockmaniac.site.environment import Environment
from stockmaniac.site.logs import logging_configuration

django_stubs_ext.monkeypatch()  # lets Django's classes take type parameters

_package = Path(__file__).resolve().parent.parent
# A wheel carries themes, templates and locale inside the package; a checkout, beside it.
_resources = _package if (_package / "themes").is_dir() else _package.parent

env = Environment()
for _folder in (Path.cwd(), _resources):
    if (_folder / ".env").is_file():
        env.read_env(_folder / ".env")

DEMO: bool = env.bool("STOCKMANIAC_DEMO", False)
DATA_DIR = Path(
    env.str("STOCKMANIAC_DATA", "") or platformdirs.user_data_dir("stockmaniac", appauthor=False)
)
DATA_DIR = DATA_DIR.expanduser().resolve() / ("stockmaniac-demo" if DEMO else "")
UPDATER = env.bool("STOCKMANIAC_UPDATER", True) and not DEMO
ALLOW_PRIVATE_URLS = env.bool("STOCKMANIAC_ALLOW_PRIVATE_URLS", False)
LEASE_SECONDS = max(env.count("STOCKMANIAC_LEASE_SECONDS", 60), 1)
ECB_URL = env.str("STOCKMANIAC_ECB_URL", "https://www.ecb.europa.eu/stats/eurofxref/")
HEADLINES_URL = env.str(
    "STOCKMANIAC_HEADLINES_URL", "https://feeds.finance.yahoo.com/rss/2.0/headline"
)
THEME_FOLDERS = [each for each in (_resources / "themes", DATA_DIR / "themes") if each.is_dir()]

DEBUG = False
# Only a new installation keeps this: the migration plugin puts the stored key in its place.
SECRET_KEY = secrets.token_urlsafe(50)
ROOT_URLCONF = "stockmaniac.site.urls"

INSTALLED_APPS = [
    "stockmaniac.site",
    "stockmaniac.pages",
    "stockmaniac.safekeeping",
    "stockmaniac.importing",
    "stockmaniac.documents",
    "stockmaniac.categories",
    "stockmaniac.expressions",
    "stockmaniac.accounts",
    "stockmaniac.updater",
    "stockmaniac.market",
    "stockmaniac.ledger",
    "stockmaniac.registry",
    *find_apps(),
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
]

MIDDLEWARE = [
    "stockmaniac.site.hosts.known_hosts_only",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "stockmaniac.site.turns.TurnMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "stockmaniac.site.sessions.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "stockmaniac.site.warming.waiting_for_warmth",
    "stockmaniac.accounts.middleware.PreferencesMiddleware",
    # Inside the viewer's language, since it turns lazy messages into text as it stores them.
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "stockmaniac.accounts.middleware.AccessMiddleware",
]

# Data

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.database()
    if env.str("DATABASE_URL", "") and not DEMO
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "stockmaniac.sqlite3"}
}
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
_on_sqlite = DATABASES["default"]["ENGINE"].endswith("sqlite3")
if _on_sqlite:
    DATABASES["default"]["OPTIONS"] = {
        # A transaction that reads before it writes would otherwise fail instead of waiting.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "cached_statements": 32,  # about a page's; each thread keeps its own
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON;"
            "PRAGMA cache_size=-256"  # in KB, for each thread; the system caches the file anyway
        ),
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
_backups = "" if DEMO else env.str("STOCKMANIAC_BACKUPS", "")
BACKUPS_DIR = Path(_backups or DATA_DIR / "backups").expanduser().resolve()
BACKUPS_KEPT = 0 if DEMO else env.count("STOCKMANIAC_BACKUPS_KEPT", 7 if _on_sqlite else 0)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# In the database, so that login throttling holds across processes and restarts.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},  # when it is full, it forgets failed attempts
    }
}

# The public address, and what follows from it

PUBLIC_URL = None if DEMO else public_url(env.str("STOCKMANIAC_URL", ""))
TRUSTED_PROXY = env.str("STOCKMANIAC_PROXY", "127.0.0.1" if PUBLIC_URL else "")
# Without one, site.hosts admits the names of a local network, which no list can cover.
ALLOWED_HOSTS = [PUBLIC_URL.host, *LOOPBACK] if PUBLIC_URL else ["*"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL.origin] if PUBLIC_URL else []
if PUBLIC_URL and PUBLIC_URL.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
# HSTS for subdomains, and preloading, would bind sites that are not ours.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# E-mail, which only alerts send

SENDS_EMAIL = bool(env.str("STOCKMANIAC_EMAIL_URL", "")) and not DEMO
if SENDS_EMAIL:
    vars().update(env.email_url("STOCKMANIAC_EMAIL_URL"))
DEFAULT_FROM_EMAIL = env.str("STOCKMANIAC_EMAIL_FROM", "") or "StockManiac <stockmaniac@localhost>"
EMAIL_TIMEOUT = 30

# Signing in

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
LOGIN_REDIRECT_URL = "main"
ACCOUNT_ADAPTER = "stockmaniac.accounts.adapter.AccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_RATE_LIMITS = {"login_failed": "10/m/ip,5/5m/key,30/6h/key"}
ACCOUNT_REAUTHENTICATION_METHODS = ["password"]
ACCOUNT_REAUTHENTICATION_TIMEOUT = 600
MFA_TOTP_ISSUER = "StockManiac"
MFA_TOTP_TOLERANCE = 1  # a phone's clock may be half a minute off
SESSION_ENGINE = "stockmaniac.accounts.logins"
# Cookies ignore the port, so the demo needs a name of its own beside the real thing.
SESSION_COOKIE_NAME = "stockmaniac_demo" if DEMO else "stockmaniac"
CSRF_FAILURE_VIEW = "stockmaniac.pages.errors.expired_form"

OIDC_ISSUER = "" if DEMO else env.str("STOCKMANIAC_OIDC_ISSUER", "").rstrip("/")
OIDC_ORIGIN = OIDC_ISSUER and web_address("STOCKMANIAC_OIDC_ISSUER", OIDC_ISSUER).origin
OIDC_NAME = OIDC_ISSUER and env.str("STOCKMANIAC_OIDC_NAME", OIDC_ORIGIN.partition("//")[2])
# Links are kept under this, since another issuer may give the same ids to other people.
OIDC_ID = sha256(OIDC_ISSUER.encode()).hexdigest()[:16]
SOCIALACCOUNT_ADAPTER = "stockmaniac.accounts.single_sign_on.Adapter"
SOCIALACCOUNT_REAUTHENTICATION_REQUIRED = True
if OIDC_ISSUER:
    INSTALLED_APPS.append("allauth.socialaccount.providers.openid_connect")
    _provider = {
        "provider_id": OIDC_ID,
        "name": OIDC_NAME,
        "client_id": env.str("STOCKMANIAC_OIDC_CLIENT_ID"),
        "secret": env.str("STOCKMANIAC_OIDC_CLIENT_SECRET"),
        "settings": {"server_url": OIDC_ISSUER, "oauth_pkce_enabled": True, "scope": ["openid"]},
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_provider]}}

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

# Pages

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_resources / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "stockmaniac.pages.filters",
                "stockmaniac.pages.tags",
            ],
        },
    }
]
# The preview of a large import has a box to tick for each of thousands of positions.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
FILE_UPLOAD_HANDLERS = [
    "stockmaniac.documents.cut_off.CutOffWatcher",
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "django.core.files.uploadhandler.TemporaryFileUploadHandler",
]
FORM_RENDERER = "stockmaniac.pages.form_renderer.Renderer"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
MESSAGE_TAGS = {
    messages.INFO: "message",
    messages.SUCCESS: "message",
    messages.WARNING: "notice",
    messages.ERROR: "error",
}
STATIC_URL = "/static/"
STATICFILES_DIRS = [("themes", folder) for folder in THEME_FOLDERS]
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("de", "Deutsch"), ("fr", "Français"), ("es", "Español")]
LOCALE_PATHS = [_resources / "locale"]
if _resources != _package:
    compile_stale(LOCALE_PATHS[0])
TIME_ZONE = "UTC"

LOGGING = logging_configuration(
    env.str("STOCKMANIAC_LOG", "console"), env.str("STOCKMANIAC_LOG_LEVEL", "warning")
)
