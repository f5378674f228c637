"""Forks after loading the extension, and prints what each kind of call does in the children."""

import ctypes
import os
import resource
import shutil
import signal
import sqlite3
import sys
import tempfile
import threading

MODEL = '{"start": [1], "transition": [[1]], "emission": [[0.5, 0.5]]}'
FIT = "SELECT hmm_fit(hmm_sample(?1, ?2, 1) -> 'obs', 3) ->> '$.fit.log_likelihood'"


def connect():
    db = sqlite3.connect(":memory:", check_same_thread=False)
    db.enable_load_extension(True)
    db.load_extension(library)
    return db


def in_child(*calls):
    """Returns whether all the calls gave true. A child that hangs is ended by its alarm."""
    sys.stdout.flush()
    if os.fork() == 0:
        signal.alarm(30)
        results = []
        for call in calls:
            try:
                results.append(call())
            except sqlite3.Error as error:
                print(error, flush=True)
        os._exit(0 if all(results) else 1)
    return os.wait()[1] == 0


def fits_alike():
    return connect().execute(FIT, [MODEL, 200]).fetchone() == expected


def keep_fitting(db):
    while not done.is_set():
        db.execute(FIT, [MODEL, 20_000]).fetchall()


# SQLite's own statistics take a lock that a child may inherit, with or without the extension.
own, memory_statistics = ctypes.CDLL("libsqlite3.so.0"), 9
own.sqlite3_shutdown()
assert own.sqlite3_config(memory_statistics, 0) == 0 and own.sqlite3_initialize() == 0

folder = tempfile.TemporaryDirectory()
os.chdir(folder.name)
library = shutil.copy(sys.argv[1], "./hmm.so")
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 1024))
db = connect()
expected = db.execute(FIT, [MODEL, 200]).fetchone()
print("open files:", resource.getrlimit(resource.RLIMIT_NOFILE)[0])

inherited = ("hmm_loglik(?, '[0]')", "hmm_fit('[0, 1]', 2), ?", "* FROM hmm_steps(?, '[0]')")
in_child(*(lambda call=call: db.execute("SELECT " + call, [MODEL]).fetchall() for call in inherited), db.close)

done = threading.Event()
busy = threading.Thread(target=keep_fitting, args=[connect()])
busy.start()
print("children:", sum(in_child(fits_alike, fits_alike) for _ in range(200)))
done.set()
busy.join()
print("grandchild:", in_child(fits_alike, lambda: in_child(fits_alike), fits_alike))

os.remove(library)
in_child(connect)
print("parent:", db.execute(FIT, [MODEL, 200]).fetchone() == expected)
