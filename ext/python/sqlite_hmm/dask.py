"""Trains and decodes over SQLite shards on Dask. It needs the extra: pip install 'sqlite-hmm[dask]'.

Every worker must see the shards at the same paths. Apart from a sample to start
from, the sequences stay where they are: only models and counts travel.

    python -m sqlite_hmm.dask FOLDER --options '{"states": 3}' > model.json
"""

from __future__ import annotations

import argparse
import json
import math
import sqlite3
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from sqlite_hmm import load

try:
    from distributed import Client, LocalCluster
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("sqlite_hmm.dask needs Dask; run pip install 'sqlite-hmm[dask]'") from error

__all__ = ["Shards", "decode", "fit"]

SAMPLED_SEQUENCES = 1000
# The options that bear on every update. The others decide only the model to start from.
UPDATE_OPTIONS = ("covariance", "freeze", "min_variance", "shared", "smoothing", "start", "stop")


@contextmanager
def connect(shard: Path | None = None) -> Iterator[sqlite3.Connection]:
    uri = f"{Path(shard).resolve().as_uri()}?mode=rw" if shard else ":memory:"
    with closing(sqlite3.connect(uri, uri=True, timeout=60)) as db, db:
        load(db)
        yield db


def check_ids(db: sqlite3.Connection, shard: Path) -> None:
    """Refuses ids that cannot be keys: a repeated one would lose a path, and NULL would add one at each run."""
    sql = "SELECT quote(id), count(*) FROM hmm_new GROUP BY id HAVING count(*) > 1 OR id IS NULL"
    for name, count in db.execute(sql):
        raise ValueError(
            f"in {shard}, the id {name} is that of {count} of the sequences; "
            "make the query give each sequence of a shard an id of its own, other than NULL"
        )


@dataclass(frozen=True)
class Shards:
    """Database files, and a query that gives the columns id and obs in each.

    Dask repeats the task of a lost worker, so each method is safe to repeat.
    """

    paths: Sequence[Path]
    query: str = "SELECT id, obs FROM sequences"

    def sample(self, shard: Path) -> list[Any]:
        with connect(shard) as db:
            count = db.execute(f"SELECT count(*) FROM ({self.query})").fetchone()[0]
            every = max(1, count * len(self.paths) // SAMPLED_SEQUENCES)
            return [obs for i, (obs,) in enumerate(db.execute(f"SELECT obs FROM ({self.query})")) if i % every == 0]

    def count(self, shard: Path, model: str) -> str | None:
        with connect(shard) as db:
            counts: str | None = db.execute(f"SELECT hmm_counts(?, obs) FROM ({self.query})", [model]).fetchone()[0]
        return counts

    def decode(self, shard: Path, model: str, table: str) -> int:
        name = '"' + table.replace('"', '""') + '"'
        with connect(shard) as db:
            # The query runs once, and its ids are checked before any of them can replace another.
            db.execute(
                f"CREATE TEMP TABLE hmm_new AS SELECT id, hmm_viterbi(?, obs) AS path FROM ({self.query})", [model]
            )
            check_ids(db, shard)
            db.execute(f"CREATE TABLE IF NOT EXISTS {name} (id PRIMARY KEY, viterbi)")
            return db.execute(f"INSERT OR REPLACE INTO {name} (id, viterbi) SELECT id, path FROM hmm_new").rowcount

    def each(self, client: Client, task: Callable[..., Any], **arguments: str) -> list[Any]:
        """Returns the results in the order of the shards, so that none depends on who computed it."""
        paths = [Path(path).resolve() for path in self.paths]
        return list(client.gather(client.map(partial(task, **arguments), paths, pure=False)))


def aggregate(call: str, values: Sequence[Any], *arguments: str) -> Any:
    """Returns an aggregate of the column value."""
    with connect() as db:
        db.execute("CREATE TABLE given (value)")
        db.executemany("INSERT INTO given VALUES (?)", ([value] for value in values))
        return db.execute(f"SELECT {call} FROM given", arguments).fetchone()[0]


def starting_model(client: Client, shards: Shards, options: Mapping[str, Any]) -> str:
    sample = [obs for part in shards.each(client, shards.sample) for obs in part]
    # A starting model is not fitted to the sample, but takes on any form that the options add.
    own = {**options, "max_iter": 0} if "init" in options else {k: v for k, v in options.items() if k != "max_iter"}
    model = aggregate("json_remove(hmm_fit(value, ?), '$.fit')", sample, json.dumps(own))
    if model is None:
        raise ValueError("the shards hold no sequences; check the query")
    return str(model)


def fit(
    client: Client,
    shards: Shards,
    options: Mapping[str, Any] | None = None,
    report: Callable[[int, float], object] = lambda updates, log_likelihood: None,
) -> str:
    """Returns a model document. The options are those of hmm_fit, with init as a document.

    report is told the log-likelihood after each update.
    """
    options = options or {}
    if options.get("std_errors"):
        raise ValueError("option std_errors needs all the data in one place; leave it out, or use hmm_fit")
    model, previous = starting_model(client, shards, options), -math.inf
    update_options = json.dumps({key: options[key] for key in UPDATE_OPTIONS if key in options})
    for updates in range(options.get("max_iter", 1000)):
        counts = [own for own in shards.each(client, shards.count, model=model) if own]
        totals = [json.loads(own) for own in counts]
        log_likelihood = sum(own["log_likelihood"] for own in totals)
        report(updates, log_likelihood)
        tolerance = options.get("tol", max(1e-6, 1e-9 * sum(own["observations"] for own in totals)))
        if abs(log_likelihood - previous) < tolerance:
            break
        model, previous = aggregate("hmm_update(?, value, ?)", counts, model, update_options), log_likelihood
    return model


def decode(client: Client, shards: Shards, model: str, table: str = "decoded") -> int:
    """Writes a table of (id, viterbi) into each shard, and returns the number of sequences."""
    return int(sum(shards.each(client, shards.decode, model=model, table=table)))


@contextmanager
def cluster(scheduler: str | None = None) -> Iterator[Client]:
    if scheduler:
        with Client(scheduler) as client:
            yield client
        return
    local = LocalCluster(host="127.0.0.1", dashboard_address=None, threads_per_worker=1)
    with local, Client(local) as client:
        yield client


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds the shards, named *.db")
    parser.add_argument("--options", type=json.loads, default={}, help="those of hmm_fit, as JSON")
    parser.add_argument("--init", type=Path, help="a starting model (default: a fit to a sample of the shards)")
    parser.add_argument("--query", default=Shards.query, help="gives id and obs in a shard (default: %(default)s)")
    parser.add_argument("--scheduler", help="the address of a running scheduler (default: a local cluster)")
    args = parser.parse_args()
    shards = Shards(sorted(args.folder.glob("*.db")), args.query)
    if not shards.paths:
        parser.error(f"{args.folder} has no *.db files")
    if args.init:
        args.options["init"] = json.loads(args.init.read_text(encoding="utf-8-sig"))

    def report(updates: int, log_likelihood: float) -> None:
        print(f"after {updates} updates: log-likelihood {log_likelihood:.6f}", file=sys.stderr)

    with cluster(args.scheduler) as client:
        model = fit(client, shards, args.options, report)
        print(model, flush=True)
        print(f"decoded {decode(client, shards, model)} sequences", file=sys.stderr)


if __name__ == "__main__":
    main()
