"""Numbers of other packages, known by how they behave, so that none of those packages is imported."""

from typing import Any

import numpy as np

COARSE = {"bfloat16": 2.0**-7}  # the precision of formats that NumPy lacks


def as_array(value: Any) -> tuple[Any, float]:
    """The value as an array, and any precision that its type hides. What is no number stays an object."""
    if isinstance(value, list | tuple) and any(map(_needs_care, value)):
        items, precisions = zip(*map(as_array, value), strict=True)
        return _stacked(items), max(precisions)
    if hasattr(value, "detach"):  # a tensor, which may carry a gradient or live on another device
        tensor = value.detach().cpu()
        precision = COARSE.get(str(tensor.dtype).rpartition(".")[2], 0.0)
        return (tensor.float() if precision else tensor).numpy(), precision
    array = _stacked(value)
    if array.dtype.kind == "O" and all(hasattr(item, "__float__") for item in array.flat):
        try:
            array = np.reshape([complex(item) for item in array.flat], array.shape)
        except (TypeError, ValueError, OverflowError):  # an expression with an unknown in it
            return array, 0.0
        return (array if array.imag.any() else array.real), 0.0
    return array, 0.0


def _needs_care(item: Any) -> bool:
    return isinstance(item, list | tuple) or hasattr(item, "detach")


def _stacked(items: Any) -> Any:
    try:
        return np.asarray(items)
    except ValueError:  # arrays of several shapes
        return np.asarray(None)
