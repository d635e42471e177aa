import numpy as np
import pytest
from scipy import special, stats

from mathlib import arrays
from mathlib.examples import start_network, xor
from mathlib.linear import NearestAverage, Ridge, SoftmaxRegression, fit_ridge
from mathlib.losses import binary_cross_entropy
from mathlib.metrics import accuracy, majority_class, rmse
from mathlib.network import Network, Trace, backward, forward
from mathlib.penguins.plain import Records, to_json
from mathlib.scaling import fit_scaling
from mathlib.theory.best_prediction import cross_entropy
from mathlib.theory.empirical_risk import Samples, every_sample
from mathlib.theory.risk import Distribution
from mathlib.theory.sparse_coding import coherence, spikes_and_waves
from mathlib.training import train


@pytest.mark.parametrize(
    "values", ["1", ["a"], [[1], [1, 2]], 1j, None, [1, None], {}, np.nan, pytest.param(10**400, id="huge")]
)
def test_what_is_not_a_real_number_is_refused_by_name(values):
    with pytest.raises(ValueError, match=r"^speed must"):
        arrays.numbers("speed", values)


def test_narrow_types_become_float64():
    for values in [True], np.uint8([1]), np.float32([1]), np.array([1], dtype=object):
        result = arrays.numbers("x", values)
        assert (result.dtype, result.tolist()) == (np.float64, [1.0])


def test_the_error_shows_the_offending_value_in_full():
    with pytest.raises(ValueError, match=r"p must be between 0 and 1, but holds 1\.000000001"):
        arrays.probabilities("p", [0.5, 1.000000001])


@pytest.mark.parametrize(
    "value", [0, -1, np.nan, np.inf, "1", None, True, [1], pytest.param(10**400, id="huge")]
)
def test_positive_refuses(value):
    with pytest.raises(ValueError, match="rate must be a positive number"):
        arrays.positive("rate", value)


@pytest.mark.parametrize("value", [-1, 1.5, "1", True])
def test_count_refuses(value):
    with pytest.raises(ValueError, match="steps must be a whole number"):
        arrays.count("steps", value)


def test_numpy_scalars_count_as_numbers():
    assert arrays.count("n", np.int32(3)) == 3
    assert arrays.positive("rate", np.float32(0.5)) == 0.5
    assert arrays.positive("rate", np.array(0.5)) == 0.5


def test_text_is_refused_in_an_array_of_objects_too():
    with pytest.raises(ValueError, match="x must be a real number"):
        arrays.numbers("x", np.array([1, "2"], dtype=object))


@pytest.mark.parametrize(
    "call",
    [
        lambda v: binary_cross_entropy(1, v).tolist(),
        lambda v: accuracy(v, [0, 1, 1]),
        lambda v: accuracy(list(v), [0, 1, 1]),
        lambda v: rmse([0, 0, 0], v),
        lambda v: fit_scaling(v).mean,
        lambda v: fit_ridge([v, v + 1], [0, 1], 0.1).intercept,
        lambda v: Records(v.cumsum() + 1, [[1, 2]] * 3, [0, 1, 2], [1, 1, 1]).numbers.tolist(),
        majority_class,
    ],
)
def test_a_mask_is_never_ignored(call):
    assert call(np.ma.array([0, 1, 1], mask=False)) == call(np.array([0, 1, 1]))
    with pytest.raises(ValueError, match="no masked entries"):
        call(np.ma.array([0, 1, 1], mask=[0, 0, 1]))


def test_a_masked_number_is_not_zero():
    with pytest.raises(ValueError, match="alpha must be"):
        fit_ridge([[0], [1]], [0, 1], np.ma.masked)


@pytest.mark.parametrize("kind", [np.float16, np.float32])
@pytest.mark.parametrize("classes", [3, 10, 1000])
def test_narrow_probabilities_add_up_to_one_in_their_own_precision(kind, classes):
    rows = special.softmax(np.random.default_rng(0).normal(size=(20, classes)).astype(kind), axis=1)
    p, wide = rows[0], rows.astype(float)
    expected = stats.entropy(wide[0]) + stats.entropy(wide[0], wide, axis=1)
    assert cross_entropy(p, rows) == pytest.approx(expected, rel=1e-12)
    with pytest.raises(ValueError, match="add up to 1"):
        arrays.as_distribution("p", p * kind(0.97))


@pytest.mark.parametrize("kind", [np.float16, np.float32])
def test_narrow_floats_pass_the_later_checks_too(kind):
    data = Distribution(np.array([0.1, 0.2, 0.7], kind), np.array([0.1, 0.8, 0.4], kind))
    assert every_sample(data, [[1, 1, 1]], 2).mean_training_risk == pytest.approx(0.55, abs=1e-3)
    assert coherence(spikes_and_waves(8).astype(kind)) == pytest.approx(8**-0.5)


def as_lists(layers):
    return {number: values.tolist() for number, values in layers.items()}


def test_a_network_of_lists_trains_like_one_of_arrays():
    start, (X, Y) = start_network(), xor()
    typed = Network(as_lists(start.W), as_lists(start.b))
    assert train(typed, X, Y, 0.5, 5).losses.tolist() == train(start, X, Y, 0.5, 5).losses.tolist()
    trace = forward(start, X)
    gradients = backward(typed, Trace(as_lists(trace.Z), as_lists(trace.A)), Y)
    assert as_lists(gradients.dW) == as_lists(backward(start, trace, Y).dW)


def test_every_model_can_be_built_of_lists():
    assert SoftmaxRegression([[1, -3]], [0, 0]).penalty(1) == 5
    assert Ridge([1, 2], 3).penalty(1) == 14
    assert NearestAverage([[0], [4]]).predict([[3]]).tolist() == [1]
    assert Samples([0.5, 0.5], [[0, 1], [1, 0]], [0.25, 0.75]).mean_true_risk == 0.5
    [row] = to_json(Records([7, 9], [[40, 190], [50, 220]], [0.0, 2.0], [3800, 5000]).select([9]))
    assert list(row.values()) == [9, "Gentoo", 50, 220, 5000]


@pytest.mark.parametrize(
    ("build", "name"),
    [
        (lambda: SoftmaxRegression([[1, 2]], [0]), "b"),
        (lambda: Ridge([[1], [2]], 0), "coefficients"),
        (lambda: Ridge([1], [0, 1]), "intercept"),
        (lambda: Records([1.5], [[1, 2]], [0], [1]), "numbers"),
    ],
)
def test_a_model_of_the_wrong_shape_is_refused(build, name):
    with pytest.raises(ValueError, match=f"^{name} must"):
        build()
