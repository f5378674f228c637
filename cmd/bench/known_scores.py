"""A classifier's probabilities on public data, smoothed by a model that the training labels give, beside librosa."""

import json
import sqlite3

from harness import connect, require, row, scalar, table

CLASSES = ["seated", "sitting_down", "standing_up", "turning", "walking"]
VALUES = ", ".join(f"p_{name}" for name in CLASSES)

# The test rows; those that the largest probability, Viterbi and the posterior get right; and the summed log scores of
# the best paths and of all paths.
KNOWN = {
    "tug_watch": ((3266, 2601, 2727, 2796), (1683.2668, 2040.6413)),
    "tug_phone": ((3226, 2416, 2649, 2678), (1406.3700, 1736.5184)),
}


def smooth(db: sqlite3.Connection, name: str) -> None:
    options = json.dumps({"family": "classifier", "channels": CLASSES})
    fit = f"SELECT ?, hmm_fit_labeled(sequence, position, {VALUES}, label, ?) FROM {name} WHERE split = 'train'"
    db.execute(f"INSERT INTO hmm_save {fit}", [name, options])
    arguments = f"{name}, model='{name}', by=(split, sequence), time=position, value=({VALUES})"
    db.execute(f"CREATE VIRTUAL TABLE smooth_{name} USING hmm({arguments})")


def known_scores(db: sqlite3.Connection) -> None:
    table(
        "A classifier's probabilities: test rows that are right",
        *("Data", "Rows", "Largest probability", "Viterbi", "Posterior", "As librosa's path"),
        *("Log score of the path", "Log-likelihood"),
    )
    for name, (known_counts, known_sums) in KNOWN.items():
        smooth(db, name)
        sql = f"SELECT label, state, viterbi, probs, {VALUES} FROM smooth_{name} WHERE split = 'test'"
        counts, agreeing = [0] * 4, 0
        for label, state, theirs, probs, *given in db.execute(sql):
            raw, posterior = dict(zip(CLASSES, map(float, given), strict=True)), json.loads(probs)
            for i, guess in enumerate((label, max(raw, key=raw.__getitem__), state, max(posterior, key=posterior.get))):
                counts[i] += guess == label
            agreeing += state == theirs
        scores = db.execute(
            f"""SELECT sum(best), sum(total) FROM (
                  SELECT hmm_viterbi('{name}', position, {VALUES}) ->> 'log_prob' AS best,
                         hmm_loglik('{name}', position, {VALUES}) AS total
                  FROM {name} WHERE split = 'test' GROUP BY sequence)"""
        ).fetchone()
        require(tuple(counts) == known_counts and agreeing == counts[0], f"{name}: {counts}, {agreeing} as librosa")
        require(all(abs(a - b) < 0.01 for a, b in zip(scores, known_sums, strict=True)), f"{name}: {scores}")
        row([name, *(f"{count:,}" for count in (*counts, agreeing)), *(f"{score:.4f}" for score in scores)])


if __name__ == "__main__":
    from accuracy import load

    alone = connect()
    load(alone, *KNOWN)
    scalar(alone, "SELECT hmm_init()")
    known_scores(alone)
