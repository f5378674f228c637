"""One E-step in numba for each kind of emission. Each has its densities and its counts; the recursion is shared.

A peer is given all that does not change between iterations, such as logs of the data, ready made.
"""

import math
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

compiled = numba.njit(fastmath=True, error_model="numpy", cache=True)
NORMAL, STUDENT, POISSON, NEGBIN, GAMMA = range(5)


@compiled
def smooth(emission: Any, gamma: Any, start: Any, transition: Any, pairs: Any) -> float:
    """Scaled forward-backward. It fills gamma, adds to pairs, and returns the log-likelihood."""
    steps, n = emission.shape
    scales, beta, later, total = np.empty(steps), np.ones(n), np.empty(n), 0.0
    for t in range(steps):
        scale = 0.0
        for j in range(n):
            entering = start[j] if t == 0 else 0.0
            for i in range(n if t > 0 else 0):
                entering += gamma[t - 1, i] * transition[i, j]
            gamma[t, j] = entering * emission[t, j]
            scale += gamma[t, j]
        scales[t] = 1 / scale
        total += np.log(scale)
        for j in range(n):
            gamma[t, j] *= scales[t]
    for t in range(steps - 1, -1, -1):
        for j in range(n):
            gamma[t, j] *= beta[j]
            later[j] = emission[t, j] * beta[j] * scales[t]
        for i in range(n if t > 0 else 0):
            back = 0.0
            for j in range(n):
                back += transition[i, j] * later[j]
                pairs[i, j] += gamma[t - 1, i] * later[j]
            beta[i] = back
    return total


@compiled
def linear(x: Any, out: Any, chain: Any, coef: Any, constant: Any) -> Any:
    """An exponential family, given its sufficient statistics."""
    (emission, gamma), sums = out, np.zeros((len(coef), x.shape[1] + 1))
    for t in range(len(x)):
        for j in range(len(coef)):
            log = constant[j]
            for k in range(x.shape[1]):
                log += coef[j, k] * x[t, k]
            emission[t, j] = np.exp(log)
    total = smooth(emission, gamma, *chain)
    for t in range(len(x)):
        for j in range(len(coef)):
            share = gamma[t, j]
            sums[j, -1] += share
            for k in range(x.shape[1]):
                sums[j, k] += share * x[t, k]
    return total, sums


@compiled
def lookup(x: Any, out: Any, chain: Any, table: Any) -> Any:
    """Symbols or counts, given the probabilities of each."""
    (emission, gamma), sums = out, np.zeros_like(table)
    for t in range(len(x)):
        for j in range(table.shape[1]):
            emission[t, j] = table[x[t], j]
    total = smooth(emission, gamma, *chain)
    for t in range(len(x)):
        for j in range(table.shape[1]):
            sums[x[t], j] += gamma[t, j]
    return total, sums


@compiled
def mixture(x: Any, out: Any, chain: Any, norms: Any, means: Any, curvatures: Any) -> Any:
    (emission, gamma), (n, parts) = out, means.shape
    own, sums = np.empty((len(x), n, parts)), np.zeros((n, parts, 3))
    for t in range(len(x)):
        for j in range(n):
            density = 0.0
            for k in range(parts):
                own[t, j, k] = norms[j, k] * np.exp(curvatures[j, k] * (x[t] - means[j, k]) ** 2)
                density += own[t, j, k]
            emission[t, j] = density
    total = smooth(emission, gamma, *chain)
    for t in range(len(x)):
        for j in range(n):
            ratio = gamma[t, j] / emission[t, j]
            for k in range(parts):
                share = ratio * own[t, j, k]
                sums[j, k, 0] += share
                sums[j, k, 1] += share * x[t]
                sums[j, k, 2] += share * x[t] ** 2
    return total, sums


