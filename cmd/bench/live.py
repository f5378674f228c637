"""Questions about a fleet's latest rows, which should cost the same however long its history is."""

import itertools
import json
import sqlite3
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from harness import LIBRARY, agree, connect, require, row, scalar, side_by_side, speedup, table, times_as_long
from workload import Workload

DEVICES, DAY, EPOCH = 200, 1440, 1_700_006_400
MODEL = Workload.random("gaussian", 3)
NUMERIC, ISO = f"{EPOCH} + 60 * ({{}})", f"datetime({EPOCH} + 60 * ({{}}), 'unixepoch')"
# The peer is given this many rows around those that are wanted, which is a guess and proves nothing.
PEER_MARGIN = 60
SETUP = """
PRAGMA journal_mode = wal;
SELECT hmm_init();
CREATE TABLE readings (device INTEGER, ts, kw REAL);
CREATE VIRTUAL TABLE activity USING hmm(readings, model=device, model_prefix='pump-', by=device, time=ts, value=kw);
"""


def fleet(path: Path, minutes: int, time: str = NUMERIC, devices: int = DEVICES) -> sqlite3.Connection:
    """Returns a database whose rows arrived minute by minute, with a model for each device."""
    db, document, sampled = connect(str(path)), json.dumps(MODEL.document), 100_003
    db.executescript(SETUP)
    db.execute("CREATE TEMP TABLE sample (i INTEGER PRIMARY KEY, kw)")
    db.execute("INSERT INTO sample SELECT key, value FROM json_each(hmm_sample(?, ?, 1), '$.obs')", (document, sampled))
    db.executemany(
        "INSERT INTO hmm_save (name, model) VALUES (?, ?)", [(f"pump-{d}", document) for d in range(devices)]
    )
    db.execute(
        f"""WITH RECURSIVE n(j) AS (SELECT 0 UNION ALL SELECT j + 1 FROM n WHERE j + 1 < ?1 * ?2)
        INSERT INTO readings SELECT j % ?2, {time.format("j / ?2")}, kw
        FROM n CROSS JOIN sample ON i = (j / ?2 + 499 * (j % ?2)) % ?3""",
        (minutes, devices, sampled),
    )
    db.executescript("CREATE INDEX by_time ON readings (device, ts, kw); PRAGMA wal_checkpoint(truncate)")
    return db


def questions(minutes: int, time: str) -> dict[str, tuple[str, range, range]]:
    """Returns each one's query, with the devices and the minutes that it is about."""
    one, every, at = range(7, 8), range(DEVICES), time.format
    states, polled = "SELECT ts, state FROM activity WHERE device = 7", (minutes - 5) * DEVICES
    return {
        "Every device's current state": (
            "SELECT device, filtered, p_value FROM activity WHERE from_end = 0",
            *(every, range(minutes - 1, minutes)),
        ),
        "Alerts since a poll five minutes ago": (
            f"SELECT device, ts, kw FROM activity WHERE rowid > {polled} AND p_value < 0.01",
            *(every, range(minutes - 5, minutes)),
        ),
        "One device's last hour": (f"{states} AND ts >= {at(minutes - 60)}", one, range(minutes - 60, minutes)),
        "Its last 50 rows": (f"{states} ORDER BY ts DESC LIMIT 50", one, range(minutes - 50, minutes)),
        "One old day of it": (f"{states} AND ts >= {at(DAY)} AND ts < {at(2 * DAY)}", one, range(DAY, 2 * DAY)),
        "A page of 100": (f"{states} AND ts >= {at(DAY)} ORDER BY ts LIMIT 100", one, range(DAY, DAY + 100)),
        "The fleet's last 50 rows": (
            "SELECT ts, device, state FROM activity ORDER BY ts DESC LIMIT 50",
            *(range(50), range(minutes - 1, minutes)),
        ),
    }


def rows_of(db: sqlite3.Connection, sql: str) -> list[Any]:
    return db.execute(sql).fetchall()


