"""Stops long calls with a progress handler, as Datasette does. Left alone, each would run for hours."""

import sqlite3
import sys

db = sqlite3.connect(":memory:")
db.enable_load_extension(True)
db.load_extension(sys.argv[1])
db.execute("""CREATE TABLE t AS WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200000)
              SELECT i, i * i % 1009 + 0.5 x FROM n""")
SLOW = '{"states": 60, "restarts": 1000, "tol": 0}'


def stop_after(calls):
    answers = iter([False] * calls)
    db.set_progress_handler(lambda: next(answers, True), 1000)


for name, calls, sql in (
    ("in the fit", 20, f"SELECT hmm_fit(obs, '{SLOW}') FROM (SELECT hmm_seq(i, x) obs FROM t WHERE rowid < 1000)"),
    ("in its scan", 500, f"SELECT hmm_fit(1, i, x, '{SLOW}') FROM t"),
):
    stop_after(calls)
    try:
        db.execute(sql).fetchall()
    except sqlite3.OperationalError as error:
        print(name, error)
db.set_progress_handler(None, 0)
print(db.execute("SELECT hmm_split('a')").fetchone()[0])
