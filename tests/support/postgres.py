"""A throwaway PostgreSQL server on loopback.

`python -m tests.support.postgres CMD...` runs a command with TEST_DATABASE_URL pointing at one.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

SERVER_URL = os.environ.get("TEST_DATABASE_URL", "")
_USER = "postgres" if sys.platform != "win32" and os.geteuid() == 0 else None  # it refuses root


class Cluster:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        self._folder = folder
        if _USER:
            shutil.chown(folder, _USER)
        self._run("initdb", "-Atrust", "-Upostgres", "-EUTF8", "--locale=C.UTF-8", "--no-sync")

    def start(self):
        options = f"-p {self.port} -k '' -c listen_addresses=127.0.0.1 -c fsync=off"
        self._run("pg_ctl", "start", "--log=log", "--options", options)

    def crash(self):
        """Stop with no checkpoint, so that the next start has to recover."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def _run(self, name, *arguments):
        debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
        command = [debian[-1] if debian else name, *arguments, "--pgdata=data"]
        subprocess.run(command, cwd=self._folder, user=_USER, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def cluster():
    with tempfile.TemporaryDirectory(prefix="stockmaniac-postgres-") as folder:
        server = Cluster(folder)
        server.start()
        try:
            yield server
        finally:
            server.crash()


def connect(url):
    import psycopg

    return psycopg.connect(url, autocommit=True)


def administer(statement):
    with connect(database_url("postgres")) as database:
        database.execute(statement)


def copy_database(source_url, target_url):
    source, target = (urlsplit(url).path[1:] for url in (source_url, target_url))
    administer(f"DROP DATABASE {target}")
    administer(f"CREATE DATABASE {target} TEMPLATE {source}")


def database_url(name):
    return urlsplit(SERVER_URL)._replace(path=f"/{name}").geturl()


if __name__ == "__main__":
    with cluster() as own:
        done = subprocess.run(
            sys.argv[1:], env=os.environ | {"TEST_DATABASE_URL": own.url}, check=False
        )
    sys.exit(done.returncode)
