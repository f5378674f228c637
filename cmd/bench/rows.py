"""One observation to a row: the row forms and decoded tables, beside SQLite's own reading and beside Python."""

import itertools
import json
import sqlite3
from functools import partial
from typing import Any

import numpy as np
from harness import agree, connect, counter, require, row, scalar, side_by_side, speedup, table, times_as_long
from hmmlearn import hmm
from workload import Workload

FLOOR = "SELECT count(a + b) FROM (SELECT sum(value) a, count(t) b FROM readings GROUP BY gauge)"
VITERBI = "SELECT count(r) FROM (SELECT hmm_viterbi(1, t, value) r FROM readings GROUP BY gauge)"
DECODED = "SELECT sum(s) FROM (SELECT sum(state) s FROM decoded GROUP BY gauge)"


def readings(
    rows: int, length: int, time: str = "key", text: bool = False, shuffled: bool = False
) -> sqlite3.Connection:
    """Returns a database with readings(gauge, t, value), indexed by gauge, and a decoded table over them."""
    workload = Workload.random("gaussian", 4)
    del workload.document["states"]
    db = workload.store(rows // length, length)
    kinds = ("TEXT",) * 3 if text else ("INTEGER", "", "REAL")
    db.execute("CREATE TABLE readings (gauge {}, t {}, value {})".format(*kinds))
    order = "ORDER BY random()" if shuffled else ""
    db.execute(f"INSERT INTO readings SELECT s.rowid, {time}, value FROM sequences s, json_each(obs) {order}")
    db.execute("DROP TABLE sequences")
    db.execute("CREATE INDEX by_gauge ON readings (gauge)")
    db.execute("CREATE VIRTUAL TABLE decoded USING hmm(readings, model=1, by=gauge, time=t, value=value)")
    return db


def against_reading() -> None:
    table(
        "Rows at 4 states against sum(value), count(t) (ns per row)",
        *("Rows", "Sequence", "t", "Columns", "Order", "Reading", "hmm_viterbi", "Ratio", "Decoded table", "Ratio"),
    )
    times = {"integer": "key", "ISO": "datetime(1.7e9 + 60 * key, 'unixepoch')"}
    for (rows, length), time, text, shuffled in itertools.product(
        ((20_000, 50), (500_000, 50_000)), times, (False, True), (False, True)
    ):
        db = readings(rows, length, times[time], text, shuffled)
        paths = "SELECT sum(p.value) FROM (SELECT hmm_viterbi(1, t, value) r FROM readings GROUP BY gauge), "
        require(scalar(db, DECODED) == scalar(db, paths + "json_each(r, '$.path') p"), "the states differ")
        floor, viterbi, decoded = side_by_side(*(partial(scalar, db, q) for q in (FLOOR, VITERBI, DECODED)), rounds=3)
        labels = [f"{rows:,}", f"{length:,}", time, "TEXT" if text else "typed", "shuffled" if shuffled else "ordered"]
        each = [f"{took / rows * 1e9:.0f}" for took in (floor, viterbi, decoded)]
        row([*labels, each[0], each[1], times_as_long(viterbi / floor), each[2], times_as_long(decoded / floor)])


def one_sequence() -> None:
    table("One sequence of 1,000 rows from a decoded table (µs)", "Alone", "Among 10 million rows", "Ratio")
    small, large = readings(1000, 1000), readings(1000, 1000)
    large.execute(
        """INSERT INTO readings WITH n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
           SELECT i, t, value FROM n CROSS JOIN readings"""
    )
    sql, before = "SELECT sum(state) FROM decoded WHERE gauge = 1", counter(large, "viterbi_runs")
    require(scalar(small, sql) == scalar(large, sql), "the states differ")
    require(counter(large, "viterbi_runs") == before + 1, "other sequences were decoded")
    alone, among = side_by_side(partial(scalar, small, sql), partial(scalar, large, sql))
    row([f"{alone * 1e6:.0f}", f"{among * 1e6:.0f}", times_as_long(among / alone)])


def wide_table(channels: int, rows: int, covariance: str, gaps: float = 0) -> tuple[sqlite3.Connection, Any]:
    """Returns a database with wide(gauge, t, c0, c1...) and its model, and that model in hmmlearn."""
    rng, peer = np.random.default_rng(channels), hmm.GaussianHMM(4, covariance, implementation="scaling")
    peer.startprob_, peer.transmat_ = np.full(4, 0.25), 0.8 * np.eye(4) + 0.05
    peer.means_, key = rng.normal(size=(4, channels)), "variance" if covariance == "diag" else "covariance"
    spreads = rng.uniform(1, 2, (4, channels))
    if covariance == "full":
        spreads = np.array([np.diag(spread) + 0.5 for spread in spreads])
    peer.covars_ = spreads
    document = {"family": "gaussian", "start": peer.startprob_.tolist(), "transition": peer.transmat_.tolist()}
    document["emission"] = [{"mean": m.tolist(), key: s.tolist()} for m, s in zip(peer.means_, spreads, strict=True)]
    db = connect()
    scalar(db, "SELECT hmm_init()")
    db.execute("INSERT INTO hmm_save VALUES ('model', ?)", [json.dumps(document)])
    db.execute(f"CREATE TABLE wide (gauge, t, {columns(channels)})")
    values = rng.normal(size=(rows, channels)).round(3)
    values[rng.uniform(size=values.shape) < gaps] = np.nan
    db.executemany(
        f"INSERT INTO wide VALUES (?, ?{', ?' * channels})", ([i // 1000, i, *v] for i, v in enumerate(values.tolist()))
    )
    db.execute("CREATE INDEX by_gauge ON wide (gauge)")
    return db, peer


def columns(channels: int) -> str:
    return ", ".join(f"c{c}" for c in range(channels))


def decode_wide(db: sqlite3.Connection, channels: int) -> list[Any]:
    return db.execute(f"SELECT hmm_viterbi(1, t, {columns(channels)}) FROM wide GROUP BY gauge").fetchall()


def decode_in_python(db: sqlite3.Connection, peer: Any, channels: int) -> float:
    steps = np.array(db.execute(f"SELECT {columns(channels)} FROM wide ORDER BY gauge, rowid").fetchall())
    return float(peer.decode(steps, [1000] * (len(steps) // 1000))[0])


def channels() -> None:
    table(
        "Channels as arguments at 4 states (ns per row)",
        *("Channels", "Rows", "hmm_viterbi", "Python", "Ratio"),
    )
    for count, rows in itertools.product((3, 13, 39), (2000, 100_000)):
        db, peer = wide_table(count, rows, "diag")
        in_sql, python = partial(decode_wide, db, count), partial(decode_in_python, db, peer, count)
        agree(sum(json.loads(result)["log_prob"] for (result,) in in_sql()), python(), "Viterbi log probability")
        ours, theirs = side_by_side(in_sql, python, rounds=3)
        row([count, f"{rows:,}", f"{ours / rows * 1e9:,.0f}", f"{theirs / rows * 1e9:,.0f}", speedup(theirs / ours)])
