"""What charts.js draws. A chart travels as JSON in an attribute, so the page needs no script."""

import json
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stockmaniac.accounting.series import Days, Floats
from stockmaniac.notation import display

MOST_POINTS = 500
COLOURS = 8
_EPOCH = date(1970, 1, 1).toordinal()


class Line(NamedTuple):
    label: str
    look: str
    """area, line, dashed, up or down; the last two are marks. The theme gives their colours."""
    values: Floats
    colour: str = ""
    """Another look's, or one of the theme's numbered ones, "1" to "8"."""


class Bars(NamedTuple):
    label: str
    values: Sequence[Decimal | float] | Floats
    colour: str = "1"
    """As for a line; or "signed", for those of gains and losses."""
    hollow: bool = False
    """For what is only expected."""


class Band(NamedTuple):
    """Days that are shaded."""

    label: str
    first: date
    last: date


def thinned(count: int) -> NDArray[np.intp]:
    """Evenly spread places among that many points, with the first and the last."""
    return np.linspace(0, count - 1, min(count, MOST_POINTS)).round().astype(np.intp)


def chart_json(
    days: Days | NDArray[np.intp],
    lines: Sequence[Line],
    places: int = 2,
    *,
    percent: bool = False,
    prices: bool = False,
    bands: Sequence[Band] = (),
) -> str:
    """NaN is a gap. With `percent`, 0.05 is shown as 5%.

    What is neither `percent` nor `prices` is an amount, of which the privacy switch leaves only
    the shape.
    """
    return _json(
        [({"label": x.label, "look": x.look, "colour": x.colour}, x.values) for x in lines],
        places,
        percent=percent,
        prices=prices,
        days=(days - _EPOCH).tolist(),
        bands=[
            (label, first.toordinal() - _EPOCH, last.toordinal() - _EPOCH)
            for label, first, last in bands
        ],
    )


def bars_json(
    labels: Sequence[str], stack: Sequence[Bars], places: int = 2, *, percent: bool = False
) -> str:
    """A bar for each label. Several `Bars` are stacked, upward and downward from zero."""
    return _json(
        [
            (
                {"label": x.label, "look": "hollow" if x.hollow else "bars", "colour": x.colour},
                np.array(x.values, float),
            )
            for x in stack
        ],
        places,
        percent=percent,
        labels=list(labels),
    )


def _json(
    lines: Sequence[tuple[dict[str, str], Floats]],
    places: int,
    *,
    percent: bool,
    prices: bool = False,
    **axis: object,
) -> str:
    veiled = display.hides_amounts() and not (percent or prices)
    scale = 100.0 if percent else 1.0
    if veiled:
        sizes = (np.abs(values[np.isfinite(values)]).max(initial=0) for _line, values in lines)
        scale, places = 100 / (max(sizes, default=0) or 1), 1

    def points(values: Floats) -> Any:
        shown = (values * scale).round(places).astype(object)
        shown[~np.isfinite(values)] = None
        return shown.tolist()

    chart = {
        **axis,
        "places": places,
        "veiled": veiled,
        "unit": display.percent_sign() if percent else "",
        "lines": [{**line, "values": points(values)} for line, values in lines],
    }
    return json.dumps(chart, separators=(",", ":"))
