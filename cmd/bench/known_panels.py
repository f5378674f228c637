"""Default fits of panels and clusters on public data. It may be given a number of seeds, and part of a row's name."""

import json
import sqlite3
import statistics
import sys
import time
from typing import Any, NamedTuple

from harness import connect, require, row, scalar, table

SEEDS, NEAR = 10, 0.01
COVARIATES = ["race", "age", "age2", "education", "child1_2", "child3_5", "child6_13", "child14", "income"]
COHORTS = ["woman", "born_1936_45", "born_1946_57"]
PSID, MVAD = "woman, year, fertility, employment", "person, position, state"
BIOFAM = "person, age, married, children, residence"


class Panel(NamedTuple):
    data: str
    arguments: str
    model: str
    options: dict[str, Any]
    best: float
    hard: bool = False  # whether a miss is only reported


PANELS = [
    Panel("psid", PSID, "2 states", {"states": 2}, -6903.6455),
    Panel("psid", PSID, "covariates on the start", {"states": 2, "start_on": COVARIATES}, -6822.7537),
    Panel("psid", PSID, "covariates on the transitions", {"states": 2, "transition_on": COVARIATES}, -6856.9763),
    Panel(
        "psid",
        PSID,
        "covariates on both",
        {"states": 2, "start_on": COVARIATES, "transition_on": COVARIATES},
        -6782.1331,
    ),
    Panel("mvad", MVAD, "clusters of 3 and 4 states", {"clusters": {"a": 3, "b": 4}}, -16223.7993),
    Panel("biofam", BIOFAM, "5 states, forward", {"states": 5, "moves": "forward"}, -14173.0076),
    Panel(
        "biofam", BIOFAM, "clusters of 4 and 4, forward", {"clusters": 2, "states": 4, "moves": "forward"}, -13517.3543
    ),
    Panel(
        "biofam",
        BIOFAM,
        "clusters of 5 and 4, forward, with covariates",
        {"clusters": {"a": 5, "b": 4}, "moves": "forward", "start_on": COHORTS},
        -12969.5675,
        hard=True,
    ),
]


def fit(db: sqlite3.Connection, panel: Panel, seed: int) -> tuple[float, float]:
    """Returns the log-likelihood, and the processor's time."""
    inputs = panel.options.get("start_on") or panel.options.get("transition_on", [])
    options = panel.options | {"family": "categorical", "smoothing": 0, "seed": seed}
    sql = f"SELECT hmm_fit({', '.join([panel.arguments, *inputs])}, ?) ->> '$.fit.log_likelihood' FROM {panel.data}"
    began = time.process_time()
    return scalar(db, sql, json.dumps(options)), time.process_time() - began


def known_panels(db: sqlite3.Connection, seeds: int = SEEDS, only: str = "") -> None:
    table(
        f"Panels and clusters: {seeds} seeds",
        *("Data", "Model", "Least", "Greatest", "Best known", "Seeds that reach it", "Median CPU, s"),
    )
    misses = []
    for panel in (p for p in PANELS if only in f"{p.data} {p.model}"):
        reached, seconds = zip(*(fit(db, panel, seed) for seed in range(seeds)), strict=True)
        hits = sum(ours > panel.best - NEAR for ours in reached)
        extremes = [f"{min(reached):.4f}", f"{max(reached):.4f}"]
        row([panel.data, panel.model, *extremes, panel.best, hits, f"{statistics.median(seconds):.2f}"])
        if hits < seeds and not panel.hard:
            misses.append(f"{panel.data}, {panel.model}: {min(reached)} against {panel.best}")
    require(not misses, "; ".join(misses))


if __name__ == "__main__":
    from accuracy import load

    connection = connect()
    load(connection, *{panel.data for panel in PANELS})
    known_panels(connection, int(sys.argv[1]) if sys.argv[1:] else SEEDS, "".join(sys.argv[2:]))