@compiled
def covarying(x: Any, out: Any, chain: Any, means: Any, whiteners: Any, constant: Any) -> Any:
    """Full covariance. It forms whole matrices by BLAS, which is faster than loops over their triangles."""
    emission, gamma = out
    for j in range(len(means)):
        z = (x - means[j]) @ whiteners[j]
        for t in range(len(x)):
            distance = 0.0
            for c in range(x.shape[1]):
                distance += z[t, c] ** 2
            emission[t, j] = np.exp(constant[j] - distance / 2)
    total = smooth(emission, gamma, *chain)
    weighted, scatters = np.empty_like(x), np.empty_like(whiteners)
    for j in range(len(means)):
        for t in range(len(x)):
            for c in range(x.shape[1]):
                weighted[t, c] = gamma[t, j] * x[t, c]
        scatters[j] = weighted.T @ x
    return total, (scatters, gamma.T @ x)


@compiled
def regression(x: Any, out: Any, chain: Any, family: int, coef: Any, spread: Any, tables: Any) -> Any:
    """x has the value, its log, 1 and the covariates. spread has a scale and a shape for each state.

    tables has the constant of each state's log density and that of its shape's score, by count if they depend on it.
    """
    (emission, gamma), (n, p) = out, coef.shape
    etas, kept, squares, scores = np.empty_like(gamma), np.empty_like(gamma), np.zeros((n, p, p + 1)), np.zeros((n, 2))
    for t in range(len(x)):
        y, at = x[t, 0], int(x[t, 0]) if family in (POISSON, NEGBIN) else 0
        for j in range(n):
            eta, scale, shape = 0.0, spread[j, 0], spread[j, 1]
            for k in range(p):
                eta += coef[j, k] * x[t, 2 + k]
            etas[t, j] = mean = eta if family <= STUDENT else np.exp(eta)
            if family == NORMAL:
                log = -0.5 * ((y - eta) / scale) ** 2
            elif family == STUDENT:
                kept[t, j] = np.log(1 + ((y - eta) / scale) ** 2 / shape)
                log = -(shape + 1) / 2 * kept[t, j]
            elif family == POISSON:
                log = y * eta - mean
            elif family == NEGBIN:
                kept[t, j] = np.log(1 + mean / shape)
                log = y * eta - (y + shape) * kept[t, j]
            else:
                kept[t, j] = x[t, 1] - eta - y / mean
                log = shape * kept[t, j] - x[t, 1]
            emission[t, j] = np.exp(tables[0, at, j] + log)
    total = smooth(emission, gamma, *chain)
    for t in range(len(x)):
        y, at = x[t, 0], int(x[t, 0]) if family in (POISSON, NEGBIN) else 0
        for j in range(n):
            mean, shape, weight, miss = etas[t, j], spread[j, 1], 1.0, y - etas[t, j]
            if family == STUDENT:
                weight = (shape + 1) / (shape + (miss / spread[j, 0]) ** 2)
            elif family > STUDENT:
                weight = mean if family == POISSON else mean / (1 + mean / shape) if family == NEGBIN else 1.0
                miss /= mean
            if family not in (NORMAL, POISSON):
                scores[j, 0] += gamma[t, j] * (tables[1, at, j] - kept[t, j])
            weight *= gamma[t, j]
            scores[j, 1] += weight * miss * miss
            for a in range(p):
                term = weight * x[t, 2 + a]
                squares[j, a, p] += term * miss
                for b in range(a + 1):
                    squares[j, a, b] += term * x[t, 2 + b]
    return total, (squares, scores)


def e_step(peer: Callable[..., Any], x: Any, length: int, document: dict[str, Any], *params: Any) -> float:
    """Returns the log-likelihood of equally long sequences."""
    start, transition = np.array(document["start"]), np.array(document["transition"])
    out, pairs = (np.empty((length, len(start))), np.empty((length, len(start)))), np.zeros_like(transition)
    return math.fsum(
        peer(x[at : at + length], out, (start, transition, pairs), *params)[0] for at in range(0, len(x), length)
    )
