"""Less common work, each beside Python or the least that it could cost."""

import json
import re
import subprocess
from collections.abc import Callable
from functools import partial

import numpy as np
from harness import ROOT, agree, connect, row, scalar, side_by_side, speedup, table, times_as_long
from rows import decode_wide, wide_table
from workload import Workload


def report(work: str, beside: str, ours: float, theirs: float) -> None:
    compared = "speed " + speedup(theirs / ours) if beside == "Python" else "time " + times_as_long(ours / theirs)
    row([work, f"{ours * 1e3:,.1f}", beside, f"{theirs * 1e3:,.1f}", compared])


def compare(work: str, beside: str, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    report(work, beside, *side_by_side(ours, theirs, rounds=3))


def gaps() -> None:
    holed, whole = (partial(decode_wide, wide_table(39, 20_000, "full", share)[0], 39) for share in (0.05, 0))
    compare("Full covariance, 39 channels, 5% gaps", "no gaps", holed, whole)


def large_model() -> None:
    rng = np.random.default_rng(0)
    start, *transition = rng.dirichlet(np.ones(45), 46).tolist()
    text = json.dumps({"start": start, "transition": transition, "emission": rng.dirichlet(np.ones(5000), 45).tolist()})
    db = connect()
    scalar(db, "SELECT hmm_init()")
    db.execute("INSERT INTO hmm_save VALUES ('large', ?)", [text])
    db.execute("CREATE TABLE copy (model_id, state, symbol, prob, channel, UNIQUE (model_id, state, symbol, channel))")

    def undone(sql: str, *args: str) -> None:
        db.execute("BEGIN")
        db.execute(sql, args)
        db.execute("ROLLBACK")

    save = partial(undone, "INSERT INTO hmm_save VALUES ('again', ?)", text)
    compare(
        "hmm_save, 45 × 5,000",
        "copying the rows",
        save,
        partial(undone, "INSERT INTO copy SELECT * FROM hmm_emissions"),
    )

    def first_use() -> None:
        db.execute("UPDATE hmm_states SET start = start")
        scalar(db, "SELECT hmm_loglik('large', '[0]')")

    compare("Its first use", "json.loads", first_use, partial(json.loads, text))


def many_models() -> None:
    db = Workload.random("gaussian", 2).store(50_000, 20)
    db.execute("INSERT INTO hmm_save SELECT 'm' || rowid, 1 FROM sequences WHERE rowid < 10000")
    in_turn = partial(scalar, db, "SELECT sum(hmm_loglik(1 + rowid % 10000, obs)) FROM sequences")
    in_order = partial(scalar, db, "SELECT sum(hmm_loglik(1 + (rowid - 1) / 5, obs)) FROM sequences")
    compare("10,000 small models in turn", "the same in order", in_turn, in_order)


def posterior() -> None:
    workload = Workload.random("gaussian", 5)
    db, peer = workload.store(200, 1000), workload.peer()

    def in_sql() -> list[tuple[str]]:
        return db.execute("SELECT hmm_posterior(1, obs) FROM sequences").fetchall()

    def python() -> float:
        return float(peer.predict_proba(*workload.read(db))[0, 0])

    agree(json.loads(in_sql()[0][0])["probs"][0]["state_0"], python(), "posterior")
    compare("hmm_posterior at 5 states, as JSON", "Python", in_sql, python)


def typed_results() -> None:
    command = ["go", "test", "-run", "^$", "-bench", "Results", "./ext/driver"]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    took = {name: float(ns) / 1e9 for name, ns in re.findall(r"Results/(\w+)\S*\s+\d+\s+(\S+) ns/op", output)}
    report("The Go driver's typed results", "scanning strings", took["typed"], took["strings"])


def other_paths() -> None:
    table(
        "Other work (ms)",
        *("Work", "Time", "Beside", "Time", "Ratio"),
    )
    for measure in (gaps, large_model, many_models, posterior, typed_results):
        measure()
