"""An E-step in numba for each kind of time, on one Gaussian channel. Each returns the log-likelihood first."""

from typing import Any

import numba
import numpy as np

Array = np.ndarray[Any, Any]
DEAD_AGE = 2.0**-300  # of its state's share


@numba.njit(fastmath=True)
def emissions(x: Array, means: Array, variances: Array) -> Array:
    table = np.empty((len(x), len(means)))
    norms, curvatures = 1 / np.sqrt(2 * np.pi * variances), -0.5 / variances
    for t in range(len(x)):
        for j in range(len(means)):
            table[t, j] = norms[j] * np.exp(curvatures[j] * (x[t] - means[j]) ** 2)
    return table


@numba.njit(fastmath=True, inline="always")
def add_moments(moments: Array, state: int, gamma: float, x: float) -> None:
    moments[0, state] += gamma
    moments[1, state] += gamma * x
    moments[2, state] += gamma * x * x


@numba.njit(fastmath=True)
def forward(emission: Array, start: Array, matrices: Array, which: Array) -> tuple[float, Array, Array]:
    steps, n = emission.shape
    alpha, scales, total = np.empty((steps, n)), np.empty(steps), 0.0
    for t in range(steps):
        scale = 0.0
        for j in range(n):
            entering = start[j]
            if t > 0:
                entering = 0.0
                for i in range(n):
                    entering += alpha[t - 1, i] * matrices[which[t], i, j]
            alpha[t, j] = entering * emission[t, j]
            scale += alpha[t, j]
        scales[t] = 1 / scale
        total += np.log(scale)
        for j in range(n):
            alpha[t, j] *= scales[t]
    return total, alpha, scales


@numba.njit(fastmath=True)
def steps(x: Array, gaps: Array, start: Array, transition: Array, means: Array, variances: Array) -> tuple[Any, ...]:
    """Keeps a power of the matrix for each gap, and sums the pairs by gap."""
    n, emission = len(start), emissions(x, means, variances)
    powers = np.empty((gaps.max() + 1, n, n))
    powers[0] = np.eye(n)
    for gap in range(1, len(powers)):
        powers[gap] = powers[gap - 1] @ transition
    total, alpha, scales = forward(emission, start, powers, gaps)
    beta, later, moments, pairs = np.ones(n), np.empty(n), np.zeros((3, n)), np.zeros(powers.shape)
    for t in range(len(x) - 1, -1, -1):
        for j in range(n):
            add_moments(moments, j, alpha[t, j] * beta[j], x[t])
            later[j] = emission[t, j] * beta[j] * scales[t]
        for i in range(n if t > 0 else 0):
            beta[i] = 0
            for j in range(n):
                beta[i] += powers[gaps[t], i, j] * later[j]
                pairs[gaps[t], i, j] += alpha[t - 1, i] * later[j]
    return total, pairs, moments


@numba.njit(fastmath=True)
def rates(x: Array, gaps: Array, start: Array, generator: Array, means: Array, variances: Array) -> tuple[Any, ...]:
    """Works in the basis of the generator's eigenvectors, and takes it to be symmetric, which keeps those real."""
    n, emission = len(start), emissions(x, means, variances)
    roots, right = np.linalg.eigh(generator)
    left, apart = np.linalg.inv(right), 1 / (roots.reshape(n, 1) - roots + np.eye(n))
    alpha, turned, decay = np.empty((len(x), n)), np.empty((len(x), n)), np.empty((len(x), n))
    scales, total = np.empty(len(x)), 0.0
    for t in range(len(x)):
        for p in range(n if t > 0 else 0):
            decay[t, p], turned[t, p] = np.exp(roots[p] * gaps[t]), 0.0
            for i in range(n):
                turned[t, p] += alpha[t - 1, i] * right[i, p]
        scale = 0.0
        for j in range(n):
            entering = start[j] if t == 0 else 0.0
            for p in range(n if t > 0 else 0):
                entering += turned[t, p] * decay[t, p] * left[p, j]
            alpha[t, j] = entering * emission[t, j]
            scale += alpha[t, j]
        scales[t] = 1 / scale
        total += np.log(scale)
        for j in range(n):
            alpha[t, j] *= scales[t]
    beta, later, back, moments, pairs = np.ones(n), np.empty(n), np.empty(n), np.zeros((3, n)), np.zeros((n, n))
    for t in range(len(x) - 1, -1, -1):
        for j in range(n):
            add_moments(moments, j, alpha[t, j] * beta[j], x[t])
            later[j] = emission[t, j] * beta[j] * scales[t]
        for q in range(n if t > 0 else 0):
            back[q] = 0
            for j in range(n):
                back[q] += left[q, j] * later[j]
        for i in range(n if t > 0 else 0):
            beta[i] = 0
            for q in range(n):
                beta[i] += right[i, q] * decay[t, q] * back[q]
                integral = gaps[t] * decay[t, i] if i == q else (decay[t, i] - decay[t, q]) * apart[i, q]
                pairs[i, q] += turned[t, i] * back[q] * integral
    return total, left.T @ pairs @ right.T, moments


