"""Trains and decodes over a folder of SQLite shards on Dask.

Each shard has a table sequences(id, obs), and every worker sees the folder at
the same path. The sequences stay where they are: only models and counts travel.

    python sharded.py FOLDER --library dist/hmm --options '{"states": 3}' > model.json
"""

import argparse
import json
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from distributed import Client, LocalCluster


@dataclass(frozen=True)
class Extension:
    """The SQL side. Dask repeats the task of a lost worker, so each method is safe to repeat."""

    library: str

    @contextmanager
    def connect(self, shard: Path | None = None) -> Iterator[sqlite3.Connection]:
        uri = f"{shard.as_uri()}?mode=rw" if shard else ":memory:"
        with closing(sqlite3.connect(uri, uri=True, timeout=60)) as db, db:
            db.enable_load_extension(True)
            db.load_extension(self.library)
            yield db

    def start(self, shard: Path, options: str) -> str:
        with self.connect(shard) as db:
            sample = "SELECT obs FROM sequences LIMIT 1000"
            model: str | None = db.execute(f"SELECT hmm_fit(obs, ?) FROM ({sample})", [options]).fetchone()[0]
        if model is None:
            raise ValueError(f"{shard} has no sequences to start from; give --init")
        return model

    def count(self, shard: Path, model: str) -> str | None:
        with self.connect(shard) as db:
            counts: str | None = db.execute("SELECT hmm_counts(?, obs) FROM sequences", [model]).fetchone()[0]
        return counts

    def update(self, model: str, counts: list[str], options: str) -> str:
        with self.connect() as db:
            sql = "SELECT hmm_update(?, value, ?) FROM json_each(?)"
            return str(db.execute(sql, [model, options, json.dumps(counts)]).fetchone()[0])

    def decode(self, shard: Path, model: str) -> int:
        with self.connect(shard) as db:
            db.execute("CREATE TABLE IF NOT EXISTS decoded (id PRIMARY KEY, viterbi)")
            sql = "INSERT OR REPLACE INTO decoded SELECT id, hmm_viterbi(?, obs) FROM sequences"
            return db.execute(sql, [model]).rowcount


def train(
    client: Client, hmm: Extension, shards: list[Path], model: str, options: str, max_iter: int, tol: float
) -> str:
    previous = -float("inf")
    for iteration in range(max_iter):
        # Counts are merged in the order of the shards, so the result does not depend on who computed them.
        counts = [c for c in client.gather(client.map(hmm.count, shards, model=model, pure=False)) if c]
        if not counts:
            raise ValueError("the shards hold no sequences")
        log_likelihood = sum(json.loads(c)["log_likelihood"] for c in counts)
        print(f"after {iteration} updates: log-likelihood {log_likelihood:.6f}", file=sys.stderr)
        if abs(log_likelihood - previous) < tol:
            break
        model, previous = hmm.update(model, counts, options), log_likelihood
    return model


def decode(client: Client, hmm: Extension, shards: list[Path], model: str) -> int:
    """Writes a table decoded(id, viterbi) into each shard, and returns the number of rows."""
    return int(sum(client.gather(client.map(hmm.decode, shards, model=model, pure=False))))


@contextmanager
def cluster(scheduler: str | None = None) -> Iterator[Client]:
    if scheduler:
        with Client(scheduler) as client:
            yield client
        return
    # Dask spawns its workers, which matters: the extension refuses to run in a forked child.
    local = LocalCluster(host="127.0.0.1", dashboard_address=None, n_workers=2, threads_per_worker=1)
    with local, Client(local) as client:
        yield client


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds the shards, named *.db")
    parser.add_argument("--library", type=Path, required=True, help="the extension, as every worker finds it")
    parser.add_argument("--options", default="{}", help="fitting options, as JSON")
    parser.add_argument("--init", type=Path, help="a starting model (default: a fit to part of the first shard)")
    parser.add_argument("--max-iter", type=int, default=100)
    parser.add_argument("--tol", type=float, default=1e-4)
    parser.add_argument("--scheduler", help="the address of a running scheduler (default: a local cluster)")
    args = parser.parse_args()
    shards, hmm = sorted(args.folder.resolve().glob("*.db")), Extension(str(args.library.resolve()))
    if not shards:
        parser.error(f"{args.folder} has no *.db files")
    options = {key: value for key, value in json.loads(args.options).items() if key != "states"}
    with cluster(args.scheduler) as client:
        model = args.init.read_text() if args.init else client.submit(hmm.start, shards[0], args.options).result()
        model = train(client, hmm, shards, model, json.dumps(options), args.max_iter, args.tol)
        print(f"decoded {decode(client, hmm, shards, model)} sequences", file=sys.stderr)
    print(model)


if __name__ == "__main__":
    main()
