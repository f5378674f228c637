"""Prints the tables behind docs/performance.md. Arguments choose sections; a wrong answer ends the run."""

import sqlite3
import sys

import against_python
import command_line
import emissions
import gaps
import hmmlearn
import in_sqlite
import instructions
import kernels
import large_fits
import live
import other_paths
import real_time
import rows
import scores
import searches
import time_fits
from harness import connect, scalar

SECTIONS = {
    "rows": rows.against_reading,
    "sequence": rows.one_sequence,
    "channels": rows.channels,
    "classifier": scores.classifier,
    "best-path": scores.best_path,
    "time": real_time.real_time,
    "time-fits": time_fits.time_fits,
    "gaps": gaps.gaps,
    "live": live.live,
    "cli": command_line.command_line,
    "other": other_paths.other_paths,
    "queries": against_python.queries,
    "fitting": against_python.fitting,
    "searches": searches.searches,
    "large": large_fits.large_fits,
    "iterations": searches.iterations,
    "emissions": emissions.emissions,
    "kernels": kernels.kernels,
    "instructions": instructions.instructions,
    "portable": kernels.portable,
    "json": in_sqlite.against_json,
    "families": in_sqlite.families,
    "steps": in_sqlite.steps,
    "joins": in_sqlite.joins,
    "threads": in_sqlite.threads,
    "tagger": in_sqlite.point_query,
    "growth": in_sqlite.growth,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        raise SystemExit(f"unknown section {unknown.pop()}; choose from: {', '.join(SECTIONS)}")
    kernel = scalar(connect(), "SELECT hmm_debug() ->> 'kernel'")
    python = sys.version.split()[0]
    print(f"Kernel {kernel}, SQLite {sqlite3.sqlite_version}, Python {python}, hmmlearn {hmmlearn.__version__}.")
    for name in sys.argv[1:] or SECTIONS:
        SECTIONS[name]()
