"""Default fits of large models with the count given, beside one start of hmmlearn; and how their time grows."""

import json
import logging
import sqlite3
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from harness import connect, row, scalar, speedup, table, times_as_long
from hmmlearn import hmm
from threadpoolctl import threadpool_limits
from true_models import Document, each


def sticky(family: str, emission: list[Any], **keys: Any) -> Document:
    transition = 0.95 * np.eye(len(emission)) + 0.05 / len(emission)
    start = [1 / len(emission)] * len(emission)
    return {"family": family, "start": start, "transition": transition.tolist(), "emission": emission} | keys


def levels(states: int) -> Document:
    return sticky("gaussian", each(mean=4 * np.arange(states), variance=np.linspace(0.7, 1.4, states)))


def covarying(states: int, channels: int) -> Document:
    rng = np.random.default_rng(channels)
    factors = rng.normal(0, 0.6, (states, channels, 3))
    covariance = factors @ factors.transpose(0, 2, 1) + np.eye(channels)
    return sticky("gaussian", each(mean=rng.normal(0, 4 / channels**0.5, (states, channels)), covariance=covariance))


def mixtures(states: int, components: int) -> Document:
    parts = [each(mean=3 * i + 4 * np.arange(components), variance=[1] * components) for i in range(states)]
    return sticky("gaussian", [{"weights": [1 / components] * components, "components": part} for part in parts])


def topics(states: int, symbols: int) -> Document:
    weights = np.random.default_rng(1).lognormal(0, 1, (states, symbols)) / np.sqrt(np.arange(1, symbols + 1))
    return sticky("categorical", (weights / weights.sum(axis=1, keepdims=True)).tolist())


def sampled(model: Document, groups: int, length: int) -> sqlite3.Connection:
    """Returns a database on one thread, with sequences(obs)."""
    db = connect()
    scalar(db, "SELECT hmm_config('threads', 1)")
    db.execute("CREATE TABLE sequences (obs)")
    for seed in range(groups):
        db.execute("INSERT INTO sequences SELECT hmm_sample(?, ?, ?) -> 'obs'", [json.dumps(model), length, seed])
    return db


def timed(run: Callable[[], float]) -> tuple[float, float]:
    began = time.process_time()
    result = run()
    return time.process_time() - began, result


def our_fits(db: sqlite3.Connection, options: Document) -> float:
    """Returns the maximum, from before the start is drawn toward the states' shares."""
    sql = "SELECT hmm_fit(obs, ?) ->> '$.fit.history[#-1]' FROM sequences GROUP BY rowid"
    return float(sum(result for (result,) in db.execute(sql, [json.dumps(options)])))


def their_fits(db: sqlite3.Connection, peer: Callable[..., Any], states: int) -> float:
    total = 0.0
    for (obs,) in db.execute("SELECT obs FROM sequences"):
        values = np.array(json.loads(obs))
        if peer is hmm.CategoricalHMM:
            values = np.unique(values, return_inverse=True)[1]
        model = peer(states, implementation="scaling", n_iter=1000, random_state=0)
        total += model.fit(values.reshape(len(values), -1)).monitor_.history[-1]
    return total


def large_fits() -> None:
    table(
        "Default fits with the count given on one thread, against one start of hmmlearn (s)",
        *("Model", "Rows", "hmm_fit", "hmmlearn", "Ratio", "Gain in log-likelihood"),
    )
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    full, mixture = partial(hmm.GaussianHMM, covariance_type="full"), partial(hmm.GMMHMM, n_mix=3)
    for name, model, options, peer, groups, length in (
        ("5 states, 13 channels, full covariance", covarying(5, 13), {"covariance": "full"}, full, 1, 20_000),
        ("4 states, 40 channels, full covariance", covarying(4, 40), {"covariance": "full"}, full, 1, 20_000),
        ("3 states of 3 components", mixtures(3, 3), {"components": 3}, mixture, 1, 20_000),
        ("10 states", levels(10), {}, hmm.GaussianHMM, 1, 20_000),
        ("30 states", levels(30), {}, hmm.GaussianHMM, 1, 20_000),
        ("4 states, 50,000 symbols", topics(4, 55_000), {}, hmm.CategoricalHMM, 1, 200_000),
        ("2 states", levels(2), {}, hmm.GaussianHMM, 500, 50),
    ):
        db, states = sampled(model, groups, length), len(model["start"])
        ours, found = timed(partial(our_fits, db, options | {"states": states, "family": model["family"]}))
        with threadpool_limits(1):
            theirs, reached = timed(partial(their_fits, db, peer, states))
        times = f"{ours:.2f}", f"{theirs:.2f}", speedup(theirs / ours)
        row([name, f"{groups} × {length:,}", *times, f"{found - reached:z.2f}"])

    table("Default fits of 3 states to ten times the rows (s)", "Model", "20,000 rows", "200,000 rows", "Ratio")
    lagged = sticky("gaussian", each(mean=[0, 1, 2], variance=[1, 2, 0.5], ar=[[0.9], [0.5], [0.2]]))
    student = sticky("student", each(location=[0, 3, 6], scale=[1, 1, 2], df=[4, 4, 8]))
    models: list[tuple[str, Document, Document]] = [
        ("gaussian", levels(3), {}),
        ("lags", lagged, {"lags": 1}),
        ("student", student, {}),
        ("negbin", sticky("negbin", each(mean=[2, 9, 30], size=[5, 5, 5])), {}),
        ("mixtures", mixtures(3, 2), {"components": 2}),
        ("full covariance", covarying(3, 5), {"covariance": "full"}),
        ("100 symbols", topics(3, 100), {}),
        ("durations", levels(3), {"durations": True}),
    ]
    for name, model, options in models:
        fit = partial(our_fits, options=options | {"states": 3, "family": model["family"]})
        few, many = (timed(partial(fit, sampled(model, 1, length)))[0] for length in (20_000, 200_000))
        row([name, f"{few:.2f}", f"{many:.2f}", times_as_long(many / few)])
