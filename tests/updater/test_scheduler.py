import pytest
from django.core.management import CommandError

from stockmaniac.registry.preferences import Preferences
from stockmaniac.updater.work import kinds_named
from tests.support.books import command


def test_a_kind_is_switched_off_and_on(transactional_db, market):
    setting = kinds_named(["rates"])[0].workers_setting
    Preferences()[setting] = 0
    assert (command("update", "rates"), market.requests) == ("rates: switched off\n", [])
    Preferences().reset(setting)
    assert command("update", "rates") == "rates: 1 done, 0 failed, 0 put off\n"
    assert command("update", "rates") == "rates: nothing was due\n"


def test_an_unknown_kind_is_named(db):
    with pytest.raises(CommandError, match=r"no work called 'prices'. Choose from .*quotes"):
        command("update", "prices")
