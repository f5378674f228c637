"""Interrupts hmm_init at many points, alone and within a transaction, and prints what it can leave behind."""

import contextlib
import itertools
import sqlite3
import sys


def objects_left(moment, prefix):
    db = sqlite3.connect(":memory:", isolation_level=None)
    db.enable_load_extension(True)
    db.load_extension(sys.argv[1])
    db.execute(prefix)
    calls = itertools.count()
    db.set_authorizer(lambda *_: (next(calls) == moment and db.interrupt()) or sqlite3.SQLITE_OK)
    with contextlib.suppress(sqlite3.OperationalError):
        db.execute("SELECT hmm_init()").fetchall()
    db.set_authorizer(lambda *_: sqlite3.SQLITE_OK)
    return db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]


names = {0: "no tables", objects_left(-1, ""): "all tables"}
found = {objects_left(moment, prefix) for moment in range(0, 900, 5) for prefix in ("", "BEGIN")}
print(sorted(names.get(count, f"{count} objects") for count in found))
