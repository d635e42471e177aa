"""Gradient descent on a network, on the full batch or in seeded minibatches."""

# ruff: noqa: E741  (l is the page's letter for a layer)

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import Indices, Vector, count, finite, matrix, nonnegative
from mathlib.network import Network, backward, forward, mean_loss, targets


class DivergenceError(ValueError):
    """Training made the numbers too large for a float."""


@dataclass(frozen=True, eq=False)
class State:
    """The network after some number of steps, and its mean loss on all the training rows."""

    step: int
    network: Network
    loss: float


@dataclass(frozen=True, eq=False)
class Training:
    """The trained network. losses[t] is the mean loss on all rows after t steps, from t = 0."""

    network: Network
    losses: Vector


def step(network: Network, X: ArrayLike, y: ArrayLike, rate: float) -> Network:
    """A new network, one step downhill: W − rate·dW and b − rate·db."""
    rate = nonnegative("rate", rate)
    gradients = backward(network, forward(network, X), y)
    W = {l: network.W[l] - rate * gradients.dW[l] for l in network.W}
    b = {l: network.b[l] - rate * gradients.db[l] for l in network.b}
    return replace(network, W=W, b=b)


def batches(
    m: int,
    batch_size: int | None = None,
    seed: int = 0,
) -> Iterator[Indices]:
    """The rows for each step, without end: all m, or `batch_size` at a time.

    Minibatches are shuffled anew for each pass over the data, and the last
    of a pass may be smaller.
    """
    m, random = count("m", m, least=1), np.random.default_rng(count("seed", seed))
    size = m if batch_size is None else count("batch_size", batch_size, least=1)
    while True:
        order = random.permutation(m) if size < m else np.arange(m)
        for start in range(0, m, size):
            yield order[start : start + size]


def descend(
    network: Network,
    X: ArrayLike,
    y: ArrayLike,
    rate: float,
    *,
    batch_size: int | None = None,
    seed: int = 0,
) -> Iterator[State]:
    """The state at the start and after every step, without end.

    >>> from mathlib.examples import start_network, xor
    >>> states = descend(start_network(), *xor(), rate=0.5)
    >>> next(state.step for state in states if state.loss < 0.01)
    813
    """
    X, rate = matrix("X", X), nonnegative("rate", rate)
    Y = targets(network, y, len(X))
    loss = mean_loss(network, X, Y)
    for t, rows in enumerate(batches(len(X), batch_size, seed)):
        yield State(t, network, loss)
        try:
            with np.errstate(over="ignore", invalid="ignore"):
                network = step(network, X[rows], Y[rows], rate)
                loss = float(finite("the loss", mean_loss(network, X, Y)))
        except ValueError as overflow:  # nothing else can fail here
            raise DivergenceError(
                f"training diverged at step {t + 1}: the numbers grew too "
                f"large for a float. Try a rate smaller than {rate:g}, or "
                "scale the inputs."
            ) from overflow


def train(
    network: Network,
    X: ArrayLike,
    y: ArrayLike,
    rate: float,
    steps: int,
    *,
    batch_size: int | None = None,
    seed: int = 0,
) -> Training:
    """Take a number of steps and record the loss. Raises `DivergenceError` in place of giving NaN.

    >>> from mathlib.examples import start_network, xor
    >>> losses = train(start_network(), *xor(), rate=0.5, steps=1000).losses
    >>> print(f"{losses[0]:.4f} {losses[-1]:.2f}")
    0.7024 0.01
    """
    states = descend(network, X, y, rate, batch_size=batch_size, seed=seed)
    losses = []
    for state in islice(states, count("steps", steps) + 1):
        losses.append(state.loss)
    return Training(state.network, np.array(losses))
