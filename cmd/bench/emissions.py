"""Each kind of emission: its iterations beside numba, its columns beside state, and its standard errors."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import emission_peers as peers
import numpy as np
from harness import agree, connect, row, scalar, side_by_side, speedup, table, times_as_long
from scipy import special, stats
from threadpoolctl import threadpool_limits
from workload import Workload

LENGTH, UPDATES, MOST_COUNT = 2_000, 30, 400
# A peer, its data and parameters, and the part of the log-likelihood that no parameter changes.
Prepared = tuple[Callable[..., Any], Any, tuple[Any, ...], float]


@dataclass
class Case:
    name: str
    family: Any
    emission: dict[str, Any]  # each parameter, as an array over the states
    prepare: Callable[[Any], Prepared]  # from an array of [sequence, step, channel]
    newton: bool = False
    more: dict[str, Any] = field(default_factory=dict)  # keys of the document

    def document(self, states: int) -> dict[str, Any]:
        emission = [{key: np.asarray(of)[i].tolist() for key, of in self.emission.items()} for i in range(states)]
        chain = Workload.random("gaussian", states).document
        return chain | {"family": self.family, "emission": emission} | self.more


def linear(statistics: Callable[[Any], Any], coef: Any, constant: Any, base: Any = np.zeros_like) -> Any:
    """An exponential family. statistics and coef give a row for each statistic."""

    def prepare(x: Any) -> Prepared:
        x = x.reshape(-1, x.shape[-1]).T.squeeze()
        return peers.linear, np.transpose(statistics(x)), (np.transpose(coef).copy(), constant), base(x).sum()

    return prepare


def one_channel(level: Any) -> Iterator[Case]:
    ones, mean, log, gammaln = np.ones_like(level), 3 * np.exp(level / 8), np.log, special.gammaln
    normal = ([level, -ones / 2], -(level**2 + log(2 * np.pi)) / 2)
    yield Case("gaussian", "gaussian", {"mean": level, "variance": ones}, linear(lambda x: [x, x * x], *normal))
    of_logs = linear(lambda x: [log(x), log(x) ** 2], *normal, lambda x: -log(x))
    yield Case("lognormal", "lognormal", {"log_mean": level, "log_sd": ones}, of_logs)
    rate = (2 + level / 2) ** 2
    poisson = linear(lambda x: [x, gammaln(x + 1)], [log(rate), -ones], -rate)
    yield Case("poisson", "poisson", {"rate": rate}, poisson)
    gamma, coef, constant = {"mean": mean, "sd": mean / 4}, [-16 / mean, 15 * ones], 16 * log(16 / mean) - gammaln(16)
    yield Case("gamma", "gamma", gamma, linear(lambda x: [x, log(x)], coef, constant))
    with_zero = linear(
        lambda x: [x, log(x + (x == 0)), 1.0 * (x > 0)], [*coef, constant + log(0.7 / 0.3)], log(0.3 * ones)
    )
    yield Case("gamma with a mass at zero", "gamma", gamma | {"zero": 0.3 * ones}, with_zero)
    share = (1 + level) / (2 + level[-1])
    a, b = 40 * share, 40 * (1 - share)
    shares = linear(lambda x: [log(x), log(1 - x)], [a - 1, b - 1], -special.betaln(a, b))
    yield Case("beta", "beta", {"mean": share, "precision": 40 * ones}, shares)
    angle = 6 * share - 3
    angles = linear(
        lambda x: [np.cos(x), np.sin(x)], [9 * np.cos(angle), 9 * np.sin(angle)], -log(2 * np.pi * np.i0(9 * ones))
    )
    yield Case("vonmises", "vonmises", {"mean": angle, "concentration": 9 * ones}, angles)

    def lookup(probs: Any) -> Callable[[Any], Prepared]:
        return lambda x: (peers.lookup, x.ravel().astype(int), (probs.copy(),), 0)

    counts = np.arange(MOST_COUNT)[:, None]
    yield Case(
        "negbin", "negbin", {"mean": rate, "size": 9 * ones}, lookup(stats.nbinom.pmf(counts, 9, 9 / (9 + rate))), True
    )
    inflated = lookup(0.7 * stats.poisson.pmf(counts, rate) + 0.3 * (counts == 0))
    yield Case("poisson with a mass at zero", "poisson", {"rate": rate, "zero": 0.3 * ones}, inflated)
    probs = np.random.default_rng(0).dirichlet(np.ones(32), len(level))
    yield Case("categorical", "categorical", {}, lookup(probs.T), more={"emission": probs.tolist()})
    means = level[:, None] + np.array([0, 1.5])
    parts = (np.full_like(means, 0.5 / np.sqrt(2 * np.pi)), means, np.full_like(means, -0.5))
    mixed = {
        "weights": np.full_like(means, 0.5),
        "components": [[{"mean": m, "variance": 1} for m in own] for own in means],
    }
    yield Case("mixture of 2", "gaussian", mixed, lambda x: (peers.mixture, x.ravel(), parts, 0))


def several_channels(level: Any) -> Iterator[Case]:
    rng, zeros = np.random.default_rng(0), np.zeros_like(level)
    probs = rng.dirichlet(np.full(4, 5), len(level))

    def ways(x: Any) -> Any:
        return special.gammaln(x.sum(0) + 1) - special.gammaln(x + 1).sum(0)

    yield Case("multinomial of 4", "multinomial", {"probs": probs}, linear(np.copy, np.log(probs).T, zeros, ways))
    on = rng.uniform(0.3, 0.7, (len(level), 40))
    bits = {"symbols": [[0, 1]] * 40, "emission": np.stack([1 - on, on], -1).tolist()}
    yield Case(
        "40 of 0 and 1", ["categorical"] * 40, {}, linear(np.copy, special.logit(on).T, np.log1p(-on).sum(1)), more=bits
    )
    for d in (13, 40):
        means = rng.normal(size=(len(level), d)) / 2
        covariance = np.array([np.cov(rng.normal(size=(d, 4 * d))) for _ in level])
        whiteners = np.linalg.cholesky(np.linalg.inv(covariance))
        own = (means, whiteners, -np.linalg.slogdet(2 * np.pi * covariance)[1] / 2)

        def prepare(x: Any, own: Any = own) -> Prepared:
            return peers.covarying, x.reshape(-1, x.shape[-1]), own, 0

        yield Case(f"{d} with full covariance", "gaussian", {"mean": means, "covariance": covariance}, prepare)


def regressions(level: Any) -> Iterator[Case]:
    ones, mean, log, gammaln = np.ones_like(level), 3 * np.exp(level / 8), np.log, special.gammaln
    counts, slopes = np.arange(MOST_COUNT)[:, None] * ones, np.outer(ones, [0.2, -0.1])

    def peer(name: str, covariates: str) -> Callable[[Any], Prepared]:
        _, family, intercept, constant = kinds[name]

        def prepare(x: Any) -> Prepared:
            y, coef = x[..., 0], np.column_stack([intercept, slopes] if covariates else [intercept])
            if covariates == "ar":
                x = np.stack([y, np.roll(y, 1, 1), np.roll(y, 2, 1)], -1)
            rows = np.column_stack(
                [y.ravel(), log(abs(y.ravel()) + 1e-300), np.ones(y.size), *x.reshape(y.size, -1).T[1:]]
            )
            tables = np.array([constant * np.ones_like(counts), special.digamma(counts + 9)])
            return peers.regression, rows, (family, coef, np.column_stack([ones, 9 * ones]), tables), 0

        return prepare

    normal, student = {"mean": level, "variance": ones}, {"location": level, "scale": ones, "df": 9 * ones}
    rising = gammaln(counts + 9) - gammaln(9) - counts * log(9)
    kinds: dict[str, Any] = {
        "gaussian": (normal, peers.NORMAL, level, stats.norm.logpdf(0)),
        "student": (student, peers.STUDENT, level, stats.t.logpdf(0, 9)),
        "poisson": ({"rate": mean}, peers.POISSON, log(mean), -gammaln(counts + 1)),
        "negbin": ({"mean": mean, "size": 9 * ones}, peers.NEGBIN, log(mean), rising - gammaln(counts + 1)),
        "gamma": ({"mean": mean, "sd": mean / 3}, peers.GAMMA, log(mean), 9 * log(9) - gammaln(9)),
    }
    yield Case("student", "student", student, peer("student", ""), True)
    for name, (emission, *_) in kinds.items():
        newton, inputs = name != "gaussian", {"inputs": ["a", "b"]}
        yield Case(f"{name} on 2 inputs", name, emission | {"coef": slopes}, peer(name, "coef"), newton, inputs)
        if name in ("gaussian", "student"):
            yield Case(f"{name} on 2 lags", name, emission | {"ar": slopes}, peer(name, "ar"), newton)


def cases(states: int) -> Iterator[Case]:
    level = 3.0 * np.arange(states)
    for kind in (one_channel, several_channels, regressions):
        yield from kind(level)


def sample(case: Case, states: int, sequences: int) -> tuple[sqlite3.Connection, Any]:
    """Returns a database with the model 1 and the table sequences(obs), and that table as an array."""
    db, document, rng = connect(), case.document(states), np.random.default_rng(1)
    scalar(db, "SELECT hmm_init() + hmm_config('threads', 1)")
    db.execute("INSERT INTO hmm_save VALUES ('model', ?)", [json.dumps(document)])
    if case.family == "multinomial":  # whose own samples are draws of one
        document |= {"family": "poisson", "emission": [{"rate": (20 * p).tolist()} for p in case.emission["probs"]]}
    db.execute("CREATE TABLE sequences (obs TEXT)")
    for seed in range(sequences):
        future = json.dumps(rng.normal(size=(LENGTH, 2)).tolist()) if "inputs" in document else LENGTH
        db.execute("INSERT INTO sequences SELECT hmm_sample(?, ?, ?) -> 'obs'", [json.dumps(document), future, seed])
    steps = [json.loads(obs) for (obs,) in db.execute("SELECT obs FROM sequences")]
    return db, np.array(steps, dtype=float).reshape(sequences, LENGTH, -1)


def fit(db: sqlite3.Connection, updates: int, **options: Any) -> float:
    chosen = json.dumps({"init": 1, "max_iter": updates, "tol": 0} | options)
    return float(scalar(db, "SELECT hmm_fit(obs, ?) ->> '$.fit.log_likelihood' FROM sequences", chosen))


def iteration(case: Case, states: int, sequences: int) -> tuple[float, float]:
    """Returns our time and the peer's, in nanoseconds per step."""
    db, x = sample(case, states, sequences)
    peer, data, params, base = case.prepare(x)
    document, data, length = case.document(states), np.ascontiguousarray(data), LENGTH
    if "ar" in case.emission:  # the peer starts where the lags are known
        data, length = data.reshape(sequences, LENGTH, -1)[:, 2:].reshape(-1, data.shape[1]), LENGTH - 2
        document["start"] = document["start"] @ np.linalg.matrix_power(document["transition"], 2)
    loop = partial(peers.e_step, peer, data, length, document, *params)
    agree(fit(db, 0), loop() + base, case.name)
    none, many, theirs = side_by_side(partial(fit, db, 0), partial(fit, db, UPDATES), loop, rounds=3)
    return (many - none) / UPDATES / sequences / LENGTH * 1e9, theirs / sequences / LENGTH * 1e9


