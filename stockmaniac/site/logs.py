"""Where the log goes, and how much of it."""

import re
from logging import LogRecord
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from stockmaniac.safekeeping.failures import cause_of, explained

LEVELS = ("debug", "info", "warning", "error")
_SYSLOG_SOCKETS = ("/dev/log", "/var/run/syslog")


def logging_configuration(target: str, level: str) -> dict[str, Any]:
    """`target` is console, syslog, syslog://HOST[:PORT] or the path of a file."""
    if level.lower() not in LEVELS:
        raise ImproperlyConfigured(f"STOCKMANIAC_LOG_LEVEL must be one of {', '.join(LEVELS)}.")
    try:
        handler = _handler(target)
    except (OSError, ValueError) as error:
        raise ImproperlyConfigured(f"STOCKMANIAC_LOG cannot be used: {error}") from None
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {
            "plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
            "syslog": {"format": "stockmaniac[%(process)d]: %(name)s: %(message)s"},
        },
        "handlers": {
            "log": {
                "formatter": "plain",
                "level": level.upper(),
                "filters": [_without_setup_token, _cause_for_traceback],
                **handler,
            }
        },
        # Libraries stay at warnings: below that they would log addresses with users' keys in them.
        "root": {"handlers": ["log"], "level": "WARNING"},
        "loggers": {
            "stockmaniac": {"level": level.upper()},
            "apscheduler": {"level": "ERROR"},  # it warns whenever a job outlasts a tick
            "django.request": {"level": "ERROR"},
            "waitress.queue": {"level": "ERROR"},
            "yfinance": {"level": "CRITICAL"},  # its failures are kept with the work items
        },
    }


def _without_setup_token(record: LogRecord) -> bool:
    """Django logs the path of a failed request, and the first admin's path is a secret."""
    record.msg, record.args = re.sub(r"/setup/\w+", "/setup/...", record.getMessage()), ()
    return True


def _cause_for_traceback(record: LogRecord) -> bool:
    """A full disk or an absent database is no fault in the code, and fails many things at once."""
    if record.exc_info and (error := record.exc_info[1]) and cause_of(error):
        record.msg, record.args = f"{record.getMessage()}: {explained(error)}", ()
        record.exc_info = record.exc_text = None
    return True


def _handler(target: str) -> dict[str, Any]:
    if target in {"", "console"}:
        return {"class": "logging.StreamHandler"}
    if target == "syslog" or target.startswith("syslog://"):
        address = _syslog_address(target)
        return {
            "class": "logging.handlers.SysLogHandler",
            "formatter": "syslog",
            "address": address,
        }
    path = Path(target).expanduser()
    path.open("a").close()
    # Several processes can share this one, and it follows logrotate.
    return {"class": "logging.handlers.WatchedFileHandler", "filename": path, "encoding": "utf-8"}


def _syslog_address(target: str) -> str | tuple[str, int]:
    parts = urlsplit(target)
    if parts.hostname:
        return parts.hostname, parts.port or 514
    for path in _SYSLOG_SOCKETS:
        if Path(path).exists():
            return path
    raise ValueError("this machine has no syslog socket")