def on_windows(db: sqlite3.Connection, time: str, devices: range, minutes: range) -> Callable[[], list[Any]]:
    """Returns what has hmmlearn decode each device's window, as a program without decoded tables would.

    Like a query, it ends with the time and the state of each wanted row.
    """
    peer, first, end = MODEL.peer(), time.format(minutes.start - PEER_MARGIN), time.format(minutes.stop + PEER_MARGIN)
    sql = f"SELECT ts, kw FROM readings WHERE device = ? AND ts >= {first} AND ts < {end} ORDER BY ts"
    wanted = slice(PEER_MARGIN, PEER_MARGIN + len(minutes))
    names = np.array([f"state_{i}" for i in range(len(MODEL.document["start"]))], dtype=object)

    def decode() -> list[Any]:
        rows: list[Any] = []
        for device in devices:
            times, values = zip(*db.execute(sql, (device,)).fetchall(), strict=True)
            path = peer.predict(np.array(values)[:, None])
            rows += zip(times[wanted], names[path[wanted]].tolist(), strict=True)
        return rows

    return decode


def check_exact(db: sqlite3.Connection, sql: str) -> None:
    """Compares with whole sequences, which a query gets if it reads pos."""
    whole = sql.replace(
        "FROM activity", "FROM (SELECT rowid, *, filtered, p_value, from_end FROM activity WHERE pos >= 0)"
    )
    ours, theirs = rows_of(db, sql), rows_of(db, whole)
    require(len(ours) == len(theirs) > 0, f"the rows of {sql}")
    if "ORDER BY" in sql and "device = 7" not in sql:  # any 50 of the latest minute will do
        theirs = rows_of(db, whole.replace("LIMIT 50", f"LIMIT {DEVICES}"))
        require(set(ours) <= set(theirs), sql)
        return
    for a, b in zip(sorted(ours), sorted(theirs), strict=True):
        require(a[:2] == b[:2], f"{sql}: {a} against {b}")
        if len(a) > 2:
            agree(a[2], b[2], sql)


