"""The hook through which a plugin adds its part to the demo."""

from collections.abc import Callable

from stockmaniac.accounts.models import User
from stockmaniac.registry.hooks import Hook

DEMO_DATA = Hook[Callable[[User], None]]()
"""Each is called with the demo's user, once their book is filled."""
