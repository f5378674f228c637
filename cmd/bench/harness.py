"""What the benchmarks share: connections, timing, checks and tables."""

import json
import math
import os
import sqlite3
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = os.environ.get("HMM_LIBRARY", str(ROOT / "dist" / "hmm"))


def connect(path: str = ":memory:") -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None)
    db.enable_load_extension(True)
    db.load_extension(LIBRARY)
    return db


def scalar(db: sqlite3.Connection, sql: str, *args: object) -> Any:
    return db.execute(sql, args).fetchone()[0]


def counter(db: sqlite3.Connection, name: str) -> int:
    return int(json.loads(scalar(db, "SELECT hmm_debug()"))[name])


def fastest[T](run: Callable[[], T], at_least: int = 3, seconds: float = 0.3) -> tuple[float, T]:
    """Returns the best time of several runs, and the result."""
    best, runs, began = math.inf, 0, time.perf_counter()
    while True:
        start = time.perf_counter()
        result = run()
        end = time.perf_counter()
        best, runs = min(best, end - start), runs + 1
        if runs >= at_least and end - began >= seconds:
            return best, result
        del result  # so that the next run does not pay for freeing it


def in_turns[T](runs: Sequence[Callable[[], T]], rounds: int) -> list[tuple[T, ...]]:
    """Returns the results of each. They take turns, so that a busy spell of the machine hits them all."""
    return list(zip(*([run() for run in runs] for _ in range(rounds)), strict=True))


def side_by_side(*runs: Callable[[], object], rounds: int = 5) -> list[float]:
    """Returns the best time of each."""

    def time_of(run: Callable[[], object]) -> float:
        return fastest(run, at_least=1, seconds=0.05)[0]

    return [min(times) for times in in_turns([partial(time_of, run) for run in runs], rounds)]


def require(condition: bool, failure: str) -> None:
    if not condition:
        raise SystemExit(f"wrong answer: {failure}")


def agree(ours: float, theirs: float, what: str, tolerance: float = 1e-9) -> None:
    require(math.isclose(ours, theirs, rel_tol=tolerance), f"{what}: {ours} against {theirs}")


def speedup(value: float) -> str:
    """Rounds down, as times_as_long rounds up, so that neither flatters us."""
    return f"{math.floor(10 * value) / 10}×"


def times_as_long(value: float) -> str:
    return f"{math.ceil(10 * value) / 10}×"


def table(title: str, *header: str) -> None:
    print(f"\n### {title}\n")
    row(header)
    print("|" + "---|" * len(header))


def row(cells: Sequence[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
