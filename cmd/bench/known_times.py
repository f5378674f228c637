"""Fits with real time, inputs to transitions and durations on public data, beside the best values known and R."""

import json
import os
import shutil
import sqlite3
import subprocess
from functools import partial
from pathlib import Path
from typing import Any

from harness import fastest, require, row, table
from known_models import fit

SPEED = {"states": 2, "family": ["gaussian", "categorical"]}
ELK = {"states": 2, "family": ["gamma", "vonmises"], "transition_on": "water"}
LAGGED = "(SELECT *, lag(pacc) OVER (PARTITION BY block ORDER BY trial + 0) AS lagged FROM speed)"
VISITS = ("cav", "patient, years, state")


def stages(moves: str, misreadings: str) -> dict[str, Any]:
    """Returns a start that holds the structure alone: every possible move has one rate, and every misreading one."""
    rates: dict[str, dict[str, float]] = {state: {} for state in "1234"}
    seen = {state: {state: 1.0} for state in "1234"}
    for start, end in map(tuple, moves.split()):
        rates[start][end] = 0.1
    for state, symbol in map(tuple, misreadings.split()):
        seen[state] |= {state: seen[state][state] - 0.1, symbol: 0.1}
    return {"init": {"start": {"1": 1}, "rates": rates, "emission": seen}}


EXACT, MISREAD = stages("12 14 21 23 24 32 34", ""), stages("12 14 23 24 34", "12 21 23 32")

# The table and its arguments, the model in words, the options, the best log-likelihood known and the peer's fit.
FITS: list[tuple[tuple[str, str], str, dict[str, Any], float, str]] = [
    (("speed", "block, trial, rt, correct"), "speed, plain", SPEED, -296.1078, "speed"),
    (("speed", "block, trial, rt, correct, pacc"), "with the pay-off", SPEED | {"transition_on": "x"}, -247.8915, ""),
    ((LAGGED, "block, trial, rt, correct, lagged"), "lagged", SPEED | {"transition_on": "x"}, -248.9722, "lagged"),
    (("elk", "animal, position, step_km, angle, dist_water_z"), "elk, standardised distance", ELK, -1884.7466, ""),
    (("elk", "animal, position, step_km, angle, dist_water_m"), "in metres", ELK, -1884.7466, ""),
    (VISITS, "cav, seen exactly", EXACT, -1993.0435, "exact"),
    (VISITS, "misread", MISREAD, -1986.9966, "misread"),
    (
        ("earthquakes", "1, year, count"),
        "earthquakes, durations",
        {"states": 2, "family": "poisson", "durations": True, "first_stay": "fresh"},
        -341.4368,
        "",
    ),
]


def in_r(name: str) -> tuple[str, float, float] | None:
    """Returns the package, its log-likelihood and its best time, if it has this fit and is installed."""
    if not name or not (rscript := shutil.which("Rscript")):
        return None
    script = Path(__file__).with_name("known_times.R")
    result = subprocess.run(
        [rscript, script, os.environ["HMM_DATA"], name], capture_output=True, text=True, check=False
    )
    if result.returncode:
        return None
    package, reached, took = result.stdout.split()[-3:]
    return package, float(reached), float(took)


def known_times(db: sqlite3.Connection) -> None:
    table(
        "Time and transitions: the least log-likelihood of ten seeds",
        *("Model", "sqlite-hmm", "Best known", "Fit, s", "Peer", "Its log-likelihood", "Its fit, s"),
    )
    for source, model, options, best, peer in FITS:
        ours = min(json.loads(fit(db, source, options | {"seed": seed}))["fit"]["log_likelihood"] for seed in range(10))
        require(abs(ours - best) < 0.01, f"{model}: {ours} against {best}")
        took, theirs = fastest(partial(fit, db, source, options))[0], in_r(peer)
        cells = [theirs[0], f"{theirs[1]:.4f}", f"{theirs[2]:.3f}"] if theirs else [""] * 3
        row([model, f"{ours:.4f}", best, f"{took:.3f}", *cells])

    table("95% intervals of the rates of cav, seen exactly", "Rate", "sqlite-hmm", "msm")
    document = fit(db, VISITS, EXACT | {"std_errors": True})
    for path, known in {'$.rates."1"."2"': (0.10968, 0.14491), '$.rates."2"."4"': (0.042888, 0.13427)}.items():
        ends = db.execute("SELECT low, high FROM hmm_estimates(?) WHERE path = ?", [document, path]).fetchone()
        require(all(abs(a / b - 1) < 0.01 for a, b in zip(ends, known, strict=True)), f"{path}: {ends}")
        row([f"`{path}`", "{:.5g} to {:.5g}".format(*ends), "{} to {}".format(*known)])
