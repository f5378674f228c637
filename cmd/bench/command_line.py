"""The command line, as whole processes, beside the shell and Python."""

import json
import sqlite3
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import ROOT, fastest, require, row, side_by_side, speedup, table, times_as_long
from workload import Workload

PROGRAM = str(ROOT / "dist" / "sqlite-hmm")
SPELLINGS = {"2024-01-31 14:30:00": "%Y-%m-%d %H:%M:%S", "2024-01-31T14:30:00Z": "%Y-%m-%dT%H:%M:%SZ"}
SPELLINGS["01/31/2024 02:30 PM"] = "%m/%d/%Y %I:%M %p"


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, capture_output=True)


def peak_megabytes(*command: str | Path) -> str:
    timed = ["/usr/bin/time", "--format", "%M", *command]
    ended = subprocess.run(timed, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    return f"{int(ended.stderr.split()[-1]) * 1024 / 1e6:.0f}"


def readings(workload: Workload, count: int, length: int, spelling: str = "%Y-%m-%d %H:%M:%S") -> pd.DataFrame:
    """Returns rows of sensors that each report so many minutes in a row."""
    values = np.resize(workload.peer().sample(min(count, 100_000), random_state=0)[0][:, 0], count)
    minutes = pd.date_range("2024-01-01", periods=length, freq="min").strftime(spelling)
    sensors = [f"sensor {number:05}" for number in range(count // length)]
    return pd.DataFrame(
        {"sensor": np.repeat(sensors, length), "at": np.resize(minutes.to_numpy(), count), "value": values.round(3)}
    )


def importing(folder: Path, workload: Workload) -> None:
    table(
        "Importing CSV with a name, a time and a reading (s)", "Rows", "Times", "import", ".import", "Ratio", "Peak MB"
    )
    source, database = folder / "rows.csv", folder / "import.db"

    def afresh(*command: str | Path) -> None:
        database.unlink(missing_ok=True)
        run(*command)

    first = next(iter(SPELLINGS))
    for count, example in [(100_000, first), *((1_000_000, example) for example in SPELLINGS), (4_000_000, first)]:
        readings(workload, count, 50_000, SPELLINGS[example]).to_csv(source, index=False)
        command = (PROGRAM, "import", database, source)
        shell = partial(afresh, "sqlite3", database, f".import --csv {source} rows")
        theirs, ours = side_by_side(shell, partial(afresh, *command), rounds=3)
        require(sqlite3.connect(database).execute("SELECT count(at) FROM rows").fetchone()[0] == count, "import")
        peak = peak_megabytes(*command, "--replace")
        row([f"{count:,}", example, f"{ours:.2f}", f"{theirs:.2f}", times_as_long(ours / theirs), peak])


def store(folder: Path, workload: Workload, count: int, length: int) -> list[str | Path]:
    """Returns the arguments that name the database, the model and the rows."""
    database = folder / f"{count}-{length}.db"
    readings(workload, count, length).to_sql("readings", sqlite3.connect(database), index=False)
    document = json.dumps(workload.document)
    run(PROGRAM, "sql", database, f"SELECT hmm_init(); INSERT INTO hmm_save VALUES ('m', '{document}')")
    return [database, *["--model", "m", "--table", "readings", "--by", "sensor", "--time", "at", "--value", "value"]]


def decoding(folder: Path, workload: Workload) -> None:
    table("Decoding to CSV at 4 states (s)", "Rows", "Sequence", "decode", "pandas, hmmlearn", "Speed", "Peak MB")
    peer, ours_out, their_out = workload.peer(), folder / "ours.csv", folder / "theirs.csv"

    def python(database: str | Path) -> None:
        frame = pd.read_sql("SELECT * FROM readings ORDER BY sensor, at", sqlite3.connect(database))
        values, lengths = frame[["value"]].to_numpy(), frame.groupby("sensor", sort=False).size().to_numpy()
        frame["state"] = peer.predict(values, lengths)
        frame["prob"] = peer.predict_proba(values, lengths)[np.arange(len(frame)), frame["state"]]
        frame.to_csv(their_out, index=False)

    def decode(command: list[str | Path]) -> None:
        with ours_out.open("w") as out:
            subprocess.run(command, stdout=out, check=True)

    for count, length in [(20_000, 50), (1_000_000, 50), (1_000_000, 50_000), (2_000_000, 50_000)]:
        source = store(folder, workload, count, length)
        command: list[str | Path] = [PROGRAM, "decode", *source, "--format", "csv"]
        ours, theirs = side_by_side(partial(decode, command), partial(python, source[0]), rounds=2)
        require(np.allclose(pd.read_csv(ours_out)["prob"], pd.read_csv(their_out)["prob"]), "decode")
        cells = [f"{ours:.2f}", f"{theirs:.2f}", speedup(theirs / ours), peak_megabytes(*command)]
        row([f"{count:,}", f"{length:,}", *cells])


def drawing(folder: Path, workload: Workload) -> None:
    table("Drawing a million rows as PNG", "Kind", "Sequence", "s", "Peak MB")
    sources = {length: store(folder, workload, 1_000_000, length) for length in (1_000_000, 1000)}
    for kind in ["all", "series --filtered --unusual", "distributions", "residuals", "sequences"]:
        length = 1000 if kind == "sequences" else 1_000_000
        command = (PROGRAM, "plot", *sources[length], "--out", folder / "plot.png", "--kind", *kind.split())
        row([kind, f"{length:,}", f"{fastest(partial(run, *command))[0]:.2f}", peak_megabytes(*command)])


def command_line() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for measure in (importing, decoding, drawing):
            measure(Path(folder), Workload.random("gaussian", 4))
