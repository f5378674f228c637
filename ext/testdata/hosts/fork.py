"""Forks after loading the extension, and prints what each kind of call does in the child."""

import os
import sqlite3
import sys

MODEL = '{"start": [1], "transition": [[1]], "emission": [[0.5, 0.5]]}'


def connect():
    db = sqlite3.connect(":memory:")
    db.enable_load_extension(True)
    db.load_extension(sys.argv[1])
    return db


db = connect()
db.execute("SELECT hmm_init()").fetchall()
db.execute("INSERT INTO hmm_save VALUES ('coin', ?)", [MODEL])
db.execute("SELECT hmm_loglik('coin', '[0]')").fetchall()
if os.fork() == 0:
    for call in (
        lambda: db.execute("SELECT hmm_loglik('coin', '[0]')").fetchall(),
        lambda: db.execute("SELECT hmm_fit('[0, 1]', 2)").fetchall(),
        lambda: db.execute("SELECT * FROM hmm_steps('coin', '[0]')").fetchall(),
        connect,
    ):
        try:
            print(call())
        except sqlite3.Error as error:
            print(error)
    db.close()
    sys.exit(0)
assert os.wait()[1] == 0
print("parent:", db.execute("SELECT hmm_loglik('coin', '[0]')").fetchone()[0])
