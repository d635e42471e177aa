"""A fully connected network of any depth and width: the forward pass, the loss, the backward pass.

Layers are numbered from 1 to L as on the page, so `W[1]` is the first layer's weights and `A[0]` is
the input. A batch has one example per row. W[l] has a row for each input of layer l and a column
for each of its units; b[l] is a vector with one bias for each unit.
"""

# ruff: noqa: E741  (l is the page's letter for a layer)

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from mathlib.activations import ACTIVATIONS, sigmoid, softmax
from mathlib.arrays import (
    Indices,
    Matrix,
    Vector,
    binary_labels,
    count,
    floats,
    keep,
    matrix,
    nonnegative,
    numbers,
    one_hot,
    weights_and_biases,
)
from mathlib.losses import binary_cross_entropy_from_logits, cross_entropy_from_logits

OUTPUTS = {"sigmoid": sigmoid, "softmax": softmax}


@dataclass(frozen=True, eq=False)
class Network:
    """Weights and biases by layer number, and the names of the hidden and output activations."""

    W: dict[int, Matrix]
    b: dict[int, Vector]
    hidden: str = "tanh"
    output: str = "sigmoid"

    def __post_init__(self) -> None:
        W, b = _checked_layers(self)
        keep(self, W=W, b=b)

    @property
    def L(self) -> int:
        """The number of layers, not counting the input."""
        return len(self.W)

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of inputs, then of units in each layer: (2, 2, 1) for the running example."""
        return (len(self.W[1]), *(len(self.b[l]) for l in range(1, self.L + 1)))


@dataclass(frozen=True, eq=False)
class Trace:
    """What a forward pass computed: scores Z[1] … Z[L], and activations A[0] = X … A[L]."""

    Z: dict[int, Matrix]
    A: dict[int, Matrix]

    def __post_init__(self) -> None:
        keep(self, Z=_by_layer("Z", self.Z), A=_by_layer("A", self.A))


@dataclass(frozen=True, eq=False)
class Gradients:
    """The mean loss's gradients by layer number, and the errors that they came from.

    Row i of error[l] is the derivative of example i's own loss with respect to row i of Z[l].
    """

    dW: dict[int, Matrix]
    db: dict[int, Vector]
    error: dict[int, Matrix]

    def __post_init__(self) -> None:
        keep(self, dW=_by_layer("dW", self.dW), db=_by_layer("db", self.db))
        keep(self, error=_by_layer("error", self.error))


def from_layers(
    layers: Sequence[tuple[ArrayLike, ArrayLike]], hidden: str = "tanh", output: str = "sigmoid"
) -> Network:
    """A network from one (weights, biases) pair for each layer.

    >>> neuron = from_layers([([[2], [-1]], [0.5])])
    >>> print(f"{predict(neuron, [[1, 0]]).item():.4f}")
    0.9241
    """
    W = {l: numbers(f"W[{l}]", weights).copy() for l, (weights, _) in enumerate(layers, 1)}
    b = {l: numbers(f"b[{l}]", biases).copy() for l, (_, biases) in enumerate(layers, 1)}
    return Network(W, b, hidden, output)


def initialize(
    sizes: Sequence[int],
    hidden: str = "tanh",
    output: str = "sigmoid",
    *,
    seed: int = 0,
    scale: float = 1,
) -> Network:
    """Zero biases, and normal weights with a deviation of scale/√(inputs).

    Dividing by the root keeps a sum of many inputs about as large as one
    of them. A scale of 0 gives all-zero weights, and √2 suits ReLU, which
    silences half of its units.

    >>> initialize([2, 8, 3], output="softmax", seed=1).W[2].shape
    (8, 3)
    """
    if len(sizes) < 2:
        raise ValueError("sizes must give the number of inputs and of units in at least one layer")
    shapes = pairwise(count("each of sizes", size, least=1) for size in sizes)
    scale = nonnegative("scale", scale)
    random = np.random.default_rng(count("seed", seed))
    layers = []
    for inputs, units in shapes:
        W = random.normal(0, scale / np.sqrt(inputs), (inputs, units))
        layers.append((W, np.zeros(units)))
    return from_layers(layers, hidden, output)


def forward(network: Network, X: ArrayLike) -> Trace:
    """Z[l] = A[l−1]·W[l] + b[l] and A[l] = g(Z[l]), layer by layer."""
    W, b, L = network.W, network.b, network.L
    hidden = ACTIVATIONS[network.hidden].function
    Z, A = {}, {0: matrix("X", X, columns=len(W[1]))}
    for l in range(1, L + 1):
        g = OUTPUTS[network.output] if l == L else hidden
        Z[l] = A[l - 1] @ W[l] + b[l]
        A[l] = g(Z[l])
    return Trace(Z, A)


def predict(network: Network, X: ArrayLike) -> Matrix:
    """The output probabilities A[L], one row for each example."""
    return forward(network, X).A[network.L]


def classify(network: Network, X: ArrayLike) -> Indices:
    """The likeliest class of each example. A single sigmoid says 1 if it is above one half."""
    Z = forward(network, X).Z[network.L]
    if network.output == "softmax":
        return np.asarray(Z.argmax(axis=1))
    return (Z[:, 0] > 0 if Z.shape[1] == 1 else Z > 0).astype(np.intp)


def mean_loss(network: Network, X: ArrayLike, y: ArrayLike) -> float:
    """Cross-entropy, from the output scores Z[L], averaged over the examples."""
    Z = forward(network, X).Z[network.L]
    Y = targets(network, y, len(Z))
    if network.output == "softmax":
        return float(cross_entropy_from_logits(Y.argmax(axis=1), Z).mean())
    return float(binary_cross_entropy_from_logits(Y, Z).sum(axis=1).mean())


def layer_gradients(A: Matrix, error: Matrix) -> tuple[Matrix, Vector]:
    """dW = Aᵀ·error/m and db = the mean error, for a layer with input A."""
    return A.T @ error / len(A), error.mean(axis=0)


def backward(network: Network, trace: Trace, y: ArrayLike) -> Gradients:
    """Backpropagation: each layer's error, last to first, then its gradients."""
    W, L, Z, A = network.W, network.L, trace.Z, trace.A
    slope = ACTIVATIONS[network.hidden].slope
    Y = targets(network, y, len(A[0]))

    error = {L: A[L] - Y}  # the output's slope has canceled
    for l in range(L - 1, 0, -1):
        error[l] = (error[l + 1] @ W[l + 1].T) * slope(Z[l])

    dW, db = {}, {}
    for l in range(1, L + 1):
        dW[l], db[l] = layer_gradients(A[l - 1], error[l])
    return Gradients(dW, db, error)


