import pytest

from mathlib.theory.inputs import affordable, draws, generator, labeled


def test_good_input_passes():
    assert draws(12, 3) == 4
    assert generator(3).random() == generator(3).random() != generator(4).random()
    assert labeled([[1, 2]], [-1])[1].tolist() == [-1]


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: draws(10, 3), "copies"),
        (lambda: draws(0, 1), "m"),
        (lambda: generator(None), "seed"),
        (lambda: labeled([[1], [2]], [1]), "y"),
        (lambda: labeled([[1]], [0]), "y"),
        (lambda: affordable("width", 11, limit=10), "width"),
    ],
)
def test_bad_input_is_named(call, name):
    with pytest.raises(ValueError, match=f"^{name} "):
        call()


def test_the_names_that_the_reference_has_listed_still_work_where_they_were():
    from mathlib.theory.outcomes import MAX_ENTRIES, as_distribution, as_vector

    assert as_vector("x", [1, 2]) @ as_distribution("p", [0.5, 0.5]) == 1.5
    affordable("x", MAX_ENTRIES)
