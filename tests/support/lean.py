"""Spares a test process the work that its tools do and no test uses."""

import gc

from django.template import Template

_RENDER = Template._render  # noqa: SLF001 - as it is before Django's test tools replace it


def trim():
    """Call it once the tests are collected, and Django is set up for them."""
    # The test clients would copy the context of each template.
    Template._render = _RENDER  # noqa: SLF001
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
