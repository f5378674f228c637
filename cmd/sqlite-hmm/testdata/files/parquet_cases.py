"""Parquet files, written by pyarrow."""

import datetime as dt
import io
import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from random import Random
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from cases import LOOKALIKES, WORDS, Case, Draw, double, integer, name_for, spell_time, stored, with_gaps

EPOCH = dt.datetime(1970, 1, 1)
PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


@dataclass
class Kind:
    type: Any
    draw: Draw
    want: Callable[[Any], Any] = lambda value: value


def integers(rng: Random, _int96: bool) -> Kind:
    bits = rng.choice([8, 16, 32, 64])
    if rng.random() < 0.5:
        return Kind(pa.type_for_alias(f"uint{bits}"), integer(0, 2**bits - 1))
    return Kind(pa.type_for_alias(f"int{bits}"), integer(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1))


def real(rng: Random) -> float:
    return rng.choice([math.nan, math.inf, -math.inf, 3.0]) if rng.random() < 0.1 else double(rng)


def halves(_rng: Random, _int96: bool) -> Kind:
    return Kind(pa.float16(), lambda rng: np.frombuffer(rng.randbytes(2), np.float16)[0], float)


def singles(_rng: Random, _int96: bool) -> Kind:
    return Kind(pa.float32(), lambda rng: np.frombuffer(rng.randbytes(4), np.float32)[0], lambda x: float(str(x)))


def decimals(rng: Random, _int96: bool) -> Kind:
    precision = rng.choice([4, 9, 18, 28, 38, 50])
    scale = rng.choice([0, 2, rng.randint(0, precision)])
    digits = rng.choice([precision, min(precision, scale + 16)])
    zeros = rng.choice([0, scale])
    draw = integer(1 - 10 ** (digits - zeros), 10 ** (digits - zeros) - 1)
    of = pa.decimal128 if precision <= 38 else pa.decimal256
    return Kind(of(precision, scale), lambda rng: Decimal(f"{draw(rng) * 10**zeros}e-{scale}"))


def dates(_rng: Random, _int96: bool) -> Kind:
    return Kind(pa.date32(), integer(-719_162, 2_932_896), lambda days: str(EPOCH.date() + dt.timedelta(days)))


