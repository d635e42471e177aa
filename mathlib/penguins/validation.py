"""Choose a network's settings on validation rows, then judge it once on the held-out ones.

`divide` hands out rows of the training pool only, so nothing that is chosen from them can depend on
a held-out measurement. Only `final_test` reads those.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import Indices, count
from mathlib.linear import fit_softmax
from mathlib.metrics import confusion_matrix, majority_class, wilson_interval
from mathlib.network import Network, classify, initialize, mean_loss
from mathlib.penguins.plain import SPECIES, Records
from mathlib.penguins.records import load_records
from mathlib.penguins.split import split
from mathlib.scaling import Scaling, fit_scaling
from mathlib.training import descend

VALIDATION_PERCENT = 25


@dataclass(frozen=True, eq=False)
class Candidate:
    """A network after some steps, with the rows that trained it and the scaling that they gave."""

    units: int
    steps: int
    network: Network
    scaling: Scaling
    training: Records

    def classify(self, X: ArrayLike) -> Indices:
        """The likeliest species for each row of bill and flipper length in millimeters."""
        return classify(self.network, self.scaling.apply(X))

    def loss(self, rows: Records) -> float:
        """The mean cross-entropy on these rows."""
        return mean_loss(self.network, self.scaling.apply(rows.X), rows.y)

    def right(self, rows: Records) -> int:
        """How many of these rows get their own species."""
        return int((self.classify(rows.X) == rows.y).sum())


@dataclass(frozen=True, eq=False)
class Score:
    """One model's result on the held-out rows, with Wilson's 95% interval for its accuracy."""

    right: int
    total: int
    interval: tuple[float, float]
    confusion: Indices


def project_records() -> Records:
    """The complete records of the project's own table."""
    return load_records()


def divide(records: Records) -> tuple[Records, Records]:
    """The pool as training rows and validation rows."""
    pool = records.select(split(records).pool)
    validates = np.zeros(len(pool), dtype=bool)
    for k in range(len(SPECIES)):
        rows = np.flatnonzero(pool.y == k)
        # The last quarter of the species, to the nearest record.
        cut = (VALIDATION_PERCENT * len(rows) + 50) // 100
        validates[rows[len(rows) - cut :]] = True
    training = pool.select(pool.numbers[~validates])
    return training, pool.select(pool.numbers[validates])


def candidates(
    training: Records, units: Iterable[int], steps: Iterable[int], rate: float = 0.5, seed: int = 0
) -> list[Candidate]:
    """Train one tanh network of each width, and keep it as it stands after each number of steps."""
    widths = [count("each of units", width, least=1) for width in units]
    stops = {count("each of steps", stop) for stop in steps}
    if not widths or not stops:
        raise ValueError("units and steps must each hold at least one number")
    scaling = fit_scaling(training.X)
    X, found = scaling.apply(training.X), []
    for width in widths:
        start = initialize([X.shape[1], width, len(SPECIES)], output="softmax", seed=seed)
        for state in islice(descend(start, X, training.y, rate), max(stops) + 1):
            if state.step in stops:
                found.append(Candidate(width, state.step, state.network, scaling, training))
    return found


def both_losses(rows: int, units: int, steps: int) -> tuple[float, float]:
    """The training and validation loss of one network, trained on the project's first training rows."""
    training, validation = divide(project_records())
    if count("rows", rows, least=len(SPECIES)) > len(training):
        raise ValueError(f"rows must be at most {len(training)}, the number of training rows, not {rows}")
    used = training.select(training.numbers[:rows])
    [model] = candidates(used, [count("units", units, least=1)], [count("steps", steps)])
    return model.loss(used), model.loss(validation)


def choose(among: Sequence[Candidate], validation: Records) -> Candidate:
    """The candidate with the lowest validation loss; in a tie, the first."""
    if not among:
        raise ValueError("among must hold at least one candidate")
    for candidate in among:
        _refuse_seen(candidate, validation, "validation")
    return min(among, key=lambda candidate: candidate.loss(validation))


def final_test(chosen: Candidate, records: Records, alpha: float = 0.01) -> dict[str, Score]:
    """Score the chosen network on the held-out rows, beside two baselines from its own training rows.

    "majority" always answers with the commonest species. "linear" is softmax regression with penalty alpha.
    """
    held_out = records.select(split(records).held_out)
    _refuse_seen(chosen, held_out, "held-out")
    training, scale = chosen.training, chosen.scaling.apply
    answers = {
        "majority": np.full(len(held_out), majority_class(training.y)),
        "linear": fit_softmax(scale(training.X), training.y, alpha).predict(scale(held_out.X)),
        "network": chosen.classify(held_out.X),
    }
    return {name: _score(held_out.y, predicted) for name, predicted in answers.items()}


def _score(y: Indices, predicted: Indices) -> Score:
    right = int((predicted == y).sum())
    return Score(right, len(y), wilson_interval(right, len(y)), confusion_matrix(y, predicted, len(SPECIES)))


def _refuse_seen(candidate: Candidate, rows: Records, role: str) -> None:
    seen = np.intersect1d(candidate.training.numbers, rows.numbers)
    if seen.size:
        raise ValueError(f"Record {seen[0]} trained this network, so it cannot also be a {role} row.")
