"""What real time, inputs to transitions and durations cost, beside the plain model on the same rows."""

import json
import sqlite3
from functools import partial
from typing import Any

import numpy as np
from harness import agree, row, scalar, side_by_side, table, times_as_long
from rows import readings
from workload import Workload

PLAIN = {key: value for key, value in Workload.random("gaussian", 4).document.items() if key != "states"}
MATRIX = np.array(PLAIN["transition"])
LEAVING = MATRIX * (1 - np.eye(4))
ISO = "datetime(1.7e9 + 60 * {}, 'unixepoch')"


def timed(kind: str, dated: bool) -> dict[str, Any]:
    if kind == "step":
        return PLAIN | {"step": "1m" if dated else 1}
    rates = {"rates": LEAVING.tolist(), "time_unit": "1m"}
    return {key: value for key, value in PLAIN.items() if key != "transition"} | rates


def over(db: sqlite3.Connection, function: str, model: dict[str, Any], values: str = "value") -> Any:
    sql = f"SELECT count(r) FROM (SELECT {function}(?, t, {values}) r FROM readings GROUP BY gauge)"
    return partial(scalar, db, sql, json.dumps(model))


def fitting(db: sqlite3.Connection, model: dict[str, Any], values: str = "value") -> Any:
    options = json.dumps({"init": model, "max_iter": 10, "tol": 0})
    return partial(scalar, db, f"SELECT hmm_fit(gauge, t, {values}, ?) FROM readings", options)


def against_plain(db: sqlite3.Connection, model: dict[str, Any], values: str = "value") -> list[str]:
    pairs = [(over(db, f, PLAIN), over(db, f, model, values)) for f in ("hmm_viterbi", "hmm_loglik")]
    pairs.append((fitting(db, PLAIN), fitting(db, model, values)))
    return [times_as_long(ours / plain) for plain, ours in (side_by_side(*pair, rounds=3) for pair in pairs)]


def real_time() -> None:
    table(
        "Time at 4 states, as a multiple of the plain model's on the same 200,000 rows",
        *("Model", "t", "Sequence", "hmm_viterbi", "hmm_loglik", "Ten updates"),
    )
    spacings = {"regular": "key", "regular, ISO": ISO.format("key")}
    cases = [(kind, name, t) for kind in ("step", "rates") for name, t in spacings.items()]
    cases.append(("step", "gaps of 1 to 9 steps", "5 * key + abs(random()) % 5"))
    cases.append(("rates", "no two gaps alike", "key + abs(random()) % 1000000 / 1e6"))
    for kind, name, t in cases:
        for length in (50, 50_000):
            ratios = against_plain(readings(200_000, length, t), timed(kind, "ISO" in name))
            row([f"`{kind}`", name, f"{length:,}", *ratios])
    coefs = [[[0.0 if i == j else 0.01] for j in range(4)] for i in range(4)]
    driven = PLAIN | {"inputs": ["x"], "transition_coef": coefs}
    row(["`transition_coef`", "one input", "50,000", *against_plain(readings(200_000, 50_000), driven, "value, value")])

    table("Two rows, by the gap between them (µs)", "Model", "2 steps", "A billion steps")
    db = readings(50, 50)
    for kind in ("step", "rates"):
        sql, model = "SELECT hmm_loglik(?, json_array(json_object('t', 0), json_object('t', ?)))", timed(kind, False)
        runs = [partial(scalar, db, sql, json.dumps(model), gap) for gap in (2, 10**9)]
        agree(runs[1]() + 1, 1, "the likelihood of missing rows")
        row([f"`{kind}`", *(f"{took * 1e6:.0f}" for took in side_by_side(*runs))])

    table("Durations at 4 states, with a mean stay of 10 (ns per row)", "Size", "Rows", "hmm_viterbi", "hmm_loglik")
    for size in (0.5, 5):
        model = PLAIN | {"transition": (LEAVING / LEAVING.sum(axis=1, keepdims=True)).tolist()}
        model["duration"] = [{"mean": 10, "size": size}] * 4
        for rows in (10_000, 100_000, 1_000_000):
            db = readings(rows, rows)
            took = side_by_side(over(db, "hmm_viterbi", model), over(db, "hmm_loglik", model), rounds=1)
            row([size, f"{rows:,}", *(f"{each / rows * 1e9:.0f}" for each in took)])
