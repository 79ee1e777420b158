"""Prices or rates by day, as two arrays. Days are ordinals (`date.toordinal`)."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import ArrayLike, NDArray

Days = NDArray[np.int32]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, slots=True, eq=False)
class Series:
    """At most one value a day, oldest first."""

    days: Days
    values: Floats

    @classmethod
    def of(cls, days: ArrayLike, values: ArrayLike) -> "Series":
        """From points in any order. Of two on one day, the later in the list wins."""
        unique, newest = np.unique(np.asarray(days, np.int32)[::-1], return_index=True)
        return cls(unique, np.asarray(values, np.float64)[::-1][newest])

    @classmethod
    def from_dates(cls, points: Mapping[date, float]) -> "Series":
        """From values by date."""
        return cls.of([day.toordinal() for day in points], list(points.values()))

    @classmethod
    def unpack(cls, packed: bytes | memoryview) -> "Series":
        """Read what `pack` wrote, without copying it."""
        count = len(packed) // 12
        return cls(
            np.frombuffer(packed, "<i4", count, 8 * count), np.frombuffer(packed, "<f8", count)
        )

    def pack(self) -> bytes:
        """The stored form: the values as float64, then the days as int32, both little-endian."""
        return self.values.astype("<f8").tobytes() + self.days.astype("<i4").tobytes()

    def __len__(self) -> int:
        return len(self.days)

    def __getitem__(self, which: Flags | slice) -> "Series":
        return Series(self.days[which], self.values[which])

    @property
    def last_day(self) -> date | None:
        """That of the newest point."""
        return date.fromordinal(self.days[-1]) if len(self) else None

    def by_date(self) -> dict[date, float]:
        """What `from_dates` takes."""
        days = map(date.fromordinal, self.days.tolist())
        return dict(zip(days, self.values.tolist(), strict=True))

    def last_index(self, day: int) -> int:
        """The place of the last point on or before the day, or -1."""
        # A plain int would make numpy widen the whole array first.
        return int(self.days.searchsorted(np.int32(day), "right")) - 1

    def has(self, days: Days) -> Flags:
        """For each of the days, whether there is a point on it."""
        if not len(self):
            return np.zeros(len(days), bool)
        found: Flags = self.days.take(self.days.searchsorted(days), mode="clip") == days
        return found

    def at(self, days: Days) -> Floats:
        """For each of the days, the last value on or before it, or NaN."""
        return np.append(self.values, np.nan)[self.days.searchsorted(days, "right") - 1]

    def differing_from(self, other: "Series") -> "Series":
        """These points, without those that the other has too, with the same value."""
        return self[~other.has(self.days) | (other.at(self.days) != self.values)]

    def over(self, other: "Series") -> "Series":
        """These points, with the other's on the days that these lack."""
        if not len(self) or not len(other):
            return self if len(self) else other
        extra = other[~self.has(other.days)]
        if not len(extra):
            return self
        places = self.days.searchsorted(extra.days)
        return Series(
            np.insert(self.days, places, extra.days), np.insert(self.values, places, extra.values)
        )

    def with_point(self, day: int, value: float) -> "Series":
        """These points with one more, or with that day's replaced."""
        before, after = self.last_index(day - 1) + 1, self.last_index(day) + 1
        if after > before and self.values[before] == value:
            return self
        return Series(
            np.concatenate((self.days[:before], [np.int32(day)], self.days[after:])),
            np.concatenate((self.values[:before], [value], self.values[after:])),
        )

    def daily(self, first: int, last: int, before: float = np.nan) -> Floats:
        """A value for every day from first to last, each carried forward until the next."""
        start, stop = self.last_index(first), self.last_index(last) + 1
        edges = np.concatenate(([first], self.days[start + 1 : stop], [last + 1]))
        values = self.values[start:stop] if start >= 0 else np.append(before, self.values[:stop])
        return values.repeat(edges[1:] - edges[:-1])


NO_POINTS = Series.of([], [])
