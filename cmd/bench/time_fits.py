"""EM for each kind of time: one iteration beside a numba loop, and a whole fit beside a plain one."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import numpy as np
import time_loops
from harness import agree, connect, row, scalar, side_by_side, speedup, table, times_as_long
from scipy import linalg, stats
from searches import plain_iteration
from time_loops import Array

ROWS = 50_000
SPACING = 3.0  # between the states' means, in standard deviations


@dataclass
class Case:
    """One long sequence from a model, with the options that ask for its kind and a numba E-step on it."""

    model: dict[str, Any]
    options: dict[str, Any]
    x: Array
    loop: Callable[[], tuple[Any, ...]]
    gaps: Array | None = None
    z: Array | None = None
    db: sqlite3.Connection = field(default_factory=connect)

    def __post_init__(self) -> None:
        times = np.cumsum(np.ones(len(self.x)) if self.gaps is None else self.gaps)
        inputs = self.x if self.z is None else self.z
        scalar(self.db, "SELECT hmm_config('threads', 1)")
        self.db.execute("CREATE TABLE readings (t, x, z)")
        self.db.executemany("INSERT INTO readings VALUES (?, ?, ?)", np.column_stack([times, self.x, inputs]).tolist())

    def fit(self, options: dict[str, Any]) -> float:
        values = "x, z" if "transition_on" in options else "x"
        sql = f"SELECT hmm_fit(1, t, {values}, ?) ->> '$.fit.log_likelihood' FROM readings"
        return float(scalar(self.db, sql, json.dumps(options)))

    def updates(self, count: int) -> float:
        return self.fit(self.options | {"init": self.model, "max_iter": count, "tol": 0})


class Chain:
    """Gaussian states and symmetric moves, whose eigenvalues are real. A stay lasts about 20 rows."""

    def __init__(self, states: int, rows: int = ROWS) -> None:
        self.rng, self.rows, self.states = np.random.default_rng(states), rows, states
        self.start, self.normals = np.full(states, 1 / states), (SPACING * np.arange(states), np.ones(states))
        upper = np.triu(self.rng.uniform(0.5, 1.5, (states, states)), 1) * 0.05 / (states - 1)
        self.moves = upper + upper.T
        self.generator = self.moves - np.diag(self.moves.sum(axis=1))
        self.matrix = self.generator + np.eye(states)

    def model(self, **keys: Any) -> dict[str, Any]:
        emission = [{"mean": mean, "variance": 1} for mean in self.normals[0]]
        keys = {key: value.tolist() if isinstance(value, np.ndarray) else value for key, value in keys.items()}
        return {"family": "gaussian", "start": self.start.tolist(), "emission": emission} | keys

    def emit(self, path: Array) -> Array:
        return np.asarray(self.rng.normal(self.normals[0][path]))

    def walk(self, matrices: Array) -> Array:
        path, bounds = [0], np.cumsum(matrices, axis=-1)[..., :-1]
        for t, chance in enumerate(self.rng.random(self.rows - 1), 1):
            path.append(int(bounds[t % len(bounds), path[-1]].searchsorted(chance)))
        return self.emit(np.array(path))

    def stationary(self) -> Case:
        x = self.walk(self.matrix[np.newaxis])
        loop = partial(plain_iteration, x, len(x), self.start, self.matrix, *self.normals)
        return Case(self.model(transition=self.matrix), {"start": "stationary"}, x, loop)

    def steps(self, absent: float) -> Case:
        gaps = self.rng.geometric(1 - absent, self.rows)
        x = self.walk(np.array([np.linalg.matrix_power(self.matrix, gap) for gap in range(gaps.max() + 1)])[gaps])
        loop = partial(time_loops.steps, x, gaps, self.start, self.matrix, *self.normals)
        return Case(self.model(transition=self.matrix, step=1), {"step": 1}, x, loop, gaps)

    def rates(self) -> Case:
        gaps = self.rng.exponential(size=self.rows)
        roots, vectors = linalg.eigh(self.generator)
        x = self.walk(vectors * np.exp(np.outer(gaps, roots))[:, np.newaxis] @ vectors.T)
        loop = partial(time_loops.rates, x, gaps, self.start, self.generator, *self.normals)
        return Case(self.model(rates=self.moves), {"time": "continuous"}, x, loop, gaps)

    def logits(self) -> Case:
        z, slopes = self.rng.normal(size=self.rows), self.rng.normal(0, 0.5, self.matrix.shape) * (self.moves > 0)
        odds = np.array([np.log(self.matrix / np.diag(self.matrix)[:, np.newaxis]), slopes])
        weights = np.exp(odds[0] + np.multiply.outer(z, slopes))
        x = self.walk(weights / weights.sum(axis=2, keepdims=True))
        model = self.model(transition=self.matrix, inputs=["z"], transition_coef=slopes[..., np.newaxis])
        return Case(
            model, {"transition_on": ["z"]}, x, partial(time_loops.logits, x, z, self.start, odds, *self.normals), z=z
        )

    def durations(self, mean: int, size: int = 5) -> Case:
        follows, extra = (
            self.moves / self.moves.sum(axis=1, keepdims=True),
            stats.nbinom(size, size / (size + mean - 1)),
        )
        path = [0]
        while len(path) < self.rows:
            path += [self.rng.choice(self.states, p=follows[path[-1]])] * (1 + extra.rvs(random_state=self.rng))
        x, ages = self.emit(np.array(path[1:] + path[-1:])[: self.rows]), np.arange(20 * mean + 200)
        ending = np.tile(np.exp(extra.logpmf(ages) - extra.logsf(ages - 1)), (self.states, 1))
        alpha = cache(partial(np.empty, self.rows * ending.size // 8))  # of which the live ages take a small part

        def loop() -> tuple[Any, ...]:
            return tuple(time_loops.durations(x, self.start, follows, ending, *self.normals, alpha()))

        model = self.model(transition=follows, duration=[{"mean": mean, "size": size}] * self.states)
        return Case(model, {"durations": True}, x, loop)


KINDS: dict[str, Callable[[Chain], Case]] = {
    "A stationary start": Chain.stationary,
    "`step`, a tenth of the rows absent": partial(Chain.steps, absent=0.1),
    "`step`, two thirds absent": partial(Chain.steps, absent=2 / 3),
    "Continuous time, no two gaps alike": Chain.rates,
    "An input to the transitions": Chain.logits,
    **{f"Durations, mean {mean:,}": partial(Chain.durations, mean=mean) for mean in (10, 100, 1000)},
}


def per_update(case: Case, *others: Callable[[], object], updates: int = 10) -> list[float]:
    none, many, *rest = side_by_side(partial(case.updates, 0), partial(case.updates, updates), *others, rounds=3)
    return [(many - none) / updates, *rest]


def iterations() -> None:
    table(
        f"One EM iteration for each kind of time on one thread, on {ROWS:,} rows (ns per row)",
        *("Model", "States", "hmm_fit", "numba", "Ratio"),
    )
    for name, make in KINDS.items():
        for states in (3, 8):
            case = make(Chain(states))
            agree(case.updates(0), case.loop()[0], name)
            ours, theirs = per_update(case, case.loop)
            row([name, states, f"{ours / ROWS * 1e9:.1f}", f"{theirs / ROWS * 1e9:.1f}", speedup(theirs / ours)])


def growth() -> None:
    table(f"One such iteration at 3 states, on ten times {ROWS:,} rows", "Model", "Time")
    for name, make in KINDS.items():
        few, many = (per_update(make(Chain(3, rows)))[0] for rows in (ROWS, 10 * ROWS))
        row([name, times_as_long(many / few)])


def whole_fits() -> None:
    table(
        f"A whole default fit on one thread, beside the plain one on the same {ROWS:,} rows (ms)",
        *("Model", "States", "Time", "Plain", "Ratio", "Above EM from the truth"),
    )
    for name in ("Continuous time, no two gaps alike", "An input to the transitions"):
        for states in (3, 8):
            case, plain = KINDS[name](Chain(states)), {"states": states, "family": "gaussian"}
            own = partial(case.fit, plain | case.options)
            ours, theirs = side_by_side(own, partial(case.fit, plain), rounds=2)
            took = (f"{ours * 1e3:,.0f}", f"{theirs * 1e3:,.0f}", times_as_long(ours / theirs))
            from_truth = case.fit(case.options | {"init": case.model})
            row([name, states, *took, f"{own() - from_truth:.1f}"])


def time_fits() -> None:
    for section in (iterations, growth, whole_fits):
        section()
