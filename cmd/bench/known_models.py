"""Default fits of further families and of regressions on public data, beside the best values known and statsmodels."""

import json
import sqlite3
import warnings
from functools import partial
from typing import Any

import numpy as np
from harness import fastest, require, row, scalar, speedup, table
from statsmodels.tsa.regime_switching.markov_regression import MarkovRegression

STATIONARY = {"family": "gaussian", "start": "stationary"}
SHARED = STATIONARY | {"shared": ["variance"]}
TAYLOR = SHARED | {"lags": 1, "regress_on": ["ogap", "inflation"]}
RATES = ("fedfunds", "1, quarter, fedfunds")
TAYLOR_RATES = ("fedfunds", "1, quarter, fedfunds, ogap, inflation")
EARTHQUAKES = ("earthquakes", "1, year, count")

# The table and its arguments, the model in words, the states, the options and the best log-likelihood known.
FITS: list[tuple[tuple[str, str], str, int, dict[str, Any], float]] = [
    (("campy", "1, position, count"), "negbin", 2, {"family": "negbin"}, -411.9135),
    (("campy", "1, position, count"), "negbin", 3, {"family": "negbin"}, -403.1337),
    (("syphilis_maryland", "1, position, count"), "poisson with zero", 2, {"family": "poisson", "zero": 1}, -459.1435),
    (("sp500_daily", "1, date, ret"), "student", 2, {"family": "student"}, -7068.2649),
    (("sp500_daily", "1, date, ret"), "student", 3, {"family": "student"}, -6920.6069),
    (("elk", "animal, position, step_km, angle"), "gamma, vonmises", 2, {"family": ["gamma", "vonmises"]}, -1892.9744),
    (RATES, "shared variance", 2, SHARED, -508.6359),
    (RATES, "and a lag", 2, SHARED | {"lags": 1}, -264.7107),
    (TAYLOR_RATES, "and two inputs", 2, TAYLOR, -229.2561),
    (TAYLOR_RATES, "and two inputs", 3, TAYLOR, -180.8056),
    (RATES, "a lag", 2, STATIONARY | {"lags": 1}, -226.3938),
    (("areturns", "1, week, abs_return"), "a lag", 2, STATIONARY | {"lags": 1}, -745.7977),
]

STD_ERRORS: list[tuple[tuple[str, str], dict[str, Any], dict[tuple[str, int], float]]] = [
    (
        EARTHQUAKES,
        {"family": "poisson"},
        {("rate", 0): 0.7172, ("rate", 1): 1.382, ("transition", 0): 0.03762, ("transition", 1): 0.06361},
    ),
    (
        RATES,
        SHARED,
        {
            ("mean", 0): 0.1767,
            ("mean", 1): 0.3,
            ("variance", 0): 0.4252,
            ("transition", 0): 0.0104,
            ("transition", 1): 0.02684,
        },
    ),
]


def fit(db: sqlite3.Connection, source: tuple[str, str], options: dict[str, Any]) -> str:
    name, arguments = source
    return str(scalar(db, f"SELECT hmm_fit({arguments}, ?) FROM {name}", json.dumps(options | {"smoothing": 0})))


def in_statsmodels(db: sqlite3.Connection, source: tuple[str, str], states: int, options: dict[str, Any]) -> float:
    name, arguments = source
    rows = db.execute(f"SELECT {arguments.split(', ', 2)[2]} FROM {name} ORDER BY rowid")
    data = np.array([[float(x or "nan") for x in values] for values in rows])
    if options.get("lags"):
        data = np.column_stack([data[1:], data[:-1, 0]])
    data = data[~np.isnan(data).any(axis=1)]
    inputs = data[:, 1:] if data.shape[1] > 1 else None
    with warnings.catch_warnings(action="ignore"):
        return float(
            MarkovRegression(data[:, 0], states, exog=inputs, switching_variance="shared" not in options).fit().llf
        )


def known_models(db: sqlite3.Connection) -> None:
    table(
        "Families and regressions: the least log-likelihood of ten seeds",
        *("Data", "Model", "States", "sqlite-hmm", "Best known", "Fit, s", "statsmodels", "Ratio of speeds"),
    )
    for source, model, states, options, best in FITS:
        seeded = (fit(db, source, options | {"states": states, "seed": seed}) for seed in range(10))
        ours = min(json.loads(document)["fit"]["log_likelihood"] for document in seeded)
        took, peer = fastest(partial(fit, db, source, options | {"states": states}), at_least=2)[0], ["", ""]
        if "start" in options:
            theirs, reached = fastest(partial(in_statsmodels, db, source, states, options), at_least=2)
            peer = [f"{reached:.2f}", speedup(theirs / took)]
        require(abs(ours - best) < 0.01, f"{model}: {ours} against {best}")
        row([source[0], model, states, f"{ours:.4f}", best, f"{took:.3f}", *peer])

    table("Standard errors at 2 states", "Data", "Parameter", "State", "sqlite-hmm", "Known")
    sql = "SELECT std_error FROM hmm_estimates(?) WHERE parameter = ? AND state = ? AND other IS NOT state"
    for source, options, known in STD_ERRORS:
        document = fit(db, source, options | {"states": 2, "std_errors": True})
        for (parameter, state), wanted in known.items():
            ours = scalar(db, sql, document, parameter, state)
            require(abs(ours / wanted - 1) < 0.01, f"{parameter}: {ours} against {wanted}")
            row([source[0], parameter, state, f"{ours:.4g}", wanted])
