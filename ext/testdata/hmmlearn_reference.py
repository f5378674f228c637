"""Writes hmmlearn_reference.json: data, starting models, and hmmlearn's models after ten iterations."""

import json
import logging
from pathlib import Path

import numpy as np
from hmmlearn import hmm

STATES, CHANNELS, COMPONENTS, LENGTHS = 3, 2, 2, [70, 1, 49]
COMMON = {"init_params": "", "n_iter": 10, "tol": -np.inf}
rng = np.random.default_rng(1)
logging.getLogger("hmmlearn").setLevel(logging.ERROR)


def normal(mean, covariance, kind):
    if kind in ("full", "tied"):
        return {"mean": mean.tolist(), "covariance": covariance.tolist()}
    return {"mean": mean.tolist(), "variance": np.broadcast_to(covariance, CHANNELS).tolist()}


def emissions(model):
    if isinstance(model, hmm.CategoricalHMM):
        return {"emission": model.emissionprob_.tolist()}
    if isinstance(model, hmm.PoissonHMM):
        return {"family": "poisson", "emission": [{"rate": rates} for rates in model.lambdas_.tolist()]}
    kind, states = model.covariance_type, []
    for i in range(STATES):
        if isinstance(model, hmm.GaussianHMM):
            states.append(normal(model.means_[i], model._covars_ if kind == "tied" else model._covars_[i], kind))
            continue
        covariances = [model.covars_[i]] * COMPONENTS if kind == "tied" else model.covars_[i]
        components = [normal(*pair, kind) for pair in zip(model.means_[i], covariances, strict=True)]
        states.append({"weights": model.weights_[i].tolist(), "components": components})
    return {"family": "gaussian", "emission": states}


def document(model):
    return {"start": model.startprob_.tolist(), "transition": model.transmat_.tolist()} | emissions(model)


def fit_mixture(model, steps):
    """GMMHMM measures covariances about the means from before the update. EM calls for the new ones."""
    model.n_iter = 1
    for _ in range(10):
        old = model.means_.copy()
        model.fit(steps, LENGTHS)
        moved = model.means_ - old
        outer = moved[..., :, None] * moved[..., None, :]
        model.covars_ -= {
            "diag": moved**2,
            "spherical": (moved**2).mean(-1),
            "full": outer,
            "tied": (model.weights_[..., None, None] * outer).sum(1),
        }[model.covariance_type]


def case(name, model, steps, **options):
    model.startprob_, model.transmat_ = rng.dirichlet([5] * STATES), rng.dirichlet([5] * STATES, STATES)
    options["init"] = document(model)
    if isinstance(model, hmm.GMMHMM):
        fit_mixture(model, steps)
    else:
        model.fit(steps, LENGTHS)
    rows = steps.ravel() if steps.shape[1] == 1 else steps
    return {
        "name": name,
        "sequences": [part.tolist() for part in np.split(rows, np.cumsum(LENGTHS)[:-1])],
        "options": options | {"max_iter": 10, "tol": 0, "smoothing": 0},
        "fitted": document(model),
        "log_likelihood": model.score(steps, LENGTHS),
    }


def cases():
    levels = (np.arange(sum(LENGTHS)) // 10 % STATES)[:, None]
    model = hmm.CategoricalHMM(STATES, n_features=4, **COMMON)
    model.emissionprob_ = rng.dirichlet([5] * 4, STATES)
    yield case("categorical", model, levels + rng.integers(0, 2, levels.shape))

    model = hmm.PoissonHMM(STATES, **COMMON)
    model.lambdas_ = rng.uniform(2, 9, (STATES, CHANNELS))
    yield case("poisson", model, rng.poisson(2 + levels * [3, 1]))

    steps = np.round(levels * [2, -1] + rng.normal(size=(len(levels), CHANNELS)), 3)
    centers = np.arange(STATES)[:, None] * [2, -1]
    for kind, unit in (("diag", np.ones(2)), ("spherical", 1), ("full", np.eye(2)), ("tied", np.eye(2))):
        model = hmm.GaussianHMM(STATES, covariance_type=kind, covars_prior=0, **COMMON)
        model.n_features, model.means_ = CHANNELS, centers + rng.normal(size=centers.shape) / 2
        model.covars_ = 2.0 * (unit if kind == "tied" else np.array([unit] * STATES))
        yield case(f"gaussian {kind}", model, steps, covariance=kind)

        model = hmm.GMMHMM(STATES, COMPONENTS, covariance_type=kind, **COMMON)
        model.weights_ = rng.dirichlet([9] * COMPONENTS, STATES)
        model.means_ = centers[:, None] + rng.normal(size=(STATES, COMPONENTS, CHANNELS)) / 2
        model.covars_ = 2.0 * np.array([unit if kind == "tied" else [unit] * COMPONENTS] * STATES)
        yield case(f"mixture {kind}", model, steps, covariance=kind)


Path(__file__).with_suffix(".json").write_text("[\n" + ",\n".join(map(json.dumps, cases())) + "\n]\n")
