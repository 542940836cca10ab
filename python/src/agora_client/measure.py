"""Sizes and amounts as the market writes them: a number, a space and a unit's symbol."""

from fractions import Fraction
from math import ceil

# Each dimension's units, in grams, millilitres and millimetres.
_DIMENSIONS = (
    {"mg": "0.001", "g": "1", "kg": "1000", "t": "1000000", "oz": "28.349523125", "lb": "453.59237"},
    {"ml": "1", "cl": "10", "dl": "100", "l": "1000"},
    {"mm": "1", "cm": "10", "m": "1000", "km": "1000000", "in": "25.4", "ft": "304.8", "yd": "914.4"},
)


def packs(amount: str, size: str) -> int | None:
    """Return the fewest units of a size that hold an amount, or None if the two are of different dimensions."""
    wanted, _, wanted_unit = amount.partition(" ")
    each, _, each_unit = size.partition(" ")
    for units in _DIMENSIONS:
        if wanted_unit in units and each_unit in units:
            return ceil(Fraction(wanted) * Fraction(units[wanted_unit]) / (Fraction(each) * Fraction(units[each_unit])))
    return None