def iterations() -> None:
    table(
        "One EM iteration on one thread, against a numba loop on arrays (ns per step: ours / numba)",
        *("Emission", "Newton steps", "3 states", "Ratio", "8 states", "Ratio", "Ten times the rows"),
    )
    with threadpool_limits(1):
        for few, many in zip(cases(3), cases(8), strict=True):
            count = 4 if few.name[0].isdigit() else 12  # of sequences, which are fewer where the channels are many
            small, large, longer = iteration(few, 3, count), iteration(many, 8, count), iteration(few, 3, 10 * count)
            cells = [
                cell
                for ours, theirs in (small, large)
                for cell in (f"{ours:,.1f} / {theirs:,.0f}", speedup(theirs / ours))
            ]
            row([few.name, "Yes" if few.newton else "No", *cells, times_as_long(10 * longer[0] / small[0])])


def column_times(case: Case, states: int, sequences: int) -> list[float]:
    """Returns the nanoseconds for a row of state, p_value, residual and expected."""
    db, x = sample(case, states, sequences)
    names = ", ".join(f"x{c}" for c in range(x.shape[-1]))
    db.execute(f"CREATE TABLE readings (t INTEGER PRIMARY KEY, {names})")
    rows = x.reshape(-1, x.shape[-1]).astype(int if "categorical" in case.family else float).tolist()
    db.executemany(f"INSERT INTO readings VALUES (NULL{', ?' * x.shape[-1]})", rows)

    def read(column: str) -> None:
        db.execute(f"CREATE VIRTUAL TABLE temp.decoded USING hmm(readings, model=1, time=t, value=({names}))")
        scalar(db, f"SELECT count({column}) FROM decoded")
        db.execute("DROP TABLE decoded")

    runs = (partial(read, column) for column in ("state", "p_value", "residual", "expected"))
    return [seconds / len(rows) * 1e9 for seconds in side_by_side(*runs, rounds=2)]


