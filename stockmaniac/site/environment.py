"""Variables of the environment, with a message that names the one that is wrong."""

from importlib.util import find_spec
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured


class Environment(environ.Env):  # type: ignore[misc]
    def count(self, variable: str, default: int) -> int:
        text = self.str(variable, "").strip() or str(default)
        if not text.isdecimal():
            raise ImproperlyConfigured(f"{variable} must be a whole number, such as {default}.")
        return int(text)

    def database(self) -> dict[str, Any]:
        scheme = self.str("DATABASE_URL").partition("://")[0]
        if scheme not in {"postgres", "postgresql", "sqlite"}:
            raise ImproperlyConfigured(
                "DATABASE_URL must be like postgres://USER:PASSWORD@HOST/NAME."
            )
        if scheme != "sqlite" and not find_spec("psycopg"):
            raise ImproperlyConfigured('PostgreSQL needs its driver: pip install "psycopg[binary]"')
        try:
            return dict(self.db_url())
        except ValueError:
            raise ImproperlyConfigured(
                "DATABASE_URL cannot be read. In a password, write / as %2F, # as %23 and ? as %3F."
            ) from None
