"""Scores for a finished model. The known values come first, then the predictions."""

from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import Indices, class_indices, class_labels, count, finite, positive, same_shape
from mathlib.numerics import length


def accuracy(y: ArrayLike, predicted: ArrayLike) -> float:
    """The share of predictions that equal the label. Labels may be whole numbers or names.

    Probabilities and one-hot rows are refused: turn them into labels first.

    >>> accuracy([0, 1, 2, 2], [0, 1, 2, 0])
    0.75
    """
    y, predicted = class_labels("y", y), class_labels("predicted", predicted)
    same_shape(y=y, predicted=predicted)
    if (y.dtype.kind == "U") != (predicted.dtype.kind == "U"):
        raise ValueError("y and predicted must both be names or both be numbers")
    return float(np.mean(y == predicted))


def confusion_matrix(y: ArrayLike, predicted: ArrayLike, classes: int) -> Indices:
    """Entry (i, j) counts the examples of class i that were predicted to be of class j.

    >>> confusion_matrix([0, 0, 1], [0, 1, 1], classes=2).tolist()
    [[1, 1], [0, 1]]
    """
    classes = count("classes", classes, least=1)
    y = class_indices("y", class_labels("y", y), classes)
    predicted = class_indices("predicted", class_labels("predicted", predicted), classes)
    same_shape(y=y, predicted=predicted)
    return np.bincount(np.ravel(y * classes + predicted), minlength=classes**2).reshape(classes, classes)


def wilson_interval(correct: int, total: int, confidence: float = 0.95) -> tuple[float, float]:
    """The true accuracies that could plausibly give `correct` of `total` independent examples.

    With p = correct/total, n = total and z the normal quantile (1.96 for 95%), the ends are
    (p + z²/2n ± z·√(p(1 − p)/n + z²/4n²))/(1 + z²/n).

    >>> print("{:.3f} to {:.3f}".format(*wilson_interval(94, 102)))
    0.853 to 0.960
    """
    correct, n = count("correct", correct), count("total", total, least=1)
    if correct > n:
        raise ValueError(f"correct must be at most the total of {n}, not {correct}")
    confidence = positive("confidence", confidence)
    if confidence >= 1:
        raise ValueError(f"confidence must be below 1, such as 0.95, not {confidence}")
    p, z = correct / n, NormalDist().inv_cdf((1 + confidence) / 2)
    center = (p + z**2 / (2 * n)) / (1 + z**2 / n)
    radius = z * (p * (1 - p) / n + z**2 / (4 * n**2)) ** 0.5 / (1 + z**2 / n)
    return (center - radius if correct > 0 else 0.0, center + radius if correct < n else 1.0)


def majority_class(y: ArrayLike) -> int | float | str:
    """The commonest label. In a tie, the first in sorted order."""
    labels, counts = np.unique(class_labels("y", y), return_counts=True)
    label: int | float | str = labels[counts.argmax()].item()
    return label


def majority_baseline(y_training: ArrayLike, y: ArrayLike) -> float:
    """The accuracy on y of always answering the commonest training label: the score to beat.

    >>> majority_baseline([0, 0, 1], [0, 1, 1, 1])
    0.25
    """
    return accuracy(y, majority_class(class_labels("y_training", y_training)))


def rmse(y: ArrayLike, predicted: ArrayLike) -> float:
    """Root mean squared error, √(mean of (predicted − y)²), in the units of y."""
    y, predicted = finite("y", y), finite("predicted", predicted)
    same_shape(y=y, predicted=predicted)
    if y.size == 0 or predicted.size == 0:
        raise ValueError("y and predicted must not be empty")
    errors = predicted - y
    return float(length(errors) / np.sqrt(errors.size))
