"""One table in several files, each in a format of its own and with some of the columns."""

import io
from random import Random
from typing import Any

import pandas as pd
from cases import Case, stored, with_gaps
from pandas_cases import Column, integers, reals, timestamps, words


def sometimes_whole(rng: Random, rows: int, json: bool) -> Column:
    if rng.random() < 0.5:
        return reals(rng, rows, json)
    values = with_gaps(rng, lambda rng: rng.randint(-999, 999), rows)
    return pd.array(values, "Int64"), values


def written(table: Any, extension: str) -> bytes:
    if extension == "csv":
        return str(table.to_csv(index=False)).encode()
    if extension == "jsonl":
        return str(table.to_json(orient="records", lines=True, date_format="iso")).encode()
    content = io.BytesIO()
    table.to_parquet(content)
    return content.getvalue()


def several_files(rng: Random) -> Case:
    kinds = rng.choices([integers, sometimes_whole, timestamps, words], k=rng.randint(1, 4))
    files: list[tuple[str, bytes]] = []
    columns: dict[str, list[Any]] = {"n": []}
    for number in range(rng.randint(2, 4)):
        rows, before = rng.choice([2, 3, 20]), len(columns["n"])
        own: dict[str, Column] = {"n": ([number] * rows, [number] * rows)}
        for position in rng.sample(range(len(kinds)), rng.randint(1, len(kinds))):
            own[f"{kinds[position].__name__} {position}"] = kinds[position](rng, rows, True)
        for name in columns | own:
            columns.setdefault(name, [None] * before).extend(own[name][1] if name in own else [None] * rows)
        extension = rng.choice(["csv", "jsonl", "parquet"])
        files.append((extension, written(pd.DataFrame({name: cells for name, (cells, _) in own.items()}), extension)))
    want = {name: stored(values) for name, values in columns.items()}
    case = Case(*files[0], "several files", want, ["--file-column", ""], more=files[1:])
    if rng.random() < 0.5:  # the test puts each file's path in place of its number
        case.columns, case.flags = {"file": want["n"]} | want, []
    if rng.random() < 0.2:
        case.more.append(("csv", b"n,x\nwords,1\nwhere,2\nothers have numbers,3\n"))
        case.refusal = 'column "n" holds numbers'
    return case
