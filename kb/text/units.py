"""Units of measure and words for numbers, as English text spells them."""

from fractions import Fraction
from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    size: Fraction = Fraction(1)
    zero: Fraction = Fraction(0)  # added before scaling; only temperatures have one


_SIZES = {
    "length": {
        "0.001": "mm|millimetre|millimeter",
        "0.01": "cm|centimetre|centimeter",
        "1": "m|metre|meter",
        "1000": "km|kilometre|kilometer",
        "0.0254": "inch|inches",
        "0.3048": "ft|foot|feet",
        "0.9144": "yd|yard",
        "1609.344": "mi|mile",
        "1852": "nmi|nautical mile",
    },
    "area": {
        "1": "m2|m²|sq m|square metre|square meter",
        "10000": "ha|hectare",
        "1000000": "km2|km²|sq km|square km|square kilometre|square kilometer",
        "0.09290304": "sq ft|square foot|square feet",
        "4046.8564224": "acre",
        "2589988.110336": "sq mi|square mile",
    },
    "volume": {"0.001": "ml|millilitre|milliliter", "1": "l|litre|liter", "1000": "m3|m³"},
    "mass": {
        "0.000001": "mg|milligram",
        "0.001": "g|gram",
        "1": "kg|kilo|kilogram",
        "1000": "t|tonne",
        "0.028349523125": "oz|ounce",
        "0.45359237": "lb|pound",
    },
    "time": {
        "0.001": "ms|millisecond",
        "1": "sec|second",
        "60": "min|minute",
        "3600": "h|hr|hour",
        "86400": "day",
        "604800": "week",
        "2629800": "month",
        "31557600": "yr|year",
    },
    "speed": {
        "1": "km/h|kph|kilometres per hour|kilometers per hour",
        "1.609344": "mph|miles per hour",
        "1.852": "knot",
        "3.6": "m/s",
    },
    "data": {"1e3": "kb|kilobyte", "1e6": "mb|megabyte", "1e9": "gb|gigabyte", "1e12": "tb"},
    "power": {"1": "w|watt", "1e3": "kw|kilowatt", "1e6": "mw|megawatt", "1e9": "gw|gigawatt"},
    "share": {"1": "%|percent|per cent"},
    # Currencies have no fixed rates, so each is a dimension of its own.
    "dollars": {"1": "$|us$|usd|dollar", "0.01": "cent"},
    "euros": {"1": "€|eur|euro"},
    "sterling": {"1": "£|gbp"},
    "yen": {"1": "¥|jpy|yen"},
}

UNITS = {
    name + plural: Unit(dimension, Fraction(size))
    for dimension, sizes in _SIZES.items()
    for size, names in sizes.items()
    for name in names.split("|")
    for plural in (["", "s"] if len(name) > 2 or name in ("lb", "hr") else [""])
}
UNITS |= dict.fromkeys(["°c", "degrees celsius"], Unit("temperature"))
UNITS |= dict.fromkeys(
    ["°f", "degrees fahrenheit"], Unit("temperature", Fraction(5, 9), Fraction(-32))
)

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL.split())}
NUMBER_WORDS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
SCALES |= {"trillion": 10**12}
MONEY_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}
GROUPS = {"duo": 2, "trio": 3, "quartet": 4, "quintet": 5, "sextet": 6, "twice": 2}
