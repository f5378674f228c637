"""CSV, JSON and Parquet, written by pandas."""

import io
from collections.abc import Callable
from random import Random
from typing import Any

import pandas as pd
from cases import WORDS, Case, double, integer, moment, spell_time, stored, with_gaps

type Column = tuple[Any, list[Any]]


def integers(rng: Random, rows: int, _json: bool) -> Column:
    values = with_gaps(rng, integer(-(2**63), 2**63 - 1), rows)
    return pd.array(values, "Int64"), values


def reals(rng: Random, rows: int, json: bool) -> Column:
    # The JSON of pandas has ten decimals. Sixteenths never have just three, which might be thousands.
    values = with_gaps(rng, lambda rng: rng.randint(-999, 999) + 1 / 16 if json else double(rng) / 7, rows)
    return pd.Series(values, dtype="float64").array, values


def timestamps(rng: Random, rows: int, _json: bool) -> Column:
    values = with_gaps(rng, lambda rng: moment(rng).replace(second=1), rows)
    zone, suffix = rng.choice([(None, ""), ("UTC", "Z")])
    return pd.DatetimeIndex(values, tz=zone).array, [at and spell_time(at) + suffix for at in values]


def words(rng: Random, rows: int, _json: bool) -> Column:
    values = with_gaps(rng, lambda rng: rng.choice(WORDS), rows)
    return values, values


def bearings(rng: Random, rows: int, _json: bool) -> Column:
    side = rng.choice(["N", "S", "E", "W", "°W", " S", " West", "w", "°s", " South", " degS"])
    values = with_gaps(rng, lambda rng: f"{rng.uniform(0, 90):.2f}{side}", rows)
    return values, values


def booleans(rng: Random, rows: int, json: bool) -> Column:
    values = [rng.random() < 0.5 for _ in range(rows)]
    return values, [str(b).lower() if json else str(b) for b in values]


KINDS: list[Callable[[Random, int, bool], Column]] = [integers, reals, timestamps, words, bearings, booleans]


def frame(rng: Random, json: bool) -> tuple[Any, dict[str, list[Any]]]:
    rows = rng.choice([2, 3, 20, 200])
    written: dict[str, Any] = {"n": range(rows)}
    columns: dict[str, list[Any]] = {"n": list(range(rows))}
    for position, kind in enumerate(rng.choices(KINDS, k=rng.randint(1, 4))):
        name = f"{kind.__name__} {position}"
        written[name], want = kind(rng, rows, json)
        columns[name] = stored(want)
    return pd.DataFrame(written), columns


def pandas_csv(rng: Random) -> Case:
    table, columns = frame(rng, json=False)
    dialects: list[dict[str, Any]] = [{}, {"sep": "\t"}, {"sep": ";", "decimal": ",", "quoting": 0}]
    options: dict[str, Any] = {
        "index": rng.random() < 0.5,
        "lineterminator": rng.choice(["\n", "\r\n"]),
        "quoting": rng.choice([0, 1, 2]),
    } | rng.choice(dialects)
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16"])
    index = {"column1": columns["n"]} if options["index"] else {}
    flags = ["--decimal", ","] if "decimal" in options and any(map(reads_as_thousands, columns.values())) else []
    return Case("csv", table.to_csv(**options).encode(encoding), f"{options} {encoding}", index | columns, flags)


def reads_as_thousands(column: list[Any]) -> bool:
    """Whether each of some reals has three decimals, so that its comma could as well separate thousands."""
    reals = [x for x in column if isinstance(x, float)]
    return bool(reals) and all(len(repr(x).partition(".")[2]) == 3 for x in reals)


def pandas_json(rng: Random) -> Case:
    table, columns = frame(rng, json=True)
    orient = rng.choice(["columns", "index", "split", "table", "records", "values", "lines"])
    options: dict[str, Any] = {"orient": orient, "indent": rng.choice([0, 2]), "force_ascii": rng.random() < 0.5}
    if orient == "lines":
        options |= {"orient": "records", "lines": True, "indent": 0}
    flags = ["--columns", ",".join(columns)] if orient == "values" else []
    if orient == "index":
        flags = ["--orient", "index"]
    labelled = orient in ("columns", "index", "split", "table")
    if labelled and rng.random() < 0.5:
        table.index = pd.date_range("2024-01-30 12:00", periods=len(table))
        columns = {"index": [spell_time(at) for at in table.index]} | columns
    elif orient == "table":
        columns = {"index": columns["n"]} | columns
    return Case("json", table.to_json(date_format="iso", **options).encode(), str(options), columns, flags)


def pandas_series(rng: Random) -> Case:
    table, columns = frame(rng, json=True)
    name, orient = table.columns[1], rng.choice(["index", "split"])
    table.index = pd.RangeIndex(5, 5 + len(table))
    if name.startswith("timestamps") and b'Z"' not in table[name].to_json(orient=orient, date_format="iso").encode():
        columns[name] = [at and at.removesuffix("Z") for at in columns[name]]  # pandas may leave out a Series' zone
    if name.startswith("integers") and None in columns[name]:
        name = "n"  # pandas writes such a Series as floats
    want = {"index": list(table.index), name if orient == "split" else "value": columns[name]}
    return Case("json", table[name].to_json(date_format="iso", orient=orient).encode(), f"series {orient}", want)


def pandas_years(rng: Random) -> Case:
    """A column for each year, and words for the rows, which the other orient would write alike for the transpose."""
    columns: dict[str, list[Any]] = {str(year): [rng.randint(0, 99) for _ in range(2)] for year in (2019, 2020)}
    content = pd.DataFrame(columns, index=WORDS[:2]).to_json().encode()
    if rng.random() < 0.5:
        return Case("json", content, "years", refusal="--orient")
    return Case("json", content, "years", {"index": WORDS[:2]} | columns, ["--orient", "columns"])


def pandas_parquet(rng: Random) -> Case:
    rows, start, step = rng.choice([1, 3, 200]), rng.choice([0, 0, 2000, -7]), rng.choice([1, 1, 5, -2])
    name, labels = (
        rng.choice([None, "year", "x"]),
        range(start, start + (rows - 1) * step + (1 if step > 0 else -1), step),
    )
    columns: dict[str, list[Any]] = {"x": [rng.randint(0, 99) for _ in range(rows)]}
    file = io.BytesIO()
    pd.DataFrame(columns, index=pd.RangeIndex.from_range(labels, name)).to_parquet(file)
    if name or (start, step) != (0, 1):
        columns[{None: "index", "year": "year", "x": "x_2"}[name]] = list(labels)
    return Case("parquet", file.getvalue(), f"pandas {labels} {name}", columns)
