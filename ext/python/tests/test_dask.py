import json
import os
import signal
import sqlite3
import subprocess
import sys
from dataclasses import dataclass

import pytest
from sqlite_hmm import dask


def mixed(stay, shift):
    emission = [
        {"page": {"home": p, "cart": 1 - p}, "secs": {"mean": mean + shift, "variance": 2}, "clicks": {"rate": rate}}
        for p, mean, rate in ((0.8, 0, 2), (0.3, 3, 5))
    ]
    family = {"page": "categorical", "secs": "gaussian", "clicks": "poisson"}
    transition = [[stay, 1 - stay], [1 - stay, stay]]
    return {"family": family, "start": [0.5, 0.5], "transition": transition, "emission": emission}


TRUTH, START = mixed(0.9, 0), mixed(0.6, 1)
SIX_UPDATES = {"max_iter": 6, "tol": 0}


def make_shards(folder, truth=TRUTH, steps=50):
    """Six shards, the last of them empty, and all their rows in whole.sqlite."""
    with dask.connect() as db:
        sql = "SELECT ?3, hmm_sample(?1, ?2, ?3) -> 'obs'"
        rows = [db.execute(sql, [json.dumps(truth), json.dumps(steps), i]).fetchone() for i in range(100)]
    parts = {f"{i}.db": rows[20 * i : 20 * i + 20] for i in range(6)} | {"whole.sqlite": rows}
    for name, part in parts.items():
        with sqlite3.connect(folder / name) as db:
            db.execute("CREATE TABLE sequences (id, obs)")
            db.executemany("INSERT INTO sequences VALUES (?, ?)", part)
    return sorted(folder.glob("*.db"))


def assert_equals_single_file(trained, paths, options):
    with dask.connect(paths[0].with_name("whole.sqlite")) as db:
        sql = "SELECT json_remove(hmm_fit(obs, ?), '$.fit') FROM sequences"
        single = db.execute(sql, [json.dumps(options)]).fetchone()[0]
        numbers = "SELECT fullkey, value FROM json_tree(?) WHERE type = 'real'"
        ours, expected = dict(db.execute(numbers, [trained])), dict(db.execute(numbers, [single]))
        best = dict(db.execute("SELECT id, hmm_viterbi(?, obs) ->> 'path' FROM sequences", [single]))
    assert len(expected) > 5
    assert ours == pytest.approx(expected, abs=1e-9, rel=1e-5)
    decoded = {}
    for path in paths:
        decoded |= dict(sqlite3.connect(path).execute("SELECT id, viterbi ->> 'path' FROM decoded"))
    assert decoded == best


@pytest.fixture(scope="module")
def client():
    with dask.cluster() as client:
        yield client


def of(family, low, high, **more):
    chain = {"start": [0.5, 0.5], "transition": [[0.9, 0.1], [0.2, 0.8]]}
    return {key: v for key, v in (chain | {"family": family, "emission": [low, high]} | more).items() if v is not None}


def normal(mean, **more):
    return {"mean": mean, "variance": 1} | more


