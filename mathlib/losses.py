"""Losses: how much one prediction costs.

Every loss takes the label first and gives one value for each example; take the mean yourself.
Shapes must match, though a scalar may stand for every example. NaN, a masked entry, and a label or
probability out of range, is a `ValueError` that names the argument. Logarithms are natural.
"""

import numpy as np
from numpy.typing import ArrayLike

from mathlib.activations import log_softmax, sigmoid, softmax
from mathlib.arrays import (
    Array,
    binary_labels,
    class_indices,
    finite,
    numbers,
    one_hot,
    positive,
    probabilities,
    same_shape,
    signed_labels,
)


def binary_cross_entropy(y: ArrayLike, p: ArrayLike) -> Array:
    """−y·log p − (1 − y)·log(1 − p), for a label y of 0 or 1 and a probability p that it is 1.

    It is exact: 0·log 0 counts as 0, and a certain mistake costs infinity.

    >>> print(*(f"{loss:.4f}" for loss in binary_cross_entropy(1, [1, 0.9, 0.1, 0])))
    0.0000 0.1054 2.3026 inf
    """
    y, p = binary_labels("y", y), probabilities("p", p)
    same_shape(y=y, p=p)
    with np.errstate(divide="ignore"):
        return 0.0 - np.where(y == 1, np.log(p), np.log1p(-p))  # 0.0 − 0.0 is 0.0; a bare minus gives −0.0


def clipped_binary_cross_entropy(y: ArrayLike, p: ArrayLike, epsilon: float = 1e-12) -> Array:
    """Binary cross-entropy with p held within [ε, 1 − ε]: never infinite, but wrong and flat outside.

    >>> print(f"{clipped_binary_cross_entropy(0, sigmoid(40)):.2f}")
    27.63
    """
    epsilon = positive("epsilon", epsilon)
    if epsilon > 0.5:
        raise ValueError(f"epsilon must be at most 0.5, not {epsilon}")
    # Clipping the loss is the same as clipping p, except that 1 − ε is never rounded to a float.
    loss: Array = np.clip(binary_cross_entropy(y, p), -np.log1p(-epsilon), -np.log(epsilon))
    return loss


def binary_cross_entropy_from_logits(y: ArrayLike, z: ArrayLike) -> Array:
    """Binary cross-entropy of p = σ(z), straight from the score: log(1 + exp(s·z)) with s = 1 − 2y.

    >>> print(f"{binary_cross_entropy_from_logits(0, 40):.2f}")
    40.00
    """
    y, z = binary_labels("y", y), numbers("z", z)
    same_shape(y=y, z=z)
    s = 1 - 2 * y
    return softplus(s * z)


def binary_cross_entropy_gradient(y: ArrayLike, z: ArrayLike) -> Array:
    """The loss's derivative with respect to the score z: σ(z) − y.

    >>> print(f"{binary_cross_entropy_gradient(1, 0.3203):.4f}")
    -0.4206
    """
    y, z = binary_labels("y", y), numbers("z", z)
    same_shape(y=y, z=z)
    s = 1 - 2 * y
    return s * sigmoid(s * z) + 0.0  # equal to σ(z) − y, which rounds to 0 from z = 37 on


def cross_entropy_from_logits(y: ArrayLike, z: ArrayLike) -> Array:
    """−log softmax(z)[y], for a class index y and one score for each class along z's last axis.

    >>> print(f"{cross_entropy_from_logits(2, [1000, 1001, 1002]):.4f}")
    0.4076
    """
    log_p = log_softmax(z)
    loss: Array = 0.0 - np.where(_targets(y, log_p) == 1, log_p, 0).sum(axis=-1)
    return loss


def cross_entropy_gradient(y: ArrayLike, z: ArrayLike) -> Array:
    """The loss's derivative with respect to each score: softmax(z) minus the one-hot label."""
    p = softmax(z)
    return p - _targets(y, p)


def squared_loss(y: ArrayLike, prediction: ArrayLike) -> Array:
    """(prediction − y)², with no factor of one half."""
    y, prediction = finite("y", y), numbers("prediction", prediction)
    same_shape(y=y, prediction=prediction)
    return (prediction - y) ** 2


def zero_one_loss(y: ArrayLike, score: ArrayLike) -> Array:
    """1 if y·score < 0 and otherwise 0, for a label y of ±1. A score of exactly 0 costs nothing.

    >>> zero_one_loss(-1, [1, 0, -1]).tolist()
    [1.0, 0.0, 0.0]
    """
    return (margin(y, score) < 0).astype(np.float64)


def hinge_loss(y: ArrayLike, score: ArrayLike) -> Array:
    """max(1 − y·score, 0), for a label y of ±1."""
    return np.maximum(1 - margin(y, score), 0)


def logistic_loss(y: ArrayLike, score: ArrayLike) -> Array:
    """log(1 + exp(−y·score)), for a label y of ±1: binary cross-entropy under other labels."""
    return softplus(-margin(y, score))


def margin(y: ArrayLike, score: ArrayLike) -> Array:
    """y·score, for a label y of ±1: positive when the score has the label's sign."""
    y, score = signed_labels("y", y), numbers("score", score)
    same_shape(y=y, score=score)
    return y * score + 0.0


def softplus(t: ArrayLike) -> Array:
    """log(1 + exp(t)), as max(t, 0) + log(1 + exp(−|t|)) so that nothing overflows."""
    t = numbers("t", t)
    value: Array = np.maximum(t, 0) + np.log1p(np.exp(-np.abs(t)))
    return value


def _targets(y: ArrayLike, z: Array) -> Array:
    """The labels as one-hot rows, once it is certain that there is one for each row of scores."""
    labels = class_indices("y", y, z.shape[-1])
    if labels.ndim and labels.shape != z.shape[:-1]:
        raise ValueError(f"y must have one label for each row of z: shape {z.shape[:-1]}, not {labels.shape}")
    return one_hot(labels, z.shape[-1])