def since_epoch(ticks: int, unit: str) -> tuple[dt.datetime, int]:
    microseconds, nanoseconds = divmod(ticks * (10**9 // PER_SECOND[unit]), 1000)
    return EPOCH + dt.timedelta(microseconds=microseconds), nanoseconds


def timestamps(rng: Random, int96: bool) -> Kind:
    unit, zone = rng.choice(list(PER_SECOND)), rng.choice([None, "UTC", "Asia/Kolkata"])
    reach = 9 * 10**9 * PER_SECOND[unit]
    suffix = "Z" if zone and not int96 else ""  # INT96 has no place for a zone
    return Kind(pa.timestamp(unit, zone), integer(-reach, reach), lambda n: spell_time(*since_epoch(n, unit)) + suffix)


def times(rng: Random, _int96: bool) -> Kind:
    unit = rng.choice(list(PER_SECOND))

    def want(ticks: int) -> str:
        at, nanoseconds = since_epoch(ticks, unit)
        return spell_time(at.time(), nanoseconds)

    return Kind(
        (pa.time32 if unit in ("s", "ms") else pa.time64)(unit), integer(0, 86_400 * PER_SECOND[unit] - 1), want
    )


def strings(rng: Random, _int96: bool) -> Kind:
    words = rng.choice([WORDS, *LOOKALIKES])
    of = rng.choice([pa.string(), pa.large_string(), pa.dictionary(pa.int32(), pa.string())])
    return Kind(of, lambda rng: rng.choice(words))


def binaries(rng: Random, _int96: bool) -> Kind:
    if rng.random() < 0.5:
        return Kind(pa.binary(3), lambda rng: rng.choice([b"abc", rng.randbytes(3)]), bytes.hex)
    return Kind(pa.binary(), lambda rng: rng.choice([b"ab", b"\xab", b"", rng.randbytes(5)]), bytes.hex)


KINDS: dict[str, Callable[[Random, bool], Kind]] = {
    "integer": integers,
    "half": halves,
    "single": singles,
    "double": lambda *_: Kind(pa.float64(), real),
    "decimal": decimals,
    "date": dates,
    "timestamp": timestamps,
    "time": times,
    "duration": lambda *_: Kind(pa.duration("us"), integer(-(10**15), 10**15)),
    "string": strings,
    "json": lambda *_: Kind(pa.json_(), lambda rng: rng.choice(['{"a": 1}', "12", "null"])),
    "binary": binaries,
    "uuid": lambda *_: Kind(pa.uuid(), lambda rng: rng.randbytes(16), bytes.hex),
    "boolean": lambda *_: Kind(pa.bool_(), lambda rng: rng.random() < 0.5, lambda b: str(b).lower()),
    "null": lambda *_: Kind(pa.null(), lambda _: None),
}


def item(kind: Kind, value: Any) -> Any:
    """Returns a value as it must stand in a JSON array."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, list):
        return [item(kind, x) for x in value]
    want = kind.want(value)
    return float(want) if isinstance(want, int) and want >= 2**63 else stored([want])[0]


def lists(draw: Draw) -> Draw:
    return lambda rng: with_gaps(rng, draw, rng.randrange(4))


def column(rng: Random, name: str, kind: Kind, rows: int, shape: str) -> tuple[Any, dict[str, list[Any]]]:
    """Returns an array, and the columns that it must give."""
    if shape == "plain" or shape == "struct":
        values = with_gaps(rng, kind.draw, rows)
        array, want = pa.array(values, kind.type), stored([None if x is None else kind.want(x) for x in values])
        if shape == "plain":
            return array, {name: want}
        return pa.StructArray.from_arrays([array], ["field"]), {name + ".field": want}
    if shape == "map":
        values = with_gaps(rng, lists(kind.draw), rows)
        keys = [None if row is None else list("abc"[: len(row)]) for row in values]
        pairs = [None if row is None else list(zip("abc", row, strict=False)) for row in values]
        return pa.array(pairs, pa.map_(pa.string(), kind.type)), {
            name + ".key_value.key": keys,
            name + ".key_value.value": [item(kind, row) for row in values],
        }
    draw, of = lists(kind.draw), pa.list_(kind.type)
    if shape == "lists":
        draw, of = lists(draw), pa.list_(of)
    values = with_gaps(rng, draw, rows)
    return pa.array(values, of), {name: [item(kind, row) for row in values]}


ENCODINGS = {
    "BOOLEAN": ["RLE"],
    "INT32": ["DELTA_BINARY_PACKED", "BYTE_STREAM_SPLIT"],
    "INT64": ["DELTA_BINARY_PACKED", "BYTE_STREAM_SPLIT"],
    "INT96": [],
    "FLOAT": ["BYTE_STREAM_SPLIT"],
    "DOUBLE": ["BYTE_STREAM_SPLIT"],
    "BYTE_ARRAY": ["DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"],
    "FIXED_LEN_BYTE_ARRAY": ["DELTA_BYTE_ARRAY", "BYTE_STREAM_SPLIT"],
}
NESTABLE = ["integer", "double", "single", "date", "timestamp", "string", "binary", "boolean"]


def write(table: Any, options: dict[str, Any]) -> bytes:
    out = io.BytesIO()
    pq.write_table(table, out, **options)
    return out.getvalue()


def parquet(rng: Random, every_kind: bool = False) -> Case:
    rows, int96 = 6 if every_kind else rng.choice([1, 3, 20, 20, 700]), rng.random() < 0.2
    arrays: dict[str, Any] = {}
    columns: dict[str, list[Any]] = {}
    for position, kind in enumerate(KINDS if every_kind else rng.choices(list(KINDS), k=rng.randint(1, 4))):
        name = name_for(rng, kind, position)
        shape = rng.choice(["plain"] * 4 + ["struct"] + (["list", "lists", "map"] if kind in NESTABLE else []))
        arrays[name], want = column(rng, name, KINDS[kind](rng, int96), rows, shape)
        columns |= want
    fields = [pa.field(name, a.type, nullable=a.null_count > 0 or rng.random() < 0.5) for name, a in arrays.items()]
    table = pa.table(arrays, pa.schema(fields))
    options: dict[str, Any] = {
        "compression": rng.choice(["none", "snappy", "gzip", "brotli", "zstd", "lz4"]),
        "data_page_version": rng.choice(["1.0", "2.0"]),
        "row_group_size": rng.choice([None, max(1, rows // 7)]),
        "data_page_size": rng.choice([None, 64]),
        "write_batch_size": rng.choice([None, 10]),
        "dictionary_pagesize_limit": rng.choice([None, 64]),
        "store_decimal_as_integer": rng.random() < 0.5,
        "use_deprecated_int96_timestamps": int96,
        "use_compliant_nested_type": rng.random() < 0.7,
        "write_page_index": rng.random() < 0.3,
        "write_page_checksum": rng.random() < 0.3,
        "store_schema": rng.random() < 0.7,
    }
    content = write(table, options)
    if rng.random() < 0.6:
        leaves = pq.ParquetFile(io.BytesIO(content)).schema
        encodings = {leaf.path: rng.choice(["PLAIN", *ENCODINGS[leaf.physical_type]]) for leaf in leaves}
        options |= {"use_dictionary": False, "column_encoding": encodings}
        content = write(table, options)
    # A list that just fills a page of version 2 is followed by an empty page, which parquet-go cannot read.
    has_lists = any(pa.types.is_list(a.type) or pa.types.is_map(a.type) for a in arrays.values())
    empty_page = has_lists and options["data_page_version"] == "2.0" and options["data_page_size"] is not None
    refusal = "nil pointer" if empty_page else ""  # the library's panic, so that no other refusal is excused
    return Case("parquet", content, f"{options}\n{table.schema}", columns, refusal=refusal, may_refuse=empty_page)


def damaged_parquet(rng: Random) -> Case:
    """Cuts a file short, or spoils the end of a page that has a checksum."""
    case = parquet(rng)
    content = bytearray(case.content)
    if "'write_page_checksum': True" in case.how:
        metadata = pq.ParquetFile(io.BytesIO(content)).metadata
        chunk = metadata.row_group(rng.randrange(metadata.num_row_groups)).column(rng.randrange(metadata.num_columns))
        content[(chunk.dictionary_page_offset or chunk.data_page_offset) + chunk.total_compressed_size - 1] ^= 0x10
    else:
        del content[rng.randrange(len(content)) :]
    return Case("parquet", bytes(content), "damaged: " + case.how, case.columns, may_refuse=True)
