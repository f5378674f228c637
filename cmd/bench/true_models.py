"""Draws a true model from a seed, and rows from it, with the traits that make real data hard to fit."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from harness import scalar

type Document = dict[str, Any]
MOST_VALUES = 400_000  # rows times channels
MOST_ROWS, MOST_ROWS_WITH_DURATIONS, LEAST_ROWS_OF_A_STATE = 200_000, 20_000, 10
LEAST_SEQUENCES = 30  # with moves or clusters
MOST_ROWS_WITH_OWN_MATRICES = 4000  # with inputs in real time, each row has a matrix exponential or a power
FINE_STEPS = 1000  # for each row, where rows that count steps come in bursts
REAL_TIMES = ("step", "continuous time")


@dataclass
class Case:
    rng: np.random.Generator
    states: int
    rows: int
    traits: list[str] = field(default_factory=list)
    model: Document = field(default_factory=dict)
    options: Document = field(default_factory=dict)  # what a user would have to say, but for the number of states
    channels: int = 1
    glitches: int = 0
    counts: tuple[Any, int] | None = None  # of states, left open and given, where a structure has a say in them
    longest: int = 0  # of a sequence, likewise
    sequences: list[str] = field(default_factory=list)

    def has(self, trait: str, chance: float) -> bool:
        """Gives the case a trait, by chance."""
        if self.rng.random() < chance:
            self.traits.append(trait)
        return trait in self.traits

    def between(self, low: float, high: float, size: Any = None) -> Any:
        return np.exp(self.rng.uniform(np.log(low), np.log(high), size))

    def pick[T](self, weights: dict[T, float]) -> T:
        chances = np.array(list(weights.values()))
        return list(weights)[self.rng.choice(len(chances), p=chances / chances.sum())]


def levels(case: Case) -> Any:
    """Returns a level for each state, in standard deviations."""
    gaps = case.rng.uniform(0.7, 2, case.states) if "overlapping" in case.traits else case.between(2.5, 8, case.states)
    return case.rng.permutation(gaps.cumsum())


def centres_and_spreads(case: Case) -> tuple[Any, Any]:
    if case.has("scales 1,000 apart", 0.15):
        centres = case.between(1, 1000, case.states)
        centres[:2] = (1, 1000)[: case.states]
        return centres, centres / 10
    spreads = case.between(0.6, 1.6, case.states)
    if case.states <= 3 and case.has("only the spread differs", 0.15):
        return np.full(case.states, 100), case.between(2, 4) ** np.arange(case.states)
    return levels(case) + case.rng.uniform(0, 10), spreads


def each(**columns: Any) -> list[Document]:
    lists = [np.asarray(column).tolist() for column in columns.values()]
    return [dict(zip(columns, state, strict=True)) for state in zip(*lists, strict=True)]


def gaussian(case: Case) -> list[Document]:
    mean, sd = centres_and_spreads(case)
    return each(mean=mean, variance=sd**2)


def many_channels(case: Case) -> list[Document]:
    case.channels = round(case.between(2, 40))
    telling = 1 if case.has("one telling channel", 0.3) else case.channels
    mean, distance = np.zeros((case.states, case.channels)), 1 if "overlapping" in case.traits else 4
    mean[:, :telling] = case.rng.normal(0, distance / telling**0.5, (case.states, telling))
    if telling == 1:
        mean[:, 0] = levels(case)
    units = case.between(0.01, 100, case.channels)
    if not case.has("full covariance", 0.3):
        return each(mean=mean * units, variance=case.between(0.7, 1.4, mean.shape) * units**2)
    case.options["covariance"] = "full"
    factors = case.rng.normal(0, 0.6, (*mean.shape, 2))
    covariance = factors @ factors.transpose(0, 2, 1) + np.eye(case.channels)
    return each(mean=mean * units, covariance=covariance * np.outer(units, units))


def mixture(case: Case) -> list[Document]:
    case.options["components"] = 2
    shares = case.rng.uniform(0.2, 0.8, case.states)
    components = [each(mean=[x, x + case.rng.uniform(2, 10)], variance=case.between(0.5, 2, 2)) for x in levels(case)]
    return [{"weights": [p, 1 - p], "components": c} for p, c in zip(shares, components, strict=True)]


def regression(case: Case) -> list[Document]:
    case.model["inputs"] = case.options["regress_on"] = ["x"]
    slopes, mean = case.rng.normal(0, 2, case.states), levels(case) * case.rng.integers(2)
    return each(mean=mean, variance=case.between(0.4, 2.5, case.states), coef=each(x=slopes))


def lags(case: Case) -> list[Document]:
    case.options["lags"] = 1
    ar = case.rng.uniform(-0.3, 0.95, case.states)
    return each(mean=levels(case) * (1 - ar), variance=case.between(0.3, 3, case.states), ar=ar[:, None])


def vector_lags(case: Case) -> list[Document]:
    case.channels, case.options["lags"], case.options["covariance"] = int(case.rng.integers(2, 5)), 1, "full"
    case.traits.append("full covariance")
    shape = (case.states, case.channels, case.channels)
    ar, factors = case.rng.normal(0, 1, shape), case.rng.normal(0, 0.6, shape)
    ar *= (case.rng.uniform(0.3, 0.9, case.states) / np.linalg.norm(ar, 2, axis=(1, 2)))[:, None, None]
    level = np.outer(levels(case), case.rng.normal(0, 0.7, case.channels)) * case.rng.integers(2)
    covariance = factors @ factors.transpose(0, 2, 1) + np.eye(case.channels) / 2
    return each(mean=level - np.einsum("sab,sb->sa", ar, level), covariance=covariance, ar=ar[:, None])


def choices(case: Case) -> list[Document]:
    case.model["inputs"] = case.options["regress_on"] = ["x"]
    symbols, bias = int(case.rng.integers(2, 6)), case.rng.integers(2)
    probs = case.rng.dirichlet(np.full(symbols, 2 if bias else 200), case.states)
    slopes = case.rng.normal(0, 1 if "overlapping" in case.traits else 2.5, probs.shape)
    return [
        {str(symbol): p for symbol, p in enumerate(own.tolist())} | {"coef": each(x=c - c[0])}
        for own, c in zip(probs, slopes, strict=True)
    ]


def lognormal_regression(case: Case) -> list[Document]:
    logs = regression(case)
    return [{"log_mean": e["mean"] / 4, "log_sd": e["variance"] ** 0.5 / 4, "coef": [e["coef"]["x"] / 4]} for e in logs]


def student(case: Case) -> list[Document]:
    location, scale = centres_and_spreads(case)
    return each(location=location, scale=scale, df=case.between(2.5, 20, case.states))


def gamma(case: Case) -> list[Document]:
    mean, sd = centres_and_spreads(case)
    if case.has("a mass at zero", 0.25):
        return each(mean=mean, sd=sd, zero=case.rng.uniform(0.05, 0.7, case.states))
    return each(mean=mean, sd=sd)


def lognormal(case: Case) -> list[Document]:
    unit = case.between(0.03, 0.3)
    return each(log_mean=levels(case) * unit, log_sd=case.between(0.6, 1.6, case.states) * unit)


def beta(case: Case) -> list[Document]:
    level = levels(case)
    span = level.max() + 4
    return each(mean=(level + 1) / span, precision=case.between(0.1, 0.4, case.states) * span**2 + 2)


def vonmises(case: Case) -> list[Document]:
    level = levels(case)
    unit = 2 * np.pi / (level.max() + 2)
    return each(mean=level * unit - np.pi, concentration=case.between(0.5, 2, case.states) / unit**2)


def counts(case: Case) -> Any:
    return case.between(0.5, 500, case.states) if case.has("scales 1,000 apart", 0.25) else (levels(case) / 2) ** 2


def poisson(case: Case) -> list[Document]:
    if case.has("a mass at zero", 0.25):
        case.options["zero"] = True
        return each(rate=counts(case), zero=case.rng.uniform(0.05, 0.9, case.states))
    return each(rate=counts(case))


def negbin(case: Case) -> list[Document]:
    return each(mean=counts(case), size=case.between(3, 100, case.states))


def shares(case: Case, count: int) -> Any:
    probs = case.rng.dirichlet(np.full(count, 2 if "overlapping" in case.traits else 0.3), case.states) + 1e-4 / count
    return probs / probs.sum(axis=1, keepdims=True)


def categorical(case: Case) -> list[Any]:
    return list(shares(case, max(case.states, round(case.between(3, 200)))).tolist())


def multinomial(case: Case) -> list[Document]:
    case.channels = max(case.states, round(case.between(3, 12)))
    return each(probs=shares(case, case.channels))


def scores(case: Case) -> list[Document]:
    """Returns normal channels of which each state raises its own. Their values become scores once they are drawn."""
    case.channels = case.states = max(2, case.states)
    raised = case.between(0.5, 1.5) if "overlapping" in case.traits else case.between(1.5, 5)
    return each(mean=raised * np.eye(case.states), variance=np.ones((case.states, case.states)))


def as_scores(case: Case, values: Any) -> None:
    values *= case.model.pop("emission")[0]["mean"][0]
    if case.has("a classifier", 0.5):
        odds = np.exp(values - values.max(axis=1, keepdims=True))
        values[:] = np.round(odds / odds.sum(axis=1, keepdims=True), case.pick({2: 1, 4: 1, 16: 1}))
    case.model["family"] = case.options["family"] = "classifier" if "a classifier" in case.traits else "scores"


def mixed_families(case: Case) -> list[Any]:
    case.channels = 3
    parts = gaussian(case), each(rate=case.between(1, 10, case.states)), each(mean=levels(case), sd=[2] * case.states)
    return [list(state) for state in zip(*parts, strict=True)]


# Each kind of emission, with its family and how often it is drawn.
EMISSIONS: dict[Callable[[Case], list[Any]], tuple[Any, float]] = {
    gaussian: ("gaussian", 5),
    many_channels: ("gaussian", 4),
    mixture: ("gaussian", 1),
    regression: ("gaussian", 1),
    lags: ("gaussian", 1),
    vector_lags: ("gaussian", 1),
    choices: ("categorical", 1),
    lognormal_regression: ("lognormal", 0.5),
    categorical: ("categorical", 3),
    scores: ("gaussian", 1),
    mixed_families: (["gaussian", "poisson", "gamma"], 1),
    **{f: (f.__name__, 1) for f in (student, gamma, lognormal, beta, vonmises, poisson, negbin, multinomial)},
}


def draw_clusters(case: Case) -> Any:
    """Returns the cluster of each state. Their states may emit alike, and then differ only in their moves."""
    counts = [count for count in (2, 3, 4) if case.states % count == 0]
    if not counts or "scores" in case.traits or not case.has("clusters", 0.15):
        return np.zeros(case.states, int)
    count = case.options["clusters"] = int(case.rng.choice(counts))
    size = case.states // count
    case.counts, case.model["clusters"] = ("auto", size), np.arange(case.states).reshape(count, size).tolist()
    if size > 1 and case.has("clusters that emit alike", 0.3):
        case.model["emission"] = case.model["emission"][:size] * count
    return np.arange(case.states) // size


def draw_structure(case: Case, jumps: Any) -> Any:
    """Rules out some jumps, and returns the states in which a sequence may begin."""
    cluster = draw_clusters(case)
    size = int((cluster == 0).sum())
    place, allowed = np.arange(case.states) % size, np.ones((size, size), bool)
    if size > 1 and "categorical" in case.traits and case.has("observed", 0.3):
        case.model["emission"], case.options["observed"] = np.eye(size)[place].tolist(), True
        case.counts = (size, size)
    if size > 1 and case.has("moves", 0.15):
        kind = case.pick({"forward": 1, "next": 1, "named": size > 2 and "scores" not in case.traits})
        allowed = np.triu(allowed) if kind == "forward" else np.eye(size, k=1, dtype=bool)
        case.options["moves"] = kind
        if kind == "named":
            allowed |= case.rng.random((size, size)) < 1 / size
            case.options["moves"] = {i: np.flatnonzero(row).tolist() for i, row in enumerate(allowed)}
            case.counts = (size, size)
            if cluster.any():
                case.model["states"] = [f"{c}:{i}" for c, i in zip(cluster, place, strict=True)]
                case.model["clusters"] = np.reshape(case.model["states"], (-1, size)).tolist()
    jumps *= np.kron(np.eye(case.states // size), allowed)
    if "moves" in case.traits and case.has("a first state", 0.5):
        case.options["start"] = "first"
        return place == 0
    return np.ones(case.states)


def draw_chain(case: Case, time: str) -> None:
    n, rng = case.states, case.rng
    stays = case.between(1.2, 3, n) if case.has("short stays", 0.15) else case.between(4, 60) * case.between(1, 4, n)
    if time in REAL_TIMES and case.has("bursts", 0.4) and time == "step":
        stays *= FINE_STEPS
    jumps = rng.dirichlet(np.ones(n), n) + 1e-3
    if n > 2 and case.has("a rare state", 0.2):
        jumps[:, -1] = case.between(0.003, 0.03)
    np.fill_diagonal(jumps, 0)
    start = draw_structure(case, jumps)
    never_left = ~jumps.any(axis=1)
    np.fill_diagonal(jumps, never_left)
    jumps /= jumps.sum(axis=1, keepdims=True)
    if "moves" in case.traits or "clusters" in case.traits:  # which show only in many sequences
        stays_of_a_sequence = n / case.options.get("clusters", 1) * case.between(0.7, 3)
        case.longest = round(np.clip(stays_of_a_sequence * np.median(stays), 8, 300))
        start = start * case.between(1, 5, n)
    else:
        start = jumps.mean(axis=0)
    case.model["start"] = (start / start.sum()).tolist()
    case.model["transition"] = (jumps / stays[:, None] + np.diag(1 - 1 / stays)).tolist()
    if time == "step":
        case.model["step"] = case.options["step"] = 1
    elif time == "continuous time":
        del case.model["transition"]
        case.model["rates"], case.options["time"] = (jumps * (1 - np.eye(n)) / stays[:, None]).tolist(), "continuous"
    regular = time == "step" and "bursts" not in case.traits
    if time == "durations" or (regular and case.has("durations across gaps", 0.2)):
        stays[never_left] = 1
        case.model |= {"transition": jumps.tolist(), "duration": each(mean=stays, size=case.between(0.7, 50, n))}
        case.options["durations"] = True
        return
    moves = ((jumps > 0) & ~np.eye(n, dtype=bool))[..., None]
    if time == "inputs to transitions" or (time in REAL_TIMES and case.has("inputs in real time", 0.25)):
        case.model["inputs"] = case.options["transition_on"] = ["x"]
        case.model["transition_coef"] = (rng.normal(0, 1, (n, n, 1)) * moves).tolist()
    if regular and case.has("a cycle", 0.3):
        case.model["cycle"] = case.options["cycle"] = case.pick({7: 1, 24: 2, 96: 1})
        case.model["cycle_coef"] = (rng.normal(0, 1, (n, n, 2)) * moves).tolist()


def draw_gaps(case: Case, time: str, length: int) -> Any:
    gaps = case.rng.exponential(1, length)
    if "bursts" in case.traits:
        gaps = np.where(np.arange(length) % 3, 0.001, 3 * gaps)
        return np.ceil(gaps * FINE_STEPS) if time == "step" else gaps
    return np.where(case.rng.random(length) < 0.05, case.rng.geometric(0.05, length), 1) if time == "step" else gaps


def spoil(case: Case, steps: Any) -> None:
    """Does to the values what instruments do."""
    values, family = steps[:, : case.channels], case.model["family"]
    if family in ("gaussian", "student") and case.has("rounding", 0.25):
        unit = 10 ** np.floor(np.log10(np.median(np.abs(np.diff(values, axis=0)), axis=0) / 2))
        values[:] = np.round(np.round(values / unit) * unit, 10)
    if case.has("missing values", 0.2):
        values[np.repeat(case.rng.random(len(values)) < 0.15, case.rng.integers(1, 20))[: len(values)]] = np.nan
    if family in ("gaussian", "student", "gamma", "lognormal") and case.has("glitches", 0.15):
        sign = case.rng.choice([-1, 1]) if family in ("gaussian", "student") else 1
        case.glitches = int(case.rng.integers(1, 4))
        far = 100 * np.nanmax(np.abs(values[:, 0]))
        values[case.rng.choice(len(values), case.glitches, replace=False), 0] = sign * far


def sample(db: sqlite3.Connection, case: Case, time: str, length: int) -> tuple[list[Any], list[Any], list[Any]]:
    """Returns the times of each sequence, and all the steps and their states."""
    model, times, steps, path = json.dumps(case.model), list[Any](), list[Any](), list[Any]()
    for _ in range(case.rows // length):
        times.append((draw_gaps(case, time, length) + 0.0).cumsum().tolist())
        plan: Any = case.rng.normal(size=length).tolist() if "inputs" in case.model else None
        if time in REAL_TIMES:
            plan = each(t=times[-1], value=plan) if plan else times[-1]
        seed = int(case.rng.integers(2**62))
        drawn = json.loads(scalar(db, "SELECT hmm_sample(?, ?, ?)", model, json.dumps(plan) if plan else length, seed))
        steps += [step["value"] for step in drawn["obs"]] if time in REAL_TIMES else drawn["obs"]
        path += map(case.model["states"].index, drawn["path"]) if "states" in case.model else drawn["path"]
    return times, steps, path


def add_end(case: Case, paths: list[Any]) -> None:
    """Cuts about half of the sequences short, at a risk that depends on the state. With gaps the model is only near
    the truth, which is enough for a fit to start from."""
    n, model, timed = case.states, case.model, "step" in case.model or "rates" in case.model
    risk = np.minimum(case.between(0.2, 3, n) / len(paths[0]), 0.5)
    case.rows = 0
    for i, path in enumerate(paths):
        steps = json.loads(case.sequences[i])
        if (fatal := np.flatnonzero(case.rng.random(len(path) - 1) < risk[path[:-1]])).size:
            last = fatal[0] + 1
            value = steps[last]["value"] if timed else steps[last]
            value = ["end", *value[1:]] if isinstance(value, list) else "end"
            steps[last:] = [steps[last] | {"value": value} if timed else value]
        case.sequences[i], case.rows = json.dumps(steps), case.rows + len(steps)
    if "duration" in model:
        risk = np.minimum(risk * [stay["mean"] for stay in model["duration"]], 0.9)
        model["duration"] = dict(enumerate(model["duration"]))
    key = "rates" if "rates" in model else "transition"
    model[key] = dict(enumerate(np.c_[model[key] * (1 - risk[:, None]), risk].tolist()))
    for key in {"transition_coef", "cycle_coef"} & set(model):
        model[key] = {i: dict(enumerate(row)) for i, row in enumerate(model[key])}
    model |= {
        "states": [*range(n), "end"],
        "start": [*model["start"], 0],
        "emission": dict(enumerate(model["emission"])),
    }
    model["ends"] = case.options["ends"] = ["end"]
    case.counts = ("auto", n + 1)


def draw_rows(db: sqlite3.Connection, case: Case, time: str) -> None:
    most = MOST_ROWS_WITH_DURATIONS if "durations" in case.options else MOST_ROWS
    if "inputs in real time" in case.traits:
        most = MOST_ROWS_WITH_OWN_MATRICES
    most = min(most, MOST_VALUES // case.channels)
    case.rows = round(case.between(50, most))
    longest = round(case.between(8, 200)) if case.has("many sequences", 0.3) else most
    if case.longest:
        longest, case.rows = case.longest, min(most, max(case.rows, LEAST_SEQUENCES * case.longest))
    # From the truth, a state with fewer rows shrinks onto them, and gains a likelihood that means nothing.
    least = LEAST_ROWS_OF_A_STATE + (2 * case.channels if "full covariance" in case.traits else 0)
    while True:
        length = min(case.rows, longest)
        times, drawn, path = sample(db, case, time, length)
        if case.rows == most or np.bincount(path, minlength=case.states).min() >= least:
            break
        case.rows = min(2 * case.rows, most)
    steps = np.array([list(s.values()) if isinstance(s, dict) else s for s in drawn], float).reshape(len(drawn), -1)
    if "scores" in case.traits:
        as_scores(case, steps[:, : case.channels])
    spoil(case, steps)
    for t, part in zip(times, np.split(steps, len(times)), strict=True):
        values = (part[:, 0] if steps.shape[1] == 1 else part).astype(object)
        if case.model["family"] == "categorical":
            values.reshape(length, -1)[:, 0] = [None if np.isnan(x) else int(x) for x in part[:, 0]]
        case.sequences.append(json.dumps(each(t=t, value=values) if time in REAL_TIMES else values.tolist()))
    plain = not {"scores", "clusters", "moves", "observed", "glitches"} & set(case.traits)
    if plain and len(times) >= LEAST_SEQUENCES and case.has("ends", 0.4):
        add_end(case, np.split(np.array(path), len(times)))


def draw(db: sqlite3.Connection, seed: int) -> Case:
    case = Case(np.random.default_rng(seed), 0, 0)
    case.states = case.pick({1: 2, 2: 10, 3: 10, 4: 7, 5: 4, 6: 3, 7: 2, 8: 2, 9: 1, 10: 1, 11: 1, 12: 1})
    emit = case.pick({f: weight for f, (_, weight) in EMISSIONS.items()})
    times = {"plain time": 6.0, "step": 1, "continuous time": 1, "inputs to transitions": 1, "durations": 1}
    time = case.pick(times) if case.states > 1 else "plain time"
    case.traits += [emit.__name__.replace("_", " "), time]
    case.has("overlapping", 0.25)
    case.model["family"] = case.options["family"] = EMISSIONS[emit][0]
    case.model["emission"] = emit(case)
    draw_chain(case, time)
    draw_rows(db, case, time)
    return case
