"""Writes random tables with other programs, each beside what importing it must give.

    write_files.py FOLDER FIRST_SEED COUNT   writes a case for each seed
    write_files.py FOLDER                    writes the samples, which are kept so that tests can run without Python

A case is a file such as 17.parquet, and 17.want, which is JSON.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random

from cases import Case
from pandas_cases import pandas_csv, pandas_json, pandas_parquet, pandas_series, pandas_years
from parquet_cases import damaged_parquet, parquet
from several_cases import several_files
from workbook_cases import damaged_workbook, doubtful_workbook, workbook

# Each writer, with its share of the cases.
WRITERS: dict[Callable[[Random], Case], int] = {
    parquet: 20,
    damaged_parquet: 2,
    workbook: 10,
    damaged_workbook: 2,
    doubtful_workbook: 1,
    pandas_csv: 4,
    pandas_json: 5,
    pandas_parquet: 2,
    pandas_series: 1,
    pandas_years: 1,
    several_files: 4,
}


def save(folder: Path, name: str, case: Case) -> None:
    file = f"{name}.{case.extension}"
    (folder / file).write_bytes(case.content)
    about = {"File": file, "How": case.how, "Flags": case.flags, "Refusal": case.refusal, "MayRefuse": case.may_refuse}
    about["More"] = more = [f"{name}-{i}.{extension}" for i, (extension, _) in enumerate(case.more)]
    for other, (_, content) in zip(more, case.more, strict=True):
        (folder / other).write_bytes(content)
    want = json.dumps(about | {"Names": list(case.columns), "Columns": list(case.columns.values())}, ensure_ascii=False)
    (folder / f"{name}.want").write_text(want.replace("Infinity", "9e999") + "\n", "utf-8")


def main(folder: Path, numbers: list[int]) -> None:
    folder.mkdir(exist_ok=True)
    if not numbers:
        for seed in range(3):
            save(folder, f"pyarrow{seed}", parquet(Random(seed), every_kind=True))
            save(folder, f"openpyxl{seed}", workbook(Random(seed), every_kind=True))
        return
    first, count = numbers
    for seed in range(first, first + count):
        rng = Random(seed)
        (writer,) = rng.choices(list(WRITERS), list(WRITERS.values()))
        save(folder, str(seed), writer(rng))


if __name__ == "__main__":
    main(Path(sys.argv[1]), [int(argument) for argument in sys.argv[2:]])
