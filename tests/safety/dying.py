"""`python -m tests.safety.dying CMD...` is `stockmaniac CMD...`, until it gets a kill -9.

That comes right after the first statement that begins with $KILL_AFTER.
"""

import os
import signal

from django.db.backends.signals import connection_created

from stockmaniac.site.cli import main


def kill_after(execute, statement, *details):
    result = execute(statement, *details)
    if statement.startswith(os.environ["KILL_AFTER"]):
        os.kill(os.getpid(), signal.SIGKILL)
    return result


def watch(connection, **signal):
    connection.execute_wrappers.append(kill_after)


if __name__ == "__main__":
    connection_created.connect(watch)
    main()
