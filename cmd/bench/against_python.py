"""Queries beside the alternative: Python reading the same rows into hmmlearn."""

import itertools
import json
import sqlite3
from collections.abc import Iterator
from functools import partial

import numpy as np
from harness import agree, require, row, scalar, side_by_side, speedup, table
from workload import Workload

STATES = (2, 5, 17, 64, 256)
LENGTHS = (20, 10_000)
KINDS = {"categorical": "symbols", "alike": "equally likely symbols with one prefix", "gaussian": "readings"}


def cells(family: str, most_steps: int) -> Iterator[tuple[Workload, sqlite3.Connection, int, list[object]]]:
    for states, length in itertools.product(STATES, LENGTHS):
        steps = most_steps if states < 64 else {64: 40_000, 256: 20_000}[states]
        workload = Workload.random(family, states)
        yield workload, workload.store(steps // length, length), steps, [states, f"{length:,}"]


def compare(ours: float, theirs: float, steps: int) -> list[object]:
    return [f"{ours / steps * 1e9:,.1f}", f"{theirs / steps * 1e9:,.0f}", speedup(theirs / ours)]


def time_viterbi(workload: Workload, db: sqlite3.Connection) -> tuple[float, float]:
    peer, names = workload.peer(), np.array(workload.document["states"], dtype=object)

    def python() -> tuple[float, list[str]]:
        steps, lengths = workload.read(db)
        total, states = peer.decode(steps, lengths)
        path, ends = names[states].tolist(), list(itertools.accumulate(lengths))
        return total, [json.dumps({"path": path[end - n : end]}) for end, n in zip(ends, lengths, strict=True)]

    ours, theirs = side_by_side(
        lambda: db.execute("SELECT hmm_viterbi(model_id, obs) FROM sequences").fetchall(), python, rounds=3
    )
    rows, (total, paths) = db.execute("SELECT hmm_viterbi(model_id, obs) FROM sequences"), python()
    results = [json.loads(result) for (result,) in rows]
    agree(sum(result["log_prob"] for result in results), total, "Viterbi log probability")
    pairs = [
        pair
        for result, path in zip(results, paths, strict=True)
        for pair in zip(result["path"], json.loads(path)["path"], strict=True)
    ]
    # Equally probable paths may differ in a few steps.
    require(sum(a == b for a, b in pairs) >= 0.999 * len(pairs), "Viterbi paths differ")
    return ours, theirs


def time_loglik(workload: Workload, db: sqlite3.Connection) -> tuple[float, float]:
    peer = workload.peer()
    in_sql = partial(scalar, db, "SELECT sum(hmm_loglik(model_id, obs)) FROM sequences")

    def python() -> float:
        return float(peer.score(*workload.read(db)))

    agree(in_sql(), python(), "log-likelihood")
    ours, theirs = side_by_side(in_sql, python, rounds=3)
    return ours, theirs


def queries() -> None:
    for family in KINDS:
        table(
            f"Queries over a table, {KINDS[family]} (ns per step)",
            *("States", "Row length", "hmm_viterbi", "Python", "Ratio", "hmm_loglik", "Python", "Ratio"),
        )
        for workload, db, steps, labels in cells(family, 200_000):
            viterbi, loglik = time_viterbi(workload, db), time_loglik(workload, db)
            row(labels + compare(*viterbi, steps) + compare(*loglik, steps))


def time_fit(workload: Workload, db: sqlite3.Connection) -> tuple[float, float]:
    start = Workload.random(workload.family, len(workload.document["states"]), seed=1)
    options = {"init": start.document, "max_iter": 10, "tol": 0, "smoothing": 0}
    if workload.family == "gaussian":
        options["min_variance"] = 1e-9  # hmmlearn has no floor
    db.execute("INSERT INTO hmm_save VALUES ('start', ?)", [json.dumps(options.pop("init"))])
    sql, text = "SELECT hmm_fit(obs, ?) FROM sequences", json.dumps(options | {"init": "start"})
    in_sql, peers = partial(scalar, db, sql, text), []
    rounds = 5 if len(start.document["states"]) < 64 else 2  # large models take hmmlearn many seconds
    ours, theirs = side_by_side(in_sql, lambda: peers.append(start.peer(10).fit(*workload.read(db))), rounds=rounds)
    # hmmlearn records the likelihood before each update, and we after it.
    agree(json.loads(in_sql())["fit"]["history"][8], peers[0].monitor_.history[-1], "fitted log-likelihood", 1e-8)
    return ours, theirs


def fitting() -> None:
    table(
        "Ten iterations of hmm_fit from the same start (ns per step)",
        *("Family", "States", "Row length", "hmm_fit", "Python", "Ratio"),
    )
    for family in ("categorical", "gaussian"):
        for workload, db, steps, labels in cells(family, 100_000):
            row([family, *labels, *compare(*time_fit(workload, db), steps)])