LOW, HIGH = normal(0), normal(3)
TIMES, INPUTS = [i + i // 3 * 2 for i in range(40)], [i % 7 - 3 for i in range(40)]
STAYS = [{"mean": 8, "size": 3}, {"mean": 4, "size": 0.5}]
COVARYING = {"mean": [0, 0], "covariance": [[1, 0.5], [0.5, 1]]}
KINDS = {
    "student": (of("student", {"location": 0, "scale": 1, "df": 4}, {"location": 5, "scale": 1, "df": 9}), 40, {}),
    "gamma": (of("gamma", {"mean": 1, "sd": 1, "zero": 0.1}, {"mean": 9, "sd": 2, "zero": 0.1}), 40, {}),
    "lognormal": (of("lognormal", {"log_mean": 0, "log_sd": 1}, {"log_mean": 3, "log_sd": 1}), 40, {}),
    "beta": (of("beta", {"mean": 0.2, "precision": 9}, {"mean": 0.7, "precision": 9}), 40, {}),
    "vonmises": (of("vonmises", {"mean": 0, "concentration": 4}, {"mean": 2, "concentration": 4}), 40, {}),
    "negbin": (of("negbin", {"mean": 2, "size": 3}, {"mean": 20, "size": 5}), 40, {}),
    "multinomial": (of("multinomial", {"probs": [0.8, 0.1, 0.1]}, {"probs": [0.1, 0.3, 0.6]}), 40, {}),
    "mixture": (of("gaussian", {"weights": [0.5, 0.5], "components": [normal(-4), LOW]}, normal(5)), 40, {}),
    "covariance": (of("gaussian", COVARYING, COVARYING | {"mean": [3, 3]}), 40, {"covariance": "tied"}),
    "regression": (
        of("gaussian", normal(0, coef={"x": 1}, ar=[0.3]), normal(4, coef={"x": 0}, ar=[0.1]), inputs=["x"])
        | {"start": [2 / 3, 1 / 3]},  # which dask.fit would make stationary before its first update, and hmm_fit in it
        INPUTS,
        {"shared": "variance", "start": "stationary"},
    ),
    "stop": (of("gaussian", LOW, HIGH, transition=[[0.85, 0.1], [0.2, 0.75]], stop=[0.05, 0.05]), 999, {}),
    "step": (of("gaussian", LOW, HIGH, step=1), TIMES, {"freeze": "$.emission.0.mean"}),
    "rates": (of("gaussian", LOW, HIGH, transition=None, rates=[[0, 0.1], [0.2, 0]]), TIMES, {}),
    "inputs": (of("gaussian", LOW, HIGH, inputs=["x"], transition_coef={"0": {"1": {"x": 0.5}}}), INPUTS, {}),
    "durations": (of("gaussian", LOW, HIGH, transition=[[0, 1], [1, 0]], duration=STAYS), 40, {}),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_model(kind, client, tmp_path):
    truth, steps, options = KINDS[kind]
    shards, options = dask.Shards(make_shards(tmp_path, truth, steps)), options | SIX_UPDATES | {"init": truth}
    trained = dask.fit(client, shards, options)
    assert dask.decode(client, shards, trained) == 100
    assert_equals_single_file(trained, shards.paths, options)


@pytest.mark.parametrize("ids", ["id % 10", "iif(id = 1, 0.0, id)", "nullif(id, 3)"])
def test_ids_that_are_no_keys_are_refused(ids, client, tmp_path):
    paths = make_shards(tmp_path)[:1]
    assert dask.decode(client, dask.Shards(paths), json.dumps(TRUTH)) == 20
    before = sqlite3.connect(paths[0]).execute("SELECT * FROM decoded").fetchall()
    with pytest.raises(ValueError, match=r"0\.db, the id (0|0\.0|NULL) is that of [12] of"):
        dask.decode(client, dask.Shards(paths, f"SELECT {ids} AS id, obs FROM sequences"), json.dumps(START))
    assert sqlite3.connect(paths[0]).execute("SELECT * FROM decoded").fetchall() == before


def test_command_line_with_a_scheduler(client, tmp_path):
    paths = make_shards(tmp_path)
    (tmp_path / "start.json").write_text(json.dumps(START))
    command = [sys.executable, "-m", "sqlite_hmm.dask", tmp_path, "--options", json.dumps(SIX_UPDATES)]
    command += ["--init", tmp_path / "start.json", "--scheduler", client.scheduler.address]
    assert_equals_single_file(subprocess.check_output(command, text=True), paths, SIX_UPDATES | {"init": START})


def test_command_line_alone(tmp_path):
    make_shards(tmp_path)
    options = json.dumps({"states": ["calm", "busy"], "family": TRUTH["family"], "order_by": "variance"})
    trained = subprocess.check_output([sys.executable, "-m", "sqlite_hmm.dask", tmp_path, "--options", options])
    assert json.loads(trained)["transition"]["calm"]["calm"] == pytest.approx(0.9, abs=0.03)


@dataclass(frozen=True)
class Mortal(dask.Shards):
    """Kills its worker once while counting, after the first update, and once while decoding."""

    def die_once(self, shard, phase):
        marker = shard.with_name(phase)
        if shard.name == "3.db" and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)

    def count(self, shard, model):
        if json.loads(model)["start"]["0"] != 0.5:
            self.die_once(shard, "counting")
        return super().count(shard, model)

    def decode(self, shard, model, table):
        rows = super().decode(shard, model, table)
        self.die_once(shard, "decoding")
        return rows


def test_killed_workers_change_nothing(client, tmp_path):
    shards, options = Mortal(make_shards(tmp_path)), SIX_UPDATES | {"init": START}
    trained = dask.fit(client, shards, options)
    assert dask.decode(client, shards, trained) == 100
    assert (tmp_path / "counting").exists() and (tmp_path / "decoding").exists()
    assert_equals_single_file(trained, shards.paths, options)
