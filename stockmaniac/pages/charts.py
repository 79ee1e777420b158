"""What charts.js draws. A chart travels as JSON in an attribute, so the page needs no script."""

import json
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stockmaniac.accounting.series import Days, Floats

MOST_POINTS = 500
_EPOCH = date(1970, 1, 1).toordinal()


class Line(NamedTuple):
    label: str
    look: str
    """area, line, dashed, up or down; the last two are marks. The theme gives their colours."""
    values: Floats


def thinned(count: int) -> NDArray[np.intp]:
    """Evenly spread places among that many points, with the first and the last."""
    return np.linspace(0, count - 1, min(count, MOST_POINTS)).round().astype(np.intp)


def chart_json(days: Days | NDArray[np.intp], lines: Sequence[Line], places: int = 2) -> str:
    """NaN is a gap."""
    chart = {
        "days": (days - _EPOCH).tolist(),
        "places": places,
        "lines": [
            {
                "label": label,
                "look": look,
                "values": np.where(
                    np.isfinite(values), values.round(places).astype(object), None
                ).tolist(),  # type: ignore[call-overload]
            }
            for label, look, values in lines
        ],
    }
    return json.dumps(chart, separators=(",", ":"))
