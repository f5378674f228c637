"""Seeded data on which a search easily misses the best model."""

import json
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from harness import connect, row, scalar, table

SEEDS = 5
type Case = tuple[Any, Any, int]  # the values and the true states, with a row for each sequence; the states to fit


def path(rng: np.random.Generator, states: int, shape: tuple[int, int], stay: float) -> Any:
    moves = (rng.uniform(size=shape) > stay) * rng.integers(1, states, shape)
    return (rng.integers(states, size=(shape[0], 1)) + moves.cumsum(axis=1)) % states


def overlapping(rng: np.random.Generator) -> Case:
    states = path(rng, 4, (1, 20_000), 0.97)
    return rng.normal(0.7 * states), states, 4


def overlapping_and_short(rng: np.random.Generator) -> Case:
    states = path(rng, 3, (1, 300), 0.9)
    return rng.normal(1.5 * states), states, 3


def too_many_states(rng: np.random.Generator) -> Case:
    states = path(rng, 2, (1, 3000), 0.95)
    return rng.normal(3 * states), states, 4


def heavy_tails(rng: np.random.Generator) -> Case:
    states = path(rng, 3, (1, 20_000), 0.98)
    return 3 * states + rng.standard_t(3, states.shape), states, 3


def many_states(rng: np.random.Generator) -> Case:
    states = path(rng, 7, (1, 30_000), 0.95)
    return rng.normal(np.cumsum(rng.uniform(1.5, 4, 7))[states]), states, 7


def rare_state(rng: np.random.Generator) -> Case:
    states = path(rng, 2, (1, 100_000), 0.98)
    for first in rng.integers(99_990, size=4):
        states[0, first : first + 5] = 2
    return rng.normal(np.array([0, 4, 11])[states]), states, 3


def state_in_one_sequence(rng: np.random.Generator) -> Case:
    states = path(rng, 2, (3000, 30), 0.9)
    states[rng.integers(3000)] = 2
    return rng.normal(np.array([0, 10, 5])[states]), states, 3


def gain_over_truth(make: Callable[[np.random.Generator], Case], seed: int) -> tuple[float, float]:
    """Returns how much likelier the default fit is than EM from the true states, and the seconds that it took."""
    values, truth, states = make(np.random.default_rng(seed))
    db = connect()
    db.execute("CREATE TABLE steps (seq, t, value, state)")
    rows = [(*at, round(float(x), 4), int(truth[at])) for at, x in np.ndenumerate(values)]
    db.executemany("INSERT INTO steps VALUES (?, ?, ?, ?)", rows)
    labelled = json.loads(scalar(db, "SELECT hmm_fit_labeled(seq, t, value, state) FROM steps"))
    sql = "SELECT hmm_fit(seq, t, value, ?) ->> '$.fit.log_likelihood' FROM steps"
    known, began = scalar(db, sql, json.dumps({"init": labelled})), time.perf_counter()
    return scalar(db, sql, states) - known, time.perf_counter() - began


def hard_fits() -> None:
    table(
        f"Hard fits: the log-likelihood above that of EM from the true states, for {SEEDS} seeds",
        *("Data", "Least", "Mean", "Fit, s"),
    )
    for make in (
        overlapping,
        overlapping_and_short,
        too_many_states,
        heavy_tails,
        many_states,
        rare_state,
        state_in_one_sequence,
    ):
        gains, seconds = np.array([gain_over_truth(make, seed) for seed in range(SEEDS)]).T
        row([make.__name__.replace("_", " "), *(f"{x:z.2f}" for x in (gains.min(), gains.mean(), seconds.mean()))])


if __name__ == "__main__":
    hard_fits()
