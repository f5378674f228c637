"""Default fits, search included, beside one start of hmmlearn; and one iteration beside a compiled loop."""

import itertools
import json
import sqlite3
from functools import partial
from typing import Any

import numba
import numpy as np
from harness import agree, connect, fastest, require, row, scalar, side_by_side, speedup, table, times_as_long
from hmmlearn import hmm
from threadpoolctl import threadpool_limits
from workload import Workload


def regimes(groups: int, length: int, states: int) -> sqlite3.Connection:
    """Returns a database on one thread, with readings(gauge, t, value) from a model of sticky states."""
    transition = 0.95 * np.eye(states) + 0.05 / states
    emission = [{"mean": 2.5 * i, "variance": 1 + i / 2} for i in range(states)]
    model = {"family": "gaussian", "start": transition[0].tolist(), "transition": transition.tolist()}
    db = connect()
    scalar(db, "SELECT hmm_config('threads', 1)")
    db.execute(
        """CREATE TABLE readings AS WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?1)
           SELECT i gauge, key t, round(value, 3) value FROM n, json_each(hmm_sample(?2, ?3, i), '$.obs')""",
        [groups, json.dumps(model | {"emission": emission}), length],
    )
    return db


def our_fits(db: sqlite3.Connection, states: object) -> list[float]:
    """Returns each group's maximum, from before the start is drawn toward the states' shares."""
    sql = "SELECT hmm_fit(gauge, t, value, ?) ->> '$.fit.history[#-1]' FROM readings GROUP BY gauge"
    return [result for (result,) in db.execute(sql, [states])]


def their_fits(db: sqlite3.Connection, counts: range) -> list[float]:
    """Returns the log-likelihood of each group, under the count of states that has the lowest BIC."""
    results = []
    for _, rows in itertools.groupby(db.execute("SELECT gauge, value FROM readings"), key=lambda r: r[0]):
        values = np.array([r[1] for r in rows]).reshape(-1, 1)
        fits = [hmm.GaussianHMM(n, implementation="scaling", n_iter=1000, random_state=0).fit(values) for n in counts]
        best = fits[0] if len(fits) == 1 else min(fits, key=partial(hmm.GaussianHMM.bic, X=values))
        results.append(float(best.monitor_.history[-1]))
    return results


def searches() -> None:
    table(
        "Default fits on one thread, against one start of hmmlearn for each count (s)",
        *("Rows", "States", "hmm_fit", "Python", "Ratio", "Gain in log-likelihood"),
    )
    for groups, length, truth, states in (
        (200, 200, 2, 2),
        (1, 50_000, 2, 2),
        (1, 50_000, 3, 3),
        (1, 50_000, 4, 4),
        (1, 50_000, 3, "auto"),
    ):
        db, counts = regimes(groups, length, truth), range(1, 6) if states == "auto" else range(truth, truth + 1)
        ours, found = fastest(partial(our_fits, db, states))
        with threadpool_limits(1):
            theirs, peer = fastest(partial(their_fits, db, counts), at_least=1, seconds=1)
        gain = sum(found) - sum(peer)
        require(gain > -0.05 * groups, f"the likelihood is {-gain} below hmmlearn's")
        row(
            [
                f"{groups} × {length:,}",
                states,
                f"{ours:.3f}",
                f"{theirs:.3f}",
                speedup(theirs / ours),
                f"{gain:.2f}",
            ]
        )

    table("A million rows of 3 states on one thread (s)", "States given", "auto", "Ratio")
    db = regimes(1, 1_000_000, 3)
    (given, [right]), (auto, [chosen]) = (fastest(partial(our_fits, db, states), at_least=2) for states in (3, "auto"))
    agree(right, chosen, "the chosen model", 1e-6)
    row([f"{given:.2f}", f"{auto:.2f}", times_as_long(auto / given)])


@numba.njit(fastmath=True)
def plain_iteration(x: Any, length: int, start: Any, transition: Any, means: Any, variances: Any) -> Any:
    """One scaled Baum-Welch pass over equally long sequences. It returns the log-likelihood and the counts."""
    n = len(start)
    alpha, emission, scales = np.empty((length, n)), np.empty((length, n)), np.empty(length)
    beta, later, pairs, moments = np.empty(n), np.empty(n), np.zeros((n, n)), np.zeros((3, n))
    norms, curvatures, total = 1 / np.sqrt(2 * np.pi * variances), -0.5 / variances, 0.0
    for first in range(0, len(x), length):
        for t in range(length):
            scale = 0.0
            for j in range(n):
                emission[t, j] = norms[j] * np.exp(curvatures[j] * (x[first + t] - means[j]) ** 2)
                entering = start[j]
                if t > 0:
                    entering = 0.0
                    for i in range(n):
                        entering += alpha[t - 1, i] * transition[i, j]
                alpha[t, j] = entering * emission[t, j]
                scale += alpha[t, j]
            scales[t] = 1 / scale
            total += np.log(scale)
            for j in range(n):
                alpha[t, j] *= scales[t]
        beta[:] = 1
        for t in range(length - 1, -1, -1):
            for j in range(n):
                gamma = alpha[t, j] * beta[j]
                moments[0, j] += gamma
                moments[1, j] += gamma * x[first + t]
                moments[2, j] += gamma * x[first + t] ** 2
                later[j] = emission[t, j] * beta[j] * scales[t]
            for i in range(n if t > 0 else 0):
                beta[i] = 0
                for j in range(n):
                    beta[i] += transition[i, j] * later[j]
                    pairs[i, j] += alpha[t - 1, i] * later[j]
    return total, pairs, moments


def fit_from_model(db: sqlite3.Connection, updates: int) -> float:
    options = json.dumps({"init": 1, "max_iter": updates, "tol": 0})
    return float(scalar(db, "SELECT hmm_fit(obs, ?) ->> '$.fit.log_likelihood' FROM sequences", options))


def iterations() -> None:
    table(
        "One Gaussian EM iteration on one thread, against a numba loop on arrays (ns per step)",
        *("States", "Row length", "hmm_fit", "numba", "Ratio"),
    )
    steps, updates = 100_000, 30
    for states, length in itertools.product((2, 3, 5, 8), (20, 10_000)):
        workload = Workload.random("gaussian", states)
        db, peer = workload.store(steps // length, length), workload.peer()
        scalar(db, "SELECT hmm_config('threads', 1)")
        model = (peer.startprob_, peer.transmat_, peer.means_.ravel(), peer._covars_.ravel())
        loop = partial(plain_iteration, workload.read(db)[0].ravel(), length, *model)
        agree(fit_from_model(db, 0), loop()[0], "log-likelihood")
        none, many, theirs = side_by_side(partial(fit_from_model, db, 0), partial(fit_from_model, db, updates), loop)
        ours = (many - none) / updates
        row([states, f"{length:,}", f"{ours / steps * 1e9:.1f}", f"{theirs / steps * 1e9:.1f}", speedup(theirs / ours)])
