import json
import os
import signal
import sqlite3
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import sharded

LIBRARY = str(Path(__file__).resolve().parents[2] / "dist" / "hmm")
HMM = sharded.Extension(LIBRARY)


def model(stay, shift):
    emission = [
        {"page": {"home": p, "cart": 1 - p}, "secs": {"mean": mean + shift, "variance": 2}, "clicks": {"rate": rate}}
        for p, mean, rate in ((0.8, 0, 2), (0.3, 3, 5))
    ]
    family = {"page": "categorical", "secs": "gaussian", "clicks": "poisson"}
    transition = [[stay, 1 - stay], [1 - stay, stay]]
    return json.dumps({"family": family, "start": [0.5, 0.5], "transition": transition, "emission": emission})


TRUTH, START = model(0.9, 0), model(0.6, 1)


@pytest.fixture
def shards(tmp_path):
    """Six shards, the last of them empty, and all their rows in whole.sqlite."""
    with HMM.connect() as db:
        rows = [db.execute("SELECT ?2, hmm_sample(?1, 50, ?2) -> 'obs'", [TRUTH, i]).fetchone() for i in range(100)]
    parts = {f"{i}.db": rows[20 * i : 20 * i + 20] for i in range(6)} | {"whole.sqlite": rows}
    for name, part in parts.items():
        with sqlite3.connect(tmp_path / name) as db:
            db.execute("CREATE TABLE sequences (id, obs)")
            db.executemany("INSERT INTO sequences VALUES (?, ?)", part)
    return sorted(tmp_path.glob("*.db"))


def assert_equals_single_file(trained, shards):
    with HMM.connect(shards[0].with_name("whole.sqlite")) as db:
        options = json.dumps({"init": json.loads(START), "max_iter": 6, "tol": 0})
        single = db.execute("SELECT json_remove(hmm_fit(obs, ?), '$.fit') FROM sequences", [options]).fetchone()[0]
        numbers = "SELECT fullkey, value FROM json_tree(?) WHERE type = 'real'"
        ours, expected = dict(db.execute(numbers, [trained])), dict(db.execute(numbers, [single]))
        paths = dict(db.execute("SELECT id, hmm_viterbi(?, obs) ->> 'path' FROM sequences", [single]))
    assert len(expected) > 15
    assert ours == pytest.approx(expected, abs=1e-9, rel=0)
    decoded = {}
    for shard in shards:
        decoded |= dict(sqlite3.connect(shard).execute("SELECT id, viterbi ->> 'path' FROM decoded"))
    assert decoded == paths


def test_command_line_with_a_scheduler(shards, tmp_path):
    (tmp_path / "start.json").write_text(START)
    command = [sys.executable, sharded.__file__, tmp_path, "--library", LIBRARY, "--max-iter", "6", "--tol", "0"]
    with sharded.cluster() as client:
        command += ["--init", tmp_path / "start.json", "--scheduler", client.scheduler.address]
        assert_equals_single_file(subprocess.check_output(command, text=True), shards)


def test_command_line_alone(shards, tmp_path):
    options = json.dumps({"states": 2, "family": json.loads(TRUTH)["family"]})
    command = [sys.executable, sharded.__file__, tmp_path, "--library", LIBRARY, "--options", options]
    assert json.loads(subprocess.check_output(command))["transition"]["0"]["0"] == pytest.approx(0.9, abs=0.03)


@dataclass(frozen=True)
class Mortal(sharded.Extension):
    """Kills its worker once while counting, after the first update, and once while decoding."""

    def die_once(self, shard, phase):
        marker = shard.with_name(phase)
        if shard.name == "3.db" and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)

    def count(self, shard, model):
        if model != START:
            self.die_once(shard, "counting")
        return super().count(shard, model)

    def decode(self, shard, model):
        rows = super().decode(shard, model)
        self.die_once(shard, "decoding")
        return rows


def test_killed_workers_change_nothing(shards, tmp_path):
    with sharded.cluster() as client:
        trained = sharded.train(client, Mortal(LIBRARY), shards, START, "{}", max_iter=6, tol=0)
        assert sharded.decode(client, Mortal(LIBRARY), shards, trained) == 100
    assert (tmp_path / "counting").exists() and (tmp_path / "decoding").exists()
    assert_equals_single_file(trained, shards)