def columns() -> None:
    table(
        "Columns of a decoded table, as multiples of the time of state (3 states / 8 states)",
        *("Emission", "state (ns per row)", "p_value", "residual", "expected"),
    )
    for few, many in zip(cases(3), cases(8), strict=True):
        both = column_times(few, 3, 10), column_times(many, 8, 10)
        ratios = [" / ".join(times_as_long(times[i] / times[0]) for times in both) for i in (1, 2, 3)]
        row([few.name, " / ".join(f"{times[0]:,.0f}" for times in both), *ratios])


def standard_errors() -> None:
    table(
        "Standard errors of a Gaussian model, on 20,000 rows", "States", "Parameters", "Time (s)", "Iterations for each"
    )
    for states in (2, 4, 8, 15):
        db, _ = sample(next(cases(states)), states, 10)
        db.execute("INSERT INTO hmm_save SELECT 'model', hmm_fit(obs, '{\"init\": 1}') FROM sequences")
        count = scalar(db, "SELECT hmm_model(1) ->> '$.fit.parameters'")
        runs = partial(fit, db, 1), partial(fit, db, 1, std_errors=True), partial(fit, db, 1 + UPDATES)
        plain, with_errors, longer = side_by_side(*runs, rounds=2)
        took = with_errors - plain
        row([states, count, f"{took:.3f}", f"{took / count / ((longer - plain) / UPDATES):.0f}"])


def emissions() -> None:
    for measure in (iterations, columns, standard_errors):
        measure()
