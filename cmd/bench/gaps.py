"""What a gap costs where it is no power of one matrix, and what inputs add to a fit in real time."""

import json
from functools import partial
from typing import Any

import numpy as np
from harness import agree, connect, fastest, row, scalar, table

type Document = dict[str, Any]
DAY = 96  # steps
PLAIN: Document = {
    "family": "gaussian",
    "step": 1,
    "start": [0.5, 0.5],
    "transition": [[0.95, 0.05], [0.1, 0.9]],
    "emission": [{"mean": 0, "variance": 1}, {"mean": 3, "variance": 1}],
}
MODELS: dict[str, Document] = {
    "A step alone": PLAIN,
    "A cycle of 96 steps": PLAIN | {"cycle": DAY, "cycle_coef": {0: {1: {f"sin {DAY}": 2}}}},
    "Durations": PLAIN | {"transition": [[0, 1], [1, 0]], "duration": [{"mean": 20, "size": 4}] * 2},
}


def long_gaps() -> None:
    rows, outages, lengths = 20_000, 20, (1, 100, 10_000, 10**6, 10**12)
    table(f"The likelihood of {rows:,} rows with {outages} gaps, in ms", "Model", *(f"{k:,} steps" for k in lengths))
    db, index = connect(), np.arange(rows)
    for name, model in MODELS.items():
        text, cells = json.dumps(model), []
        for length in lengths:
            times = index + index * (outages + 1) // rows * (length - 1)
            obs = scalar(db, "SELECT hmm_sample(?, ?, 1) -> 'obs'", text, json.dumps(times.tolist()))
            seconds, score = fastest(partial(scalar, db, "SELECT hmm_loglik(?, ?)", text, obs))
            if length == lengths[1]:
                seen = {step["t"]: step["value"] for step in json.loads(obs)}
                filled = json.dumps([{"t": t, "value": seen.get(t)} for t in range(times[-1] + 1)])
                agree(score, scalar(db, "SELECT hmm_loglik(?, ?)", text, filled), "gaps and missing rows")
            cells.append(f"{1000 * seconds:.1f}")
        row([name, *cells])


def inputs_in_real_time() -> None:
    rows, rng, db = 5000, np.random.default_rng(1), connect()
    table(f"A fit of {rows:,} rows in continuous time, in seconds", "The input", "Fit")
    model = {key: PLAIN[key] for key in ("family", "start", "emission")}
    model |= {"inputs": ["x"], "rates": [[0, 0.1], [0.2, 0]], "transition_coef": {0: {1: {"x": 1}}}}
    options = json.dumps({"states": 2, "time": "continuous", "transition_on": ["x"]})
    for name, inputs in {"0 or 1": rng.integers(2, size=rows), "New at each row": rng.normal(size=rows)}.items():
        times = rng.exponential(size=rows).cumsum()
        plan = [{"t": t, "value": x} for t, x in zip(times.tolist(), inputs.tolist(), strict=True)]
        obs = scalar(db, "SELECT hmm_sample(?, ?, 1) -> 'obs'", json.dumps(model), json.dumps(plan))
        row([name, f"{fastest(partial(scalar, db, 'SELECT hmm_fit(?, ?)', obs, options))[0]:.2f}"])


def gaps() -> None:
    long_gaps()
    inputs_in_real_time()