@numba.njit(fastmath=True)
def logits(x: Array, z: Array, start: Array, odds: Array, means: Array, variances: Array) -> tuple[Any, ...]:
    """odds has the intercepts and the slopes on z. Sums the gradient and the curvature of each move's logit."""
    n, emission = len(start), emissions(x, means, variances)
    matrices = np.empty((len(x), n, n))
    for t in range(len(x)):
        for i in range(n):
            row = 0.0
            for j in range(n):
                matrices[t, i, j] = 1.0 if i == j else np.exp(odds[0, i, j] + odds[1, i, j] * z[t])
                row += matrices[t, i, j]
            for j in range(n):
                matrices[t, i, j] /= row
    total, alpha, scales = forward(emission, start, matrices, np.arange(len(x)))
    beta, later, moments, sums = np.ones(n), np.empty(n), np.zeros((3, n)), np.zeros((5, n, n))
    for t in range(len(x) - 1, -1, -1):
        for j in range(n):
            add_moments(moments, j, alpha[t, j] * beta[j], x[t])
            later[j] = emission[t, j] * beta[j] * scales[t]
        for i in range(n if t > 0 else 0):
            beta[i] = 0
            for j in range(n):
                beta[i] += matrices[t, i, j] * later[j]
            for j in range(n):
                share = alpha[t - 1, i] * matrices[t, i, j]
                residual, weight = share * (later[j] - beta[i]), share * beta[i] * (1 - matrices[t, i, j])
                sums[0, i, j] += residual
                sums[1, i, j] += residual * z[t]
                sums[2, i, j] += weight
                sums[3, i, j] += weight * z[t]
                sums[4, i, j] += weight * z[t] * z[t]
    return total, sums, moments


@numba.njit(fastmath=True)
def forward_over_ages(emission: Array, start: Array, moves: Array, ending: Array, alpha: Array) -> tuple[Any, ...]:
    """Packs each state's live ages into alpha, where those of step t and state i begin at places[t × n + i]."""
    steps, n = emission.shape
    places, live = np.zeros(steps * n + 1, np.int64), np.zeros(n, np.int64)
    scales, entering, leaving, scale, total = np.empty(steps), start.copy(), np.empty(n), 1.0, 0.0
    for t in range(steps):
        everything = 0.0
        for i in range(n):
            at, factor, hazard = places[t * n + i], emission[t, i] * scale, ending[i]
            own, old = alpha[at : at + live[i] + 1], alpha[places[max(0, t - 1) * n + i] :]
            own[0] = entering[i] * factor
            share, leaves = own[0], own[0] * hazard[0]
            for age in range(live[i]):
                aged = old[age] * (1 - hazard[age]) * factor
                own[age + 1] = aged
                share += aged
                leaves += aged * hazard[age + 1]
            live[i] = min(live[i] + 1, len(hazard) - 1)
            while live[i] > 1 and own[live[i] - 1] <= DEAD_AGE * share:
                live[i] -= 1
            places[t * n + i + 1], leaving[i] = at + live[i], leaves
            everything += share
        scales[t] = scale = 1 / everything
        total += np.log(everything)
        for j in range(n):
            entering[j] = 0
            for i in range(n):
                entering[j] += leaving[i] * moves[i, j]
    return total, places, scales


@numba.njit(fastmath=True)
def durations(
    x: Array, start: Array, moves: Array, ending: Array, means: Array, variances: Array, alpha: Array
) -> tuple[Any, ...]:
    """ending has each state's chance of ending by age. It follows no age beyond the oldest that is alive."""
    n, emission = len(start), emissions(x, means, variances)
    total, places, scales = forward_over_ages(emission, start, moves, ending, alpha)
    later, beta = np.zeros(ending.shape), np.zeros(ending.shape)
    ended, lasted, pairs, moments = np.zeros(ending.shape), np.zeros(ending.shape), np.zeros((n, n)), np.zeros((3, n))
    for t in range(len(x) - 1, -1, -1):
        for i in range(n):
            own, hazard, older, new = alpha[places[t * n + i] : places[t * n + i + 1]], ending[i], later[i], beta[i]
            own_ended, own_lasted = ended[i], lasted[i]
            factor, onward, gamma, leaves = emission[t, i] * scales[t], 0.0, 0.0, 0.0
            for j in range(n):
                onward += moves[i, j] * later[j, 0]
            if t == len(x) - 1:
                new[: len(own)], gamma = factor, own.sum()
            for age in range(len(own) if t < len(x) - 1 else 0):
                ends, lasts = hazard[age] * onward, (1 - hazard[age]) * older[age + 1]
                share = own[age] * scales[t]
                own_ended[age] += share * ends
                own_lasted[age] += share * lasts
                new[age] = (ends + lasts) * factor
                gamma += own[age] * (ends + lasts)
                leaves += share * hazard[age]
            new[len(own)] = 0
            add_moments(moments, i, gamma * scales[t], x[t])
            for j in range(n):
                pairs[i, j] += leaves * later[j, 0]
        later, beta = beta, later
    return total, ended, lasted, pairs, moments
