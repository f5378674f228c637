"""What the functions cost beside SQLite's own work, and how that grows."""

import json
import multiprocessing
import sqlite3
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from accuracy import HAS_DATA, load
from harness import LIBRARY, connect, counter, fastest, require, row, scalar, side_by_side, table, times_as_long
from workload import Workload

DECODE = "SELECT count(hmm_viterbi(model_id, obs)) FROM sequences"


def tenfold(small: sqlite3.Connection, large: sqlite3.Connection, sql: str) -> list[str]:
    """The small query is timed ten at a time, since a short run more easily meets a quiet moment."""
    ten, once = side_by_side(lambda: [scalar(small, sql) for _ in range(10)], partial(scalar, large, sql), rounds=4)
    return [f"{ten * 100:.1f}", f"{once * 1000:.1f}", f"{10 * once / ten:.1f}×"]


def against_json() -> None:
    table(
        "Decoding against json_array_length on the same rows (ns per step)",
        *("States", "Row length", "hmm_viterbi", "json_array_length", "Ratio"),
    )
    for states in (2, 3, 4):
        for length in (20, 10_000):
            db = Workload.random("categorical", states).store(400_000 // length, length)
            length_only = "SELECT count(json_array_length(obs)) FROM sequences"
            ours, theirs = side_by_side(partial(scalar, db, DECODE), partial(scalar, db, length_only), rounds=10)
            figures = [f"{took / 400_000 * 1e9:.1f}" for took in (ours, theirs)]
            row([states, f"{length:,}", *figures, f"{ours / theirs:.2f}×"])


def steps() -> None:
    table("hmm_steps at 4 states", "Columns read", "ns per row", "Viterbi, posterior, forward runs")
    db, names = Workload.random("categorical", 4).store(20, 10_000), ("viterbi_runs", "posterior_runs", "forward_runs")
    for columns in (
        "state",
        "state, prob",
        "pos, t, observed, state, prob, filtered, filtered_prob, predicted, surprise",
    ):
        reads = " AND ".join(f"{column} IS NOT NULL" for column in columns.split(", "))
        sql = f"SELECT count(*) FROM sequences, hmm_steps(model_id, obs) WHERE {reads}"
        before = [counter(db, name) for name in names]
        require(scalar(db, sql) == 200_000, "hmm_steps lost rows")
        runs = [(counter(db, name) - was) // 20 for name, was in zip(names, before, strict=True)]
        each = fastest(partial(scalar, db, sql), seconds=2)[0] / 200_000 * 1e9
        row([columns, f"{each:.0f}", ", ".join(map(str, runs))])

    before_twice = counter(db, "viterbi_runs")
    db.execute("SELECT r ->> 'path', r ->> 'log_prob' FROM (SELECT hmm_viterbi(1, obs) r FROM sequences)").fetchall()
    print(f"\nUsing each of 20 results twice ran Viterbi {counter(db, 'viterbi_runs') - before_twice} times.")


JOINS = {
    "one series": """SELECT count(s.state) FROM readings r {join} hmm_steps(1,
        (SELECT hmm_seq(t, value) FROM readings), (SELECT hmm_seq(t, t) FROM readings)) s ON s.t = r.t""",
    "series of 1,000, interleaved": """
        WITH q AS (SELECT gauge, hmm_seq(t, value) obs, hmm_seq(t, t) keys FROM readings GROUP BY gauge)
        SELECT count(s.state) FROM readings r {join} q USING (gauge) {join} hmm_steps(1, obs, keys) s ON s.t = r.t""",
    "the same, by rowid": """
        WITH q AS (SELECT hmm_seq(t, value) obs, hmm_seq(t, rowid) keys FROM readings GROUP BY gauge)
        SELECT count(s.state) FROM q CROSS JOIN hmm_steps(1, obs, keys) s {join} readings r ON r.rowid = s.t""",
}


def joins() -> None:
    table(
        "Joining hmm_steps back onto text rows (ms)",
        *("Data", "Join", "10,000 rows", "100,000 rows", "Ratio", "Decodes per series"),
    )
    databases = {}
    for rows in (10_000, 100_000):
        db = databases[rows] = Workload.random("categorical", 4).store(1, rows)
        db.execute("CREATE TABLE readings (gauge TEXT, t TEXT, value TEXT)")
        db.execute("INSERT INTO readings SELECT key % ?, key, value FROM sequences, json_each(obs)", [rows // 1000])
    for name, template in JOINS.items():
        for join in ("JOIN", "LEFT JOIN"):
            sql = template.format(join=join)
            for rows, db in databases.items():
                before = counter(db, "viterbi_runs")
                require(scalar(db, sql) == rows, "the join lost rows")
                decodes = (counter(db, "viterbi_runs") - before) / (1 if name == "one series" else rows // 1000)
            row([name, join, *tenfold(databases[10_000], databases[100_000], sql), f"{decodes:g}"])


def peak_megabytes(rows: int, length: int) -> float:
    """Decodes a table on disk in the shell, which reports its own peak."""
    with tempfile.NamedTemporaryFile(suffix=".db") as file:
        Workload.random("categorical", 16).store(rows, length, file.name).close()
        script = f".load '{LIBRARY}'\n{DECODE};\n.shell grep VmHWM /proc/$PPID/status\n"
        output = subprocess.run(
            ["sqlite3", "-bail", file.name], input=script, capture_output=True, text=True, check=True
        )
    words = output.stdout.split()
    require(str(rows) in words, "the shell lost rows")
    return int(words[words.index("VmHWM:") + 1]) * 1024 / 1e6


def growth() -> None:
    table("Ten times the data at 16 states (ms)", "Function", "Grows", "Before", "After", "Ratio")
    workload = Workload.random("categorical", 16)
    for name, shapes in {
        "rows: 20,000 to 200,000": ((20_000, 20), (200_000, 20)),
        "length: 100,000 to 1,000,000": ((1, 100_000), (1, 1_000_000)),
        "length: 1,000,000 to 10,000,000": ((1, 1_000_000), (1, 10_000_000)),
    }.items():
        small, large = (workload.store(*shape) for shape in shapes)
        for function in ("hmm_viterbi", "hmm_loglik", "hmm_counts"):
            call = f"{function}(1, obs)" if function == "hmm_counts" else f"count({function}(1, obs))"
            row([function, name, *tenfold(small, large, f"SELECT {call} FROM sequences")])
    table("Peak memory of the shell decoding at 16 states", "Rows", "Row length", "MB")
    for rows, length in ((10_000, 20), (1_000_000, 20), (1, 10_000_000)):
        peak = peak_megabytes(rows, length)
        row([f"{rows:,}", f"{length:,}", f"{peak:.0f}"])


def fit_seconds(threads: int, options: str, sequences: int) -> float:
    db = Workload.random("categorical", 17).store(sequences, 400_000 // sequences)
    scalar(db, "SELECT hmm_config('threads', ?)", threads)
    return fastest(partial(scalar, db, "SELECT hmm_fit(obs, ?) FROM sequences", options), seconds=1.5)[0]


def threads() -> None:
    table("Fitting on two threads", "Work", "Two threads", "Two processes")
    for name, given, sequences in (
        ("across sequences", {"init": "model"}, 400),
        ("within one sequence", {"init": "model"}, 1),
        ("across restarts", {"states": 17, "restarts": 4}, 400),
    ):
        options = json.dumps(given | {"max_iter": 10, "tol": 0})
        one, two = fit_seconds(1, options, sequences), fit_seconds(2, options, sequences)
        with ProcessPoolExecutor(2, mp_context=multiprocessing.get_context("spawn")) as pool:
            processes = sum(one / took for took in pool.map(fit_seconds, [1, 1], [options] * 2, [sequences] * 2))
        row([name, f"{one / two:.2f}×", f"{processes:.2f}×"])


def point_query() -> None:
    if not HAS_DATA:
        print("\nThe one-row query on the English tagger is skipped: set HMM_DATA.")
        return
    db = connect()
    load(db, "pos_en_ewt_train", "pos_en_ewt_test")
    scalar(db, "SELECT hmm_init()")
    db.execute(
        "INSERT INTO hmm_save SELECT 'pos', hmm_fit_labeled(sentence, position, word, tag) FROM pos_en_ewt_train"
    )
    sentences = db.execute("SELECT hmm_seq(position, word) FROM pos_en_ewt_test GROUP BY sentence").fetchall()
    sql = "SELECT hmm_viterbi('pos', ?)"
    first = fastest(lambda: db.execute(sql, sentences[0]).fetchall(), at_least=1, seconds=0)[0]
    each = fastest(lambda: [db.execute(sql, sentence).fetchall() for sentence in sentences])[0] / len(sentences)
    table(
        "A one-row query on the stored English tagger, from Python",
        "First",
        "Later, mean over the test set",
    )
    row([f"{first * 1e3:.0f} ms", f"{each * 1e6:.1f} µs"])


def families() -> None:
    table("Decoding at 4 states under each family (ns per step)", "Family", "Time", "Ratio")
    emissions: dict[str, Callable[[int], dict[str, object]]] = {
        "gaussian": lambda i: {"mean": 20 + 3 * i, "variance": 2},
        "student": lambda i: {"location": 20 + 3 * i, "scale": 1.5, "df": 3 + i},
        "gamma": lambda i: {"mean": 20 + 3 * i, "sd": 2},
        "gamma with zero": lambda i: {"mean": 20 + 3 * i, "sd": 2, "zero": 0.1},
        "lognormal": lambda i: {"log_mean": 2 + i / 2, "log_sd": 0.3},
        "beta": lambda i: {"mean": 0.3 + i / 8, "precision": 80},
        "vonmises": lambda i: {"mean": i - 1.5, "concentration": 5},
        "negbin": lambda i: {"mean": 5 + 20 * i, "size": 5},
        "multinomial": lambda i: {"probs": [0.1 + i / 4, 0.9 - i / 4]},
    }
    runs = []
    for name, emission in emissions.items():
        workload = Workload.random("gaussian", 4)
        workload.document |= {"family": name.split()[0], "emission": [emission(i) for i in range(4)]}
        workload.family = "other" if name in ("negbin", "multinomial") else "gaussian"  # which rounds the readings
        runs.append(partial(scalar, workload.store(200, 1000), DECODE))
    times = side_by_side(*runs)
    for name, took in zip(emissions, times, strict=True):
        row([name, f"{took / 200_000 * 1e9:.1f}", times_as_long(took / times[0])])
