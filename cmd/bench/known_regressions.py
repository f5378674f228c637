"""Default fits of a logit and of a vector autoregression on public data, beside the best values known and depmixS4."""

import json
import sqlite3
from functools import partial
from typing import Any

from harness import connect, fastest, require, row, speedup, table
from known_models import fit
from known_times import in_r

SEEDS = 5
INPUTS = ["s1", "s2", "prev_choice", "prev_answer"]
RAT = ("rat_choices", f"session, trial, choice, {', '.join(INPUTS)}")
CHOICES = {"family": "categorical", "regress_on": INPUTS}
GROWTH = {"states": 2, "family": "gaussian", "covariance": "full"}
LAGGED = """(SELECT * FROM (SELECT *, lag(gdp) OVER w AS a, lag(cons) OVER w AS b, lag(inv) OVER w AS c FROM us_macro
             WINDOW w AS (ORDER BY quarter)) WHERE a IS NOT NULL)"""
LEAST_SPEEDUP = 5  # of a whole search, over one start of depmixS4

# The table and its arguments, the model in words, the options, the best log-likelihood known and the peer's fit.
# With lags, the chain starts at the first row, which is not scored. With the same values as inputs it starts at the
# second, and so gains the log of one transition. No peer fits the form with a lag, so its best is the one that this
# search finds from most seeds, and it only guards against a change.
FITS: list[tuple[tuple[str, str], str, dict[str, Any], float, str]] = [
    (RAT, "rat_choices, 1 state", CHOICES | {"states": 1}, -12659.4908, ""),
    (RAT, "2 states", CHOICES | {"states": 2}, -12369.5235, "rat"),
    (RAT, "3 states", CHOICES | {"states": 3}, -12183.4649, ""),
    (
        (LAGGED, "1, quarter, gdp, cons, inv, a, b, c"),
        "us_macro, with the quarter before as inputs",
        GROWTH | {"regress_on": ["a", "b", "c"]},
        -762.7844,
        "",
    ),
    (("us_macro", "1, quarter, gdp, cons, inv"), "with a lag", GROWTH | {"lags": 1}, -762.8976, ""),
]


def known_regressions(db: sqlite3.Connection) -> None:
    table(
        f"Choices and series that drive each other: the least log-likelihood of {SEEDS} seeds",
        *("Model", "sqlite-hmm", "Best known", "Fit, s", "One start of depmixS4", "Its fit, s", "Ratio of speeds"),
    )
    for source, model, options, best, peer in FITS:
        seeded = (fit(db, source, options | {"seed": seed}) for seed in range(SEEDS))
        ours = min(json.loads(document)["fit"]["log_likelihood"] for document in seeded)
        require(abs(ours - best) < 0.01, f"{model}: {ours} against {best}")
        took, cells = fastest(partial(fit, db, source, options), at_least=2)[0], [""] * 3
        if theirs := in_r(peer):
            cells = [f"{theirs[1]:.4f}", f"{theirs[2]:.1f}", speedup(theirs[2] / took)]
            require(theirs[2] >= LEAST_SPEEDUP * took, f"{model} took {took} s, and depmixS4 {theirs[2]} s")
        row([model, f"{ours:.4f}", best, f"{took:.3f}", *cells])


if __name__ == "__main__":
    from accuracy import load

    alone = connect()
    load(alone, "rat_choices", "us_macro")
    known_regressions(alone)
