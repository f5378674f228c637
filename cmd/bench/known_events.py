"""Default fits of visits, deaths and covariates on public data, beside the best values known and R's msm."""

import json
import sqlite3
from functools import partial

from harness import connect, fastest, require, row, table
from known_models import fit
from known_times import in_r

LEAST_SPEEDUP = 5
TIMED = {"time": "continuous", "start": "first"}
CAV = TIMED | {"observed": True, "ends": 4, "moves": {"1": [2, 4], "2": [1, 3, 4], "3": [2, 4]}}
FEV = TIMED | {"states": 3, "ends": "dead", "moves": "forward", "regress_on": "acute", "shared": "acute"}
VISITS = "patient, years, state"

# The table and its arguments, the model in words, the options, the best log-likelihood known and the peer's fit.
FITS = [
    (("cav_full", VISITS), "cav, with exact deaths", CAV, -1984.3989, "deaths"),
    (("cav_full", f"{VISITS}, sex"), "and sex", CAV | {"transition_on": "x"}, -1977.3885, "sex"),
    (("cav_full", f"{VISITS}, donor_age"), "and donor's age", CAV | {"transition_on": "x"}, -1965.4555, "donor_age"),
    (("fev", "patient, days, iif(dead, 'dead', fev), acute"), "fev, two hidden states", FEV, -25798.9454, "fev"),
]

# The state, the target, the years allowed, the column of hmm_reach and msm's answer.
REACHES = [
    (1, 4, None, "mean_time", 12.794),
    (2, 4, None, "mean_time", 9.2246),
    (3, 4, None, "mean_time", 5.0448),
    (1, 2, 10, "prob", 0.61398),
    (1, 3, 10, "prob", 0.35670),
    (1, 4, 10, "prob", 0.50520),
]


def known_events(db: sqlite3.Connection) -> None:
    table(
        "Visits and deaths: the least log-likelihood of ten seeds, with no starting values",
        *("Model", "sqlite-hmm", "Best known", "Fit, s", "msm", "Its fit, s", "Times as fast"),
    )
    slow, uncompared = [], []
    for source, model, options, best, peer in FITS:
        ours = min(json.loads(fit(db, source, options | {"seed": seed}))["fit"]["log_likelihood"] for seed in range(10))
        require(abs(ours - best) < 0.01, f"{model}: {ours} against {best}")
        took, theirs = fastest(partial(fit, db, source, options))[0], in_r(peer)
        cells = [f"{theirs[1]:.4f}", f"{theirs[2]:.3f}", f"{theirs[2] / took:.1f}"] if theirs else [""] * 3
        row([model, f"{ours:.4f}", best, f"{took:.3f}", *cells])
        if not theirs:
            uncompared.append(model)
        elif theirs[2] < LEAST_SPEEDUP * took:
            slow.append(model)

    if uncompared:
        print(f"\nSkipped the comparison of speed with msm, which R did not run, for: {'; '.join(uncompared)}.")

    table("First passages in cav, with exact deaths", "From", "To", "Within, years", "Column", "sqlite-hmm", "msm")
    document = fit(db, FITS[0][0], CAV)
    for state, target, within, column, known in REACHES:
        sql = f"SELECT {column} FROM hmm_reach(?, ?, ?) WHERE state = ?"
        (ours,) = db.execute(sql, [document, target, within, state]).fetchone()
        require(abs(ours / known - 1) < 1e-3, f"{column} from {state} to {target}: {ours} against {known}")
        row([state, target, within or "", f"`{column}`", f"{ours:.5g}", known])
    require(not slow, f"less than {LEAST_SPEEDUP} times as fast as msm: {'; '.join(slow)}")


if __name__ == "__main__":
    from accuracy import load

    connection = connect()
    load(connection, "cav_full", "fev")
    known_events(connection)
