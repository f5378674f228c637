"""How often a default fit ends far from the truth. Give the first seed and the number of models, or nothing."""

import json
import math
import sqlite3
import statistics
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

from harness import connect, require, row, scalar, table
from true_models import Case, Document, draw

FIRST_SEED, MODELS = 4_000_000, 500  # no seed from here on has had a say in the search
MISS = 10  # in BIC
MOST_MISSES = 0.01


class Outcome(NamedTuple):
    traits: list[str]
    behind: list[float]  # in BIC, under auto and with the count given
    seconds: list[float]
    warnings: list[str]  # of the fit with the count given


def fit(db: sqlite3.Connection, options: Document) -> tuple[Any, float]:
    """Returns the report, and the processor's time."""
    began = time.process_time()
    report = scalar(db, "SELECT hmm_fit(obs, ?) -> 'fit' FROM sequences", json.dumps(options))
    return json.loads(report), time.process_time() - began


def store(db: sqlite3.Connection, case: Case) -> None:
    db.execute("CREATE TABLE sequences AS SELECT value AS obs FROM json_each(?)", [json.dumps(case.sequences)])
    scalar(db, "SELECT hmm_config('threads', 1)")


def sizes(case: Case) -> list[str]:
    states = "1 to 3 states" if case.states <= 3 else "4 to 7 states" if case.states <= 7 else "8 to 12 states"
    return [states, "under 1,000 rows" if case.rows < 1000 else "to 20,000 rows" if case.rows < 20_000 else "more rows"]


def warnings_of(report: Document) -> list[str]:
    return [warning["code"] for warning in report.get("warnings", [])]


def play(seed: int) -> Outcome:
    db = connect()
    case = draw(db, seed)
    store(db, case)
    truth, _ = fit(db, case.options | {"init": case.model})
    fits = [fit(db, case.options | {"states": states}) for states in case.counts or ("auto", case.states)]
    # The truth has parameters for symbols that the rows lack, so at its own count only the likelihoods are compared.
    given = fits[1][0]
    behind = 2 * (truth["log_likelihood"] - given["log_likelihood"])
    behinds = [behind + fits[0][0]["bic"] - given["bic"], behind]
    if given.get("dropped", 0) < case.glitches:  # one has a state, whose likelihood means nothing
        behinds = [math.inf, math.inf]
    if "variance_at_floor" in warnings_of(truth):
        case.traits.append("a collapse from the truth")
    warnings = warnings_of(given)
    if given.get("dropped", 0) <= case.glitches:
        warnings = [code for code in warnings if code != "outliers"]
    return Outcome(["all", *sizes(case), *dict.fromkeys(case.traits)], behinds, [s for _, s in fits], warnings)


def scoreboard(first: int = FIRST_SEED, count: int = MODELS) -> None:
    kinds: defaultdict[str, list[Outcome]] = defaultdict(list)
    with ProcessPoolExecutor() as pool:
        for seed, outcome in enumerate(pool.map(play, range(first, first + count)), first):
            if max(outcome.behind) > MISS:
                print(f"seed {seed} misses: {outcome}", file=sys.stderr)
            for trait in outcome.traits:
                kinds[trait].append(outcome)
    table("Default fits that miss", "Data", "Models", "Under auto", "With the count given", "Median s, auto", "Given")
    for kind, outcomes in sorted(kinds.items(), key=lambda item: -len(item[1])):
        seconds = [f"{statistics.median(o.seconds[i] for o in outcomes):.2f}" for i in range(2)]
        row([kind, len(outcomes), *misses(outcomes), *seconds])
    table("False warnings with the count given", "Warning", "Fits")
    for code in ("outliers", "autocorrelated", "wrong_family"):
        row([code, sum(code in o.warnings for o in kinds["all"])])
    require(max(misses(kinds["all"])) <= MOST_MISSES * count, "too many fits miss")


def misses(outcomes: list[Outcome]) -> list[int]:
    return [sum(o.behind[i] > MISS for o in outcomes) for i in range(2)]


if __name__ == "__main__":
    scoreboard(*map(int, sys.argv[1:]))
