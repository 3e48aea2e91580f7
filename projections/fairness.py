"""Whether counted faces look like a fair die's: Pearson's chi-squared test, with Holm's correction."""

from collections.abc import Sequence
from math import erfc, exp, pi, sqrt

MOST_BINS = 20
LEAST_EXPECTED = 5  # in every bin; with fewer, the chi-squared distribution is a poor guide
SIGNIFICANCE = 0.01


def bin_of(face: int, sides: int) -> int:
    """Each face of a die up to a d20 has its own bin. A larger die's faces share twenty."""
    return (face - 1) * min(sides, MOST_BINS) // sides


def bins_of(sides: int) -> list[range]:
    """The faces in each bin."""
    count = min(sides, MOST_BINS)
    firsts = [-(-index * sides // count) + 1 for index in range(count + 1)]
    return [range(firsts[index], firsts[index + 1]) for index in range(count)]


def faces_needed(sides: int) -> int:
    return -(-LEAST_EXPECTED * sides // min(map(len, bins_of(sides))))


def chi_squared(counts: Sequence[int], sides: int) -> float:
    expected = [sum(counts) * len(faces) / sides for faces in bins_of(sides)]
    return sum((seen - due) ** 2 / due for seen, due in zip(counts, expected, strict=True))


def p_value(statistic: float, freedom: int) -> float:
    """The chance of a chi-squared this large. For whole degrees of freedom the tail is a finite sum."""
    half = statistic / 2
    if freedom % 2:
        tail, term, order = erfc(sqrt(half)), 2 * sqrt(half / pi) * exp(-half), 1.5
    else:
        tail, term, order = 0.0, exp(-half), 1.0
    for step in range(freedom // 2):
        tail += term
        term *= half / (order + step)
    return min(1.0, tail)


def corrected(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment: the chance of any false alarm stays at the level, however many dice are tested."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = adjusted[index] = max(highest, min(1.0, p_values[index] * (len(p_values) - rank)))
    return adjusted
