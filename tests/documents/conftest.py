import pytest

from stockmaniac.updater.computing import stop_computing


@pytest.fixture(scope="package", autouse=True)
def _end_the_child_process():
    yield
    stop_computing()
