"""Prints the table of docs/accuracy.md: default fits on public data, beside hmmlearn and NLTK."""

import csv
import itertools
import json
import logging
import os
import sqlite3
import statistics
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from harness import connect, require, row, scalar, table
from hmmlearn import hmm
from known_events import known_events
from known_models import known_models
from known_panels import known_panels
from known_regressions import known_regressions
from known_scores import known_scores
from known_times import known_times
from nltk.probability import LidstoneProbDist
from nltk.tag import HiddenMarkovModelTrainer, TnT
from scoreboard import scoreboard

DATA = Path(os.environ.get("HMM_DATA", ""))
HAS_DATA = "HMM_DATA" in os.environ and DATA.is_dir()
Tagged = list[list[tuple[str, str]]]


def load(db: sqlite3.Connection, *names: str) -> None:
    """Makes every column text, as the shell's .import does."""
    for name in names:
        with (DATA / f"{name}.csv").open(newline="", encoding="utf-8") as file:
            header, *rows = csv.reader(file)
        db.execute(f"CREATE TABLE {name} ({', '.join(f'{column} TEXT' for column in header)})")
        db.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(header))})", rows)


def timed_fit(db: sqlite3.Connection, sql: str) -> tuple[str, str]:
    start = time.perf_counter()
    model = scalar(db, sql)
    took = time.perf_counter() - start
    return model, f"{took:.2f}"


def hmmlearn_defaults(db: sqlite3.Connection, name: str, group: str, value: str, family: str, states: int) -> float:
    """Returns the median over five seeds."""
    rows = db.execute(f"SELECT {group}, {value} FROM {name} ORDER BY rowid").fetchall()
    lengths = [len(list(run)) for _, run in itertools.groupby(rows, key=lambda r: r[0])]
    values = np.array([r[1] for r in rows])
    steps = np.unique(values, return_inverse=True)[1] if family == "categorical" else values.astype(int)
    kind = {"categorical": hmm.CategoricalHMM, "gaussian": hmm.GaussianHMM, "poisson": hmm.PoissonHMM}[family]
    data = (steps.reshape(-1, 1), lengths)
    return float(statistics.median(kind(states, random_state=seed).fit(*data).score(*data) for seed in range(5)))


def likelihoods(db: sqlite3.Connection) -> None:
    bases = "".join((DATA / "lambda_phage.fa").read_text().splitlines()[1:])
    db.execute("CREATE TABLE lambda_phage (position, base)")
    db.executemany("INSERT INTO lambda_phage VALUES (?, ?)", enumerate(bases))
    for name, group, order, value, family, states, best in (
        ("earthquakes", "1", "year", "count", "poisson", 2, -341.8787),
        ("earthquakes", "1", "year", "count", "poisson", 3, -328.5275),
        ("nile", "1", "year", "flow", "gaussian", 2, -629.8045),
        ("lambda_phage", "1", "position", "base", "categorical", 2, -66678.07),
        ("mvad", "person", "position", "state", "categorical", 4, -23008.87),
        ("seattle_weather", "1", "date", "weather", "categorical", 3, -1374.21),
    ):
        fits = []
        for seed in range(10):
            options = json.dumps({"states": states, "family": family, "seed": seed})
            model, took = timed_fit(db, f"SELECT hmm_fit({group}, {order}, {value}, '{options}') FROM {name}")
            fits.append(json.loads(model)["fit"]["history"][-1])  # the maximum, before the start is drawn
        ours = min(fits)
        peer = hmmlearn_defaults(db, name, group, value, family, states)
        require(ours >= best - max(0.5, 1e-4 * abs(best)), f"{name}: {ours} against {best}")
        row(
            [
                f"{name}, {family}, {states} states",
                "log-likelihood",
                f"{ours:.2f}",
                f"{best:.2f}",
                f"hmmlearn {peer:.2f}",
                took,
            ]
        )

    channels = "json_array(ozone, solar_r, wind, temp)"
    model, took = timed_fit(db, f"SELECT hmm_fit(1, date, {channels}, 2) FROM airquality")
    ours = json.loads(model)["fit"]["log_likelihood"]
    row(
        [
            "airquality, 4 channels with gaps, 2 states",
            "log-likelihood",
            f"{ours:.2f}",
            "",
            "hmmlearn takes no gaps",
            took,
        ]
    )


def sentences(db: sqlite3.Connection, name: str, word: str) -> Tagged:
    rows = db.execute(f"SELECT sentence, {word}, tag FROM {name} ORDER BY rowid")
    return [[(r[1], r[2]) for r in run] for _, run in itertools.groupby(rows, key=lambda r: r[0])]


