"""Random models, in both our form and hmmlearn's, and tables of sequences drawn from them."""

import json
import logging
import sqlite3
from dataclasses import dataclass
from typing import Any

import numpy as np
from harness import connect
from hmmlearn import hmm

logging.getLogger("hmmlearn").setLevel(logging.ERROR)

# A shop's clickstream.
SYMBOLS = [
    *("home", "search", "results", "product", "reviews", "gallery", "compare", "wishlist"),
    *("add_to_cart", "cart", "checkout", "shipping", "payment", "confirm", "login", "logout"),
    *("signup", "account", "orders", "returns", "help", "contact", "category", "filter"),
    *("sort", "coupon", "newsletter", "share", "size_guide", "store_finder", "faq", "blog"),
]


@dataclass
class Workload:
    family: str
    document: dict[str, Any]

    @classmethod
    def random(cls, family: str, states: int, seed: int = 0) -> "Workload":
        rng = np.random.default_rng([states, seed])
        transition = 0.7 * np.eye(states) + 0.3 * rng.dirichlet(np.ones(states), states)
        document: dict[str, Any] = {
            "family": family,
            "states": [f"state_{i}" for i in range(states)],
            "start": rng.dirichlet(np.ones(states)).tolist(),
            "transition": transition.tolist(),
        }
        if family == "alike":  # the worst case for a scanner's branches
            family = document["family"] = "categorical"
            document["symbols"] = [f"/shop/item/{'x' * (i % 5)}{i}" for i in range(len(SYMBOLS))]
            document["emission"] = rng.dirichlet(np.full(len(SYMBOLS), 1000), states).tolist()
        elif family == "categorical":
            document["symbols"] = SYMBOLS
            document["emission"] = rng.dirichlet(np.ones(len(SYMBOLS)), states).tolist()
        else:
            document["emission"] = [
                {"mean": 20 + 2 * i + rng.uniform(), "variance": rng.uniform(1, 3)} for i in range(states)
            ]
        return cls(family, document)

    def peer(self, iterations: int = 1) -> Any:
        doc = self.document
        options = {"implementation": "scaling", "init_params": "", "n_iter": iterations, "tol": -np.inf}
        if self.family == "categorical":
            model = hmm.CategoricalHMM(len(doc["start"]), n_features=len(SYMBOLS), **options)
            model.emissionprob_ = np.array(doc["emission"])
        else:
            model = hmm.GaussianHMM(len(doc["start"]), covars_prior=0, **options)
            model.means_ = np.array([[e["mean"]] for e in doc["emission"]])
            model.covars_ = np.array([[e["variance"]] for e in doc["emission"]])
        model.startprob_, model.transmat_ = np.array(doc["start"]), np.array(doc["transition"])
        return model

    def store(self, rows: int, length: int, path: str = ":memory:") -> sqlite3.Connection:
        """Returns a database with this as model 1, and the table sequences(model_id, obs)."""
        db = connect(path)
        db.execute("SELECT hmm_init()").fetchall()
        db.execute("INSERT INTO hmm_save VALUES ('model', ?)", [json.dumps(self.document)])
        obs = "hmm_sample(1, ?2, i) -> 'obs'"
        if self.family == "gaussian":  # a sensor's three decimals
            obs = f"(SELECT json_group_array(round(value, 3)) FROM json_each({obs}))"
        db.execute("CREATE TABLE sequences (model_id INTEGER, obs TEXT)")
        db.execute(
            f"""INSERT INTO sequences WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?1)
                SELECT 1, {obs} FROM n""",
            [rows, length],
        )
        return db

    def read(self, db: sqlite3.Connection) -> tuple[Any, list[int]]:
        """Exports the table to the one array and the lengths that hmmlearn's batch API takes."""
        sequences = [json.loads(obs) for (obs,) in db.execute("SELECT obs FROM sequences")]
        if self.family == "categorical":
            index = {symbol: i for i, symbol in enumerate(self.document["symbols"])}
            steps = np.array([index[symbol] for sequence in sequences for symbol in sequence])
        else:
            steps = np.array([value for sequence in sequences for value in sequence])
        return steps.reshape(-1, 1), [len(sequence) for sequence in sequences]
