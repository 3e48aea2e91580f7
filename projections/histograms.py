"""Histograms of faces by roller, size and source, each held against a fair die."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from ..domain.dice.roll import Roll
from ..domain.model import Model
from . import fairness as fit

Source = Literal["ledger", "table"]
MOST_SIZES = 40  # beside the usual ones
_MOST_SERIES = 2000  # past this, an unusual die is counted for everyone together only
_USUAL_SIZES = frozenset({2, 3, 4, 6, 8, 10, 12, 20, 100})


class Bin(Model):
    """The faces from `low` to `high`: just one, up to a d20."""

    low: int
    high: int
    count: int
    expected: float


class Fit(Model):
    verdict: Literal["too-few", "plausible", "suspect"]
    needed: int = Field(description="How many faces the test needs.")
    chi_squared: float | None = None
    freedom: int | None = None
    p: float | None = Field(default=None, description="How often a fair die is at least this uneven.")
    p_corrected: float | None = Field(default=None, description="`p`, allowing for every comparison made.")


class Histogram(Model):
    roller: str | None = Field(description="An id from `rollers`, or None for all of them together.")
    sides: int
    source: Source
    count: int
    undone: int = Field(description="Of those faces, how many no ruling in force uses.")
    mean: float
    fair_mean: float
    bins: tuple[Bin, ...]
    fit: Fit


@dataclass(slots=True)
class _Faces:
    bins: list[int]
    total: int = 0
    undone: int = 0


_Key = tuple[int, Source, str | None]


class DiceTally:
    """Memory is bounded by the number of rollers, whatever is rolled."""

    def __init__(self, sides: int | None) -> None:
        self.only = sides
        self.faces = self.left_out = 0
        self._series: dict[_Key, _Faces] = {}
        self._odd_sizes: set[int] = set()

    def add(self, roller: str, roll: Roll, *, undone: bool) -> None:
        for face, sides in zip(roll.faces, roll.sides, strict=False):
            if self.only not in (None, sides):
                continue
            self.faces += 1
            if not (1 <= face <= sides and self._has_room(sides)):
                self.left_out += 1
                continue
            for whose in (None, roller):
                key: _Key = (sides, roll.source, whose)
                if (series := self._series.get(key)) is None:
                    if whose and sides not in _USUAL_SIZES and len(self._series) >= _MOST_SERIES:
                        continue
                    series = self._series[key] = _Faces([0] * min(sides, fit.MOST_BINS))
                series.bins[fit.bin_of(face, sides)] += 1
                series.total += face
                series.undone += undone

    def _has_room(self, sides: int) -> bool:
        if sides not in _USUAL_SIZES and sides > 1 and len(self._odd_sizes) < MOST_SIZES:
            self._odd_sizes.add(sides)
        return sides in _USUAL_SIZES or sides in self._odd_sizes

    def histograms(self) -> tuple[tuple[Histogram, ...], int]:
        """Everyone's first for each size and source, and how many comparisons were made."""
        fits = self._fits()
        keys = sorted(self._series, key=lambda key: (key[0], key[1], key[2] or ""))
        return tuple(self._histogram(key, fits.get(self._compared_as(key))) for key in keys), len(fits)

    def _compared_as(self, key: _Key) -> _Key:
        """Where one roller rolled them all, their histogram is everyone's, and is one comparison."""
        everyone = (key[0], key[1], None)
        return everyone if self._series[key].bins == self._series[everyone].bins else key

    def _fits(self) -> dict[_Key, Fit]:
        statistics = {
            key: fit.chi_squared(series.bins, key[0])
            for key, series in self._series.items()
            if self._compared_as(key) == key and sum(series.bins) >= fit.faces_needed(key[0])
        }
        freedom = {key: len(self._series[key].bins) - 1 for key in statistics}
        chances = [fit.p_value(statistic, freedom[key]) for key, statistic in statistics.items()]
        return {
            key: Fit(
                verdict="suspect" if corrected < fit.SIGNIFICANCE else "plausible",
                needed=fit.faces_needed(key[0]),
                chi_squared=statistics[key],
                freedom=freedom[key],
                p=p,
                p_corrected=corrected,
            )
            for key, p, corrected in zip(statistics, chances, fit.corrected(chances), strict=True)
        }

    def _histogram(self, key: _Key, tested: Fit | None) -> Histogram:
        (sides, source, roller), series = key, self._series[key]
        count = sum(series.bins)
        return Histogram(
            roller=roller,
            sides=sides,
            source=source,
            count=count,
            undone=series.undone,
            mean=series.total / count,
            fair_mean=(sides + 1) / 2,
            bins=tuple(
                Bin(low=faces[0], high=faces[-1], count=seen, expected=count * len(faces) / sides)
                for faces, seen in zip(fit.bins_of(sides), series.bins, strict=True)
            ),
            fit=tested or Fit(verdict="too-few", needed=fit.faces_needed(sides)),
        )