def accuracy(truth: Iterable[list[Any]], guesses: Iterable[list[Any]]) -> float:
    pairs = [pair for t, g in zip(truth, guesses, strict=True) for pair in zip(t, g, strict=True)]
    return 100 * sum(str(a) == str(b) for a, b in pairs) / len(pairs)


def word_f1(truth: Iterable[list[Any]], guesses: Iterable[list[Any]]) -> float:
    def words(tagged: Iterable[list[Any]]) -> set[tuple[int, int, int]]:
        found = set()
        for number, tags in enumerate(tagged):
            ends = [i + 1 for i, tag in enumerate(tags) if tag in "ES" or i == len(tags) - 1]
            found |= {(number, start, end) for start, end in itertools.pairwise([0, *ends])}
        return found

    right, guessed = words(truth), words(guesses)
    return 200 * len(right & guessed) / (len(right) + len(guessed))


def nltk_taggers(train: Tagged) -> dict[str, Any]:
    second_order = TnT()
    second_order.train(train)
    first_order = HiddenMarkovModelTrainer().train_supervised(
        train, lambda counts, bins: LidstoneProbDist(counts, 0.1, bins)
    )
    return {"NLTK HMM": first_order, "TnT": second_order}


def tagging(db: sqlite3.Connection, train: str, test: str, word: str, score: Callable[..., float]) -> None:
    model, took = timed_fit(db, f"SELECT hmm_fit_labeled(sentence, position, {word}, tag) FROM {train}")
    db.execute("INSERT INTO hmm_save VALUES (?, ?)", [train, model])
    sql = f"SELECT hmm_viterbi(?, position, {word}) -> 'path' FROM {test} GROUP BY sentence + 0"
    held_out = sentences(db, test, word)
    truth = [[tag for _, tag in sentence] for sentence in held_out]
    ours = score(truth, (json.loads(path) for (path,) in db.execute(sql, [train])))
    peers = [
        f"{name} {score(truth, ([tag for _, tag in tagger.tag([w for w, _ in s])] for s in held_out)):.2f}"
        for name, tagger in nltk_taggers(sentences(db, train, word)).items()
    ]
    measure = "accuracy, %" if score is accuracy else "word F1"
    row([test, measure, f"{ours:.2f}", "", ", ".join(peers), took])


def occupancy(db: sqlite3.Connection) -> None:
    channels = "json_array(temperature, humidity, light, co2, humidity_ratio)"
    sql = f"SELECT hmm_fit_labeled(sequence, position, {channels}, occupancy) FROM occupancy WHERE split = 'train'"
    model, took = timed_fit(db, sql)
    db.execute("INSERT INTO hmm_save VALUES ('occupancy', ?)", [model])
    sql = f"""SELECT split, hmm_seq(position, occupancy), hmm_viterbi('occupancy', position, {channels}) -> 'path'
              FROM occupancy WHERE split <> 'train' GROUP BY split"""
    for split, truth, path in db.execute(sql).fetchall():
        ours = accuracy([json.loads(truth)], [json.loads(path)])
        row(
            [
                f"occupancy, {split}",
                "accuracy, %",
                f"{ours:.2f}",
                "",
                "hmmlearn takes no labels",
                took,
            ]
        )


def main() -> None:
    if not HAS_DATA:
        raise SystemExit("set HMM_DATA to the folder of data sets that docs/accuracy.md lists")
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    db = connect()
    load(db, *(path.stem for path in DATA.glob("*.csv")))
    scalar(db, "SELECT hmm_init()")
    table("Default options", "Data", "Measure", "sqlite-hmm", "Best known", "Peers", "Fit, s")
    likelihoods(db)
    pages = scalar(db, "PRAGMA page_count")
    tagging(db, "pos_en_ewt_train", "pos_en_ewt_test", "word", accuracy)
    megabytes = (scalar(db, "PRAGMA page_count") - pages) * scalar(db, "PRAGMA page_size") / 1e6
    row(["the English tagger's tables", "MB", f"{megabytes:.2f}", "", "", ""])
    tagging(db, "seg_zh_gsdsimp_dev", "seg_zh_gsdsimp_test", "char", word_f1)
    occupancy(db)
    known_models(db)
    known_regressions(db)
    known_times(db)
    known_events(db)
    known_scores(db)
    known_panels(db)
    scoreboard()


if __name__ == "__main__":
    main()
