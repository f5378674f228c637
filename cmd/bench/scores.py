"""Scores from elsewhere: a classifier's probabilities beside librosa, and hmm_best_path beside a plain aggregate."""

import itertools
import json
import sqlite3
from functools import partial
from typing import Any

import numpy as np
from harness import agree, connect, require, row, scalar, side_by_side, speedup, table, times_as_long
from librosa.sequence import viterbi_discriminative

LENGTH = 1000  # of a sequence


def classified(classes: int, rows: int) -> tuple[sqlite3.Connection, list[str], Any]:
    """Returns a database with clips(clip, t, p0, p1...) and a decoded table, those columns, and the transitions."""
    rng, db, names = np.random.default_rng(classes), connect(), [f"p{c}" for c in range(classes)]
    transition = 0.9 * np.eye(classes) + 0.1 * rng.dirichlet(np.full(classes, 5), classes)
    logits = rng.normal(size=(rows, classes)) + 2 * np.eye(classes)[rng.integers(classes, size=rows // 20).repeat(20)]
    probs = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    model = {"family": "classifier", "start": [1 / classes] * classes, "transition": transition.tolist()}
    scalar(db, "SELECT hmm_init()")
    db.execute("INSERT INTO hmm_save VALUES ('model', ?)", [json.dumps(model)])
    db.execute(f"CREATE TABLE clips (clip, t, {', '.join(names)})")
    values = ([i // LENGTH, i, *p] for i, p in enumerate(probs.tolist()))
    db.executemany(f"INSERT INTO clips VALUES (?, ?{', ?' * classes})", values)
    db.execute("CREATE INDEX by_clip ON clips (clip)")
    db.execute(f"CREATE VIRTUAL TABLE decoded USING hmm(clips, model=1, by=clip, time=t, value=({', '.join(names)}))")
    return db, names, transition


def with_librosa(db: sqlite3.Connection, names: list[str], transition: Any) -> Any:
    probs = np.array(db.execute(f"SELECT {', '.join(names)} FROM clips ORDER BY clip, rowid").fetchall())
    return np.concatenate([viterbi_discriminative(p.T, transition) for p in probs.reshape(-1, LENGTH, len(names))])


def classifier(rows: int = 100_000) -> None:
    table(
        "A classifier's probabilities (ns per row)",
        *("Classes", "Reading", "Decoded table", "Ratio", "Python and librosa", "Ratio"),
    )
    for classes in (5, 25):
        db, names, transition = classified(classes, rows)
        python = partial(with_librosa, db, names, transition)
        require([state for (state,) in db.execute("SELECT state FROM decoded")] == python().tolist(), "paths differ")
        sums = " + ".join(f"sum({name})" for name in names)
        reading = f"SELECT sum(s) FROM (SELECT count(t) + {sums} AS s FROM clips GROUP BY clip)"
        decoding = "SELECT sum(s) FROM (SELECT sum(state) AS s FROM decoded GROUP BY clip)"
        floor, ours, theirs = side_by_side(
            partial(scalar, db, reading), partial(scalar, db, decoding), python, rounds=3
        )
        each = [f"{took / rows * 1e9:,.0f}" for took in (floor, ours, theirs)]
        row([classes, each[0], each[1], times_as_long(ours / floor), each[2], speedup(theirs / ours)])


CANDIDATES = 10  # at each step
ORDINARY = "SELECT max(t), max(previous), max(state), sum(score) FROM moves"
BEST_PATH = "SELECT hmm_best_path(t, previous, state, score) FROM moves"


def listed_moves(rows: int, state: str, shuffled: bool) -> tuple[sqlite3.Connection, float]:
    """Returns a database with every move among candidates that keep changing, and the best score."""
    db, steps = connect(), rows // CANDIDATES**2
    db.execute("CREATE TABLE n (i INTEGER PRIMARY KEY)")
    db.executemany("INSERT INTO n VALUES (?)", ([i] for i in range(steps)))
    db.execute(
        f"""CREATE TABLE moves AS
            SELECT t.i AS t, iif(t.i > 0, {state.format("t.i - 1 + a.i")}, NULL) AS previous,
                   {state.format("t.i + b.i")} AS state,
                   (t.i * 7919 + a.i * 613 + b.i * b.i * 97) % 1009 / -100.0 AS score
            FROM n t CROSS JOIN n a CROSS JOIN n b
            WHERE a.i < iif(t.i > 0, {CANDIDATES}, 1) AND b.i < {CANDIDATES}
            {"ORDER BY random()" if shuffled else ""}"""
    )
    a, b = np.ogrid[:CANDIDATES, :CANDIDATES]
    best = np.where(a == 0, 0, -np.inf).ravel()
    for t in range(steps):
        best = (best[:, None] + (t * 7919 + a * 613 + b * b * 97) % 1009 / -100).max(axis=0)
    return db, float(best.max())


def best_path(sizes: tuple[int, ...] = (100_000, 1_000_000, 10_000_000)) -> None:
    table(
        f"hmm_best_path among {CANDIDATES} candidates, against max and sum of its arguments (ns per row)",
        *("Rows", "States", "Order", "Ordinary aggregate", "hmm_best_path", "Ratio"),
    )
    states = {"integers": "{}", "text": "'segment ' || ({})"}
    for rows, kind, shuffled in itertools.product(sizes, states, (False, True)):
        if kind == "text" and rows == sizes[-1]:  # making those would take longer than all the rest
            continue
        db, score = listed_moves(rows, states[kind], shuffled)
        agree(json.loads(scalar(db, BEST_PATH))["score"], score, "the best score")
        floor, ours = side_by_side(partial(scalar, db, ORDINARY), partial(scalar, db, BEST_PATH), rounds=3)
        each = [f"{took / rows * 1e9:.0f}" for took in (floor, ours)]
        row([f"{rows:,}", kind, "shuffled" if shuffled else "ordered", *each, times_as_long(ours / floor)])
