"""Convolution and equivariance: shift the input, and the output shifts with it.

A signal has n entries on a circle, so indices wrap around. The shift is (Sx)ᵢ = xᵢ₋₁, and the
convolution with a kernel k is (k ∗ x)ᵢ = Σⱼ kⱼ·xᵢ₋ⱼ.

Theorem. A linear map A of such signals has A(Sx) = S(Ax) for all x if and only if it is a convolution,
with a kernel of up to n entries. So equivariance leaves n of a matrix's n² weights free. One bias for
all entries and an entrywise activation keep equivariance, and a sum over the entries makes it
invariance. Padding with zeros, or keeping every second output, does not keep it.

Libraries usually slide the kernel without reversing it. That renames the weights and changes no result.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import Matrix, Vector, as_vector, count, positive_count

MAX_LENGTH = 256


def shift(x: ArrayLike, by: int = 1) -> Vector:
    """Move every entry to the right, or to the left if `by` is negative. What falls off comes back."""
    x, by = as_vector("x", x), count("by", by, least=-(2**30), most=2**30)
    return np.roll(x, by)


def convolve(x: ArrayLike, kernel: ArrayLike, *, wrap: bool = True) -> Vector:
    """(k ∗ x)ᵢ = Σⱼ kⱼ·xᵢ₋ⱼ. With `wrap=False`, entries before the first are zeros.

    >>> convolve([0, 1, 3, 2], [1, -1]).tolist()
    [-2.0, 1.0, 2.0, -1.0]
    """
    x, kernel = as_vector("x", x), as_vector("kernel", kernel)
    if len(kernel) > len(x):
        raise ValueError(f"kernel must be no longer than x, but has {len(kernel)} entries for {len(x)}")
    before = x[len(x) - len(kernel) + 1 :] if wrap else np.zeros(len(kernel) - 1)
    return np.asarray(np.convolve(np.concatenate([before, x]), kernel, mode="valid"), dtype=np.float64)


def downsample(x: ArrayLike, stride: int) -> Vector:
    """Keep every stride-th entry and repeat it, so that the result can be compared with x."""
    x = as_vector("x", x)
    stride = positive_count("stride", stride, most=len(x))
    return x[np.arange(len(x)) // stride * stride]


def equivariance_errors(layer: Callable[[Vector], ArrayLike], x: ArrayLike) -> Vector:
    """For each shift s from 0 to n − 1, the largest entry of |layer(Sˢx) − Sˢ·layer(x)|."""
    x = as_vector("x", x)
    n = positive_count("the length of x", len(x), most=MAX_LENGTH)
    outputs = [as_vector("the result of layer", layer(shift(x, s)), n) for s in range(n)]
    return np.array([np.abs(outputs[s] - shift(outputs[0], s)).max() for s in range(n)])


def matrix_of(layer: Callable[[Vector], ArrayLike], n: int) -> Matrix:
    """The matrix A with layer(x) = Ax, if the layer is linear: column j is its answer to a 1 at j."""
    n = positive_count("n", n, most=MAX_LENGTH)
    return np.column_stack([as_vector("the result of layer", layer(spike), n) for spike in np.eye(n)])


def free_weights(n: int, by: int = 1) -> int:
    """The dimension of the matrices A with AS = SA, where S shifts by `by`, from the equations' rank.

    >>> free_weights(6), free_weights(6, by=0)
    (6, 36)
    """
    n = positive_count("n", n, most=16)
    S = matrix_of(lambda x: shift(x, by), n)
    equations = np.kron(np.eye(n), S.T) - np.kron(S, np.eye(n))  # one for each entry of AS − SA
    return n * n - int(np.linalg.matrix_rank(equations))