def targets(network: Network, y: ArrayLike, m: int) -> Matrix:
    """The labels of m examples as a matrix Y with the shape of the output.

    Give Y itself, or a vector: 0 or 1 for a single sigmoid, class indices for softmax.
    """
    y, units = numbers("y", y), network.sizes[-1]
    Y = y
    if y.ndim <= 1:
        labels = y if y.ndim else np.full(m, y)
        Y = one_hot(labels, units) if network.output == "softmax" else labels[:, None]
    if Y.shape != (m, units):
        raise ValueError(f"y has shape {y.shape}, which does not fit an output of shape {(m, units)}")
    if network.output == "softmax" and (Y.sum(axis=1) != 1).any():
        raise ValueError("y must have exactly one 1 in each row for a softmax output")
    return binary_labels("y", Y)


def _by_layer(name: str, values: dict[int, Matrix]) -> dict[int, Matrix]:
    return {l: floats(f"{name}[{l}]", value) for l, value in values.items()}


def _checked_layers(network: Network) -> tuple[dict[int, Matrix], dict[int, Vector]]:
    """W and b as arrays. Unknown activations, and layers that do not fit together, are refused."""
    for name, value, known in ("hidden", network.hidden, ACTIVATIONS), ("output", network.output, OUTPUTS):
        if value not in known:
            raise ValueError(f"{name} must be one of {', '.join(known)}, not {value!r}")
    layers = range(1, network.L + 1)
    if not all(
        isinstance(part, dict) and part and set(part) == set(layers) for part in (network.W, network.b)
    ):
        raise ValueError("W and b must each have one entry for every layer, numbered from 1")
    W, b, units = {}, {}, None
    for l in layers:
        W[l], b[l] = weights_and_biases(f"W[{l}]", network.W[l], f"b[{l}]", network.b[l])
        if units not in (None, len(W[l])):
            raise ValueError(f"W[{l}] must have {units} rows, one for each unit of layer {l - 1}")
        units = len(b[l])
    if network.output == "softmax" and units == 1:
        raise ValueError("a softmax output needs at least two units; for one, use sigmoid")
    return W, b
