"""Where the log goes, and how much of it."""

from typing import Any


def logging_configuration() -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
        "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
        "root": {"handlers": ["console"], "level": "WARNING"},
        "loggers": {
            "apscheduler": {"level": "ERROR"},  # it warns whenever a job outlasts a tick
            "django.request": {"level": "ERROR"},
            "waitress.queue": {"level": "ERROR"},
            "yfinance": {"level": "CRITICAL"},  # its failures are kept with the work items
        },
    }