def in_shell(path: Path, script: str) -> tuple[float, float]:
    """Returns the CPU seconds and the megabytes of the system's shell."""
    command = ["/usr/bin/time", "-f", "%U %S %M", "/usr/bin/sqlite3", "-bail", "-cmd", f".load {LIBRARY}", str(path)]
    usage = subprocess.run(
        command, input=script, text=True, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    user, system, kilobytes = map(float, usage.stderr.split())
    return user + system, kilobytes / 1000


def shell_seconds(path: Path, sql: str, guess: float) -> float:
    """Returns those of one more run, once the models are loaded."""
    runs = 1 + int(0.5 / guess)
    return (in_shell(path, f"{sql};\n" * (runs + 1))[0] - in_shell(path, f"{sql};")[0]) / runs


def live_queries(days: int = 30) -> None:
    table(
        f"{DEVICES} devices with a row a minute for {days} days, and a model for each",
        *(
            "Query",
            "Time",
            "Python (ms)",
            "Shell (ms)",
            "As many rows of the source (ms)",
            "Speed-up over hmmlearn on the window",
            "Against a tenth of the history",
        ),
    )
    for kind, time in {"numbers": NUMERIC, "ISO": ISO}.items():
        with tempfile.TemporaryDirectory() as folder:
            path, minutes = Path(folder, "long.db"), days * DAY
            long, short = fleet(path, minutes, time), fleet(Path(folder, "short.db"), minutes // 10, time)
            for name, (sql, devices, window) in questions(minutes, time).items():
                shorter = questions(minutes // 10, time)[name][0]
                check_exact(short, shorter)
                by_peer = on_windows(long, time, devices, window)
                if len(devices) == 1:
                    require(sorted(rows_of(long, sql)) == by_peer(), f"hmmlearn's rows for {sql}")
                source = f"SELECT ts, 'state' FROM readings LIMIT {len(rows_of(long, sql))}"
                ours, tenth, floor, peer = side_by_side(
                    partial(rows_of, long, sql),
                    partial(rows_of, short, shorter),
                    partial(rows_of, long, source),
                    by_peer,
                )
                milliseconds = [f"{1e3 * took:.2f}" for took in (ours, shell_seconds(path, sql, ours), floor)]
                row([name, kind, *milliseconds, speedup(peer / ours), times_as_long(ours / tenth)])


def long_sequence(rows: int = 20_000_000) -> None:
    table(f"One sequence of {rows:,} rows", "Query", "Time", "As a multiple of")
    with tempfile.TemporaryDirectory() as folder:
        path, middle = Path(folder, "one.db"), rows // 2
        db = fleet(path, rows, devices=1)
        hundred = partial(rows_of, db, f"SELECT * FROM readings WHERE rowid > {middle} LIMIT 100")
        for name, where in {"rowid": f"rowid = {middle}", "time": f"ts = {NUMERIC.format(middle)}"}.items():
            ours, plain = side_by_side(partial(scalar, db, f"SELECT state, prob FROM activity WHERE {where}"), hundred)
            row([f"One row by {name}", times_as_long(ours / plain), "reading 100 rows of the source"])
        scan = "SELECT count(state), sum(prob), count(filtered), sum(p_value) FROM activity;"
        (ours, megabytes), (plain, _) = in_shell(path, scan), in_shell(path, "SELECT count(ts), sum(kw) FROM readings;")
        row([f"A scan of four columns, in {megabytes:.0f} MB", times_as_long(ours / plain), "adding up the source"])


def without_windows(days: int = 30) -> None:
    table("A device's last hour where no window will do, as a multiple of decoding its whole sequence", "Why", "Time")
    forward, slow = np.triu(MODEL.document["transition"]), np.full((3, 3), 1e-7) + np.eye(3)
    alike = [MODEL.document["emission"][0]] * 3
    cases: dict[str, dict[str, Any]] = {
        "A chain that never forgets": {"transition": (forward / forward.sum(axis=1, keepdims=True)).tolist()},
        "One that takes millions of rows to": {"transition": slow.tolist(), "emission": alike},
        "No index": {},
    }
    with tempfile.TemporaryDirectory() as folder:
        db, sql = (
            fleet(Path(folder, "few.db"), days * DAY, devices=8),
            questions(days * DAY, NUMERIC)["One device's last hour"][0],
        )
        for name, changes in cases.items():
            db.execute(
                "INSERT INTO hmm_save (name, model) VALUES ('pump-7', ?)", (json.dumps(MODEL.document | changes),)
            )
            if not changes:
                db.execute("DROP INDEX by_time")
            ours, whole = side_by_side(partial(rows_of, db, sql), partial(rows_of, db, sql + " AND pos >= 0"))
            row([name, times_as_long(ours / whole)])


def with_durations() -> dict[str, Any]:
    leaving = np.array(MODEL.document["transition"]) * (1 - np.eye(3))
    return MODEL.document | {
        "transition": (leaving / leaving.sum(axis=1, keepdims=True)).tolist(),
        "duration": [{"mean": 5, "size": 2}] * 3,
    }


def costly_proofs(days: int = 30) -> None:
    table(
        f"A device's last hour in {days} days, under models whose proofs cost more",
        *("Model", "Column", "Time (ms)", "Speed-up over the whole sequence", "At ten times the history"),
    )
    models = {"Durations": with_durations(), "100 states": Workload.random("gaussian", 100).document}
    with tempfile.TemporaryDirectory() as folder:
        lengths = (days * DAY, 10 * days * DAY)
        fleets = [fleet(Path(folder, f"{minutes}.db"), minutes, devices=1) for minutes in lengths]
        for (name, document), column in itertools.product(models.items(), ("state", "filtered", "prob")):
            runs = []
            for db, minutes in zip(fleets, lengths, strict=True):
                db.execute("INSERT INTO hmm_save (name, model) VALUES ('pump-0', ?)", (json.dumps(document),))
                sql = f"SELECT {column} FROM activity WHERE device = 0 AND ts >= {NUMERIC.format(minutes - 60)}"
                runs.append(partial(rows_of, db, sql))
            whole = partial(rows_of, fleets[0], runs[0].args[1] + " AND pos >= 0")
            ours, longer, all_rows = side_by_side(*runs, whole, rounds=2)
            row([name, f"`{column}`", f"{1e3 * ours:.2f}", speedup(all_rows / ours), times_as_long(longer / ours)])


def wide_ranges(days: int = 70) -> None:
    table("Three fifths of a sequence under durations, as a multiple of decoding all of it", "Column", "Time")
    with tempfile.TemporaryDirectory() as folder:
        db = fleet(Path(folder, "one.db"), days * DAY, devices=1)
        db.execute("INSERT INTO hmm_save (name, model) VALUES ('pump-0', ?)", (json.dumps(with_durations()),))
        for column in ("state", "prob"):
            sql = f"SELECT count({column}) FROM activity WHERE device = 0 AND ts < {NUMERIC.format(days * DAY * 0.6)}"
            ours, whole = side_by_side(partial(scalar, db, sql), partial(scalar, db, sql + " AND pos >= 0"), rounds=2)
            row([f"`{column}`", times_as_long(ours / whole)])


def live() -> None:
    live_queries()
    long_sequence()
    without_windows()
    costly_proofs()
    wide_ranges()
