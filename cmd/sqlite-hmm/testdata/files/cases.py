"""What the writers of every format share: a case, and values that are hard to carry."""

import datetime as dt
import math
import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from random import Random
from typing import Any

type Draw = Callable[[Random], Any]

# No reader of text would take these for anything else.
WORDS = ["idle", "busy", "Zürich", "温度", "a, b", 'say "hi"', "x<y & z", "back\\slash", "two\nlines", "🙂"]
# A reader of text would take these for dates, numbers, measurements or gaps.
LOOKALIKES = [
    ["03/04/05", "03/04/06"],
    ["13.01.2024", "2024-01-31T10:00"],
    ["007", "1.10", "1.1", "1E5", "1,234"],
    ["5 kg", "6 kg"],
    ["NA", "null", "-", "", " padded "],
]
# Names such as these sway the reading of text, and must not sway that of typed values.
NAMES = ["x", "sensor_id", "version", "date", "größe", "two words"]


@dataclass
class Case:
    """A file, and the columns that it must give. If `refusal` is set, the import must fail with that text instead."""

    extension: str
    content: bytes
    how: str
    columns: dict[str, list[Any]] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    refusal: str = ""
    may_refuse: bool = False  # whether it may either arrive whole or be refused, as a damaged file may
    more: list[tuple[str, bytes]] = field(default_factory=list)  # the extension and content of further files


def name_for(rng: Random, kind: str, position: int) -> str:
    return f"{kind} {position} {rng.choice(NAMES)}"


def with_gaps(rng: Random, draw: Draw, rows: int) -> list[Any]:
    share = rng.choice([0, 0, 0.2, 0.9])
    return [None if rng.random() < share else draw(rng) for _ in range(rows)]


def integer(low: int, high: int) -> Draw:
    return lambda rng: rng.choice([low, high, rng.randint(low, high), rng.randint(max(low, -99), min(high, 99))])


def double(rng: Random) -> float:
    any_bits: float = struct.unpack("d", rng.randbytes(8))[0]
    return rng.choice([any_bits if abs(any_bits) < 1e308 else 0.0, rng.gauss(0, 1), rng.randint(-9999, 9999) / 1000])


def moment(rng: Random, first_year: int = 1700) -> dt.datetime:
    """Returns a time to the millisecond."""
    day = dt.datetime(rng.choice([first_year, rng.randint(first_year, 2200), 1969, 2024]), 1, 1)
    milliseconds = rng.choice([0, 1000 * rng.randrange(86_400), rng.randrange(86_400_000)])
    return day + dt.timedelta(days=rng.choice([0, 58, 59, rng.randrange(365)]), milliseconds=milliseconds)


def spell_time(at: dt.datetime | dt.time, nanoseconds: int = 0) -> str:
    whole = at.strftime("%Y-%m-%d %H:%M:%S" if isinstance(at, dt.datetime) else "%H:%M:%S")
    return whole + f".{1000 * at.microsecond + nanoseconds:09}".rstrip("0").rstrip(".")


def stored(values: list[Any]) -> list[Any]:
    """Returns a column as SQLite must hold it. The manual's page on importing gives these rules for numbers."""
    values = [None if isinstance(x, float) and math.isnan(x) else x for x in values]
    numbers = [x for x in values if x is not None]
    if not all(isinstance(x, int | float | Decimal) for x in numbers):
        return values
    convert: Callable[[Any], Any] = float
    if any(not isinstance(x, float) and not -(2**63) <= int(x) < 2**63 for x in numbers):
        convert = all_digits
    elif all(is_whole(x) for x in numbers):
        convert = round
    return [None if x is None else convert(x) for x in values]


def is_whole(x: int | float | Decimal) -> bool:
    return not isinstance(x, float) and x == int(x) or abs(float(x)) < 2**53 and float(x).is_integer()


def all_digits(number: int | Decimal) -> str:
    text = f"{Decimal(number):f}"
    return text.rstrip("0").rstrip(".") if "." in text else text
