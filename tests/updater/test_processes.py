"""The `update` command, in real processes."""

import socket
import threading

import pytest

from stockmaniac.site.logs import logging_configuration
from tests.support.crowd import fetches, follow_many, share_and_kill, wait_until
from tests.support.installation import Installation


def test_two_processes_do_each_item_once_even_when_one_is_killed(tmp_path, market):
    installation = Installation(tmp_path, market.port, STOCKMANIAC_LEASE_SECONDS="4").prepared()
    symbols = follow_many(installation, market, 90)
    succeeded, histories, _quotes, hanging = share_and_kill(installation, market, symbols)
    assert succeeded == {"quotes": 90, "history": 90}
    repeated = {symbol for symbol in symbols if histories[symbol] != 1}
    assert len(repeated) == 2, "those that the killed process was fetching"
    assert repeated < set(hanging)


def test_a_stop_is_prompt_while_a_fetch_hangs_and_leaves_the_item_free(tmp_path, market):
    log = tmp_path / "log"
    installation = Installation(
        tmp_path, market.port, STOCKMANIAC_LOG=str(log), STOCKMANIAC_LOG_LEVEL="info"
    ).prepared()
    follow_many(installation, market, 2)
    over = threading.Event()
    market.before_answering = lambda name: over.wait()
    with installation.running("update", "quotes", "--forever") as process:
        wait_until(lambda: len(fetches(market)[0]) == 2)
        process.terminate()
        assert process.wait(timeout=7) == 0  # the fetch itself would take ten seconds to give up
    over.set()

    del market.stocks["C0001"]
    done = installation.run("update", "quotes", check=False)
    assert "history: 1 done, 1 failed" in done.stdout
    assert (done.returncode, done.stderr.splitlines()[-1]) == (
        1,
        "history (1): Yahoo has no prices for this symbol.",
    )
    assert "INFO stockmaniac.updater.queue: history yahoo:1: done" in log.read_text()


def test_the_log_reaches_syslog():
    import logging.handlers

    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        server.settimeout(5)
        target = f"syslog://127.0.0.1:{server.getsockname()[1]}"
        address = logging_configuration(target, "info")["handlers"]["log"]["address"]
        handler = logging.handlers.SysLogHandler(address)
        handler.emit(logging.makeLogRecord({"msg": "hello"}))
        handler.close()
        assert b"hello" in server.recv(100)


@pytest.mark.parametrize(
    ("variable", "value"), [("STOCKMANIAC_LOG", "missing/log"), ("STOCKMANIAC_LOG_LEVEL", "loud")]
)
def test_a_log_that_cannot_be_kept_is_named(tmp_path, variable, value):
    done = Installation(tmp_path, **{variable: value}).run("update", "pruning", check=False)
    assert (done.returncode, done.stderr.split()[0]) == (1, variable)
