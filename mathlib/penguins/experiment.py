"""Fit the three models on chosen training records, and judge them on the held-out ones.

Errors here are whole sentences, because the lab shows them to the reader as they are.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ulp
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mathlib.arrays import Indices, Vector, matrix
from mathlib.linear import (
    NearestAverage,
    Ridge,
    SoftmaxRegression,
    fit_nearest_average,
    fit_ridge,
    fit_softmax,
)
from mathlib.metrics import confusion_matrix, majority_class, rmse, wilson_interval
from mathlib.numerics import no_spread
from mathlib.penguins.limits import Limit
from mathlib.penguins.plain import DISPLAY_NAMES, FEATURES, SPECIES, Records, to_json
from mathlib.penguins.split import split
from mathlib.scaling import Scaling, fit_scaling

Json: TypeAlias = dict[str, Any]

SMALLEST_ALPHA, LARGEST_ALPHA = 1e-9, 1e9
LONGEST_MM = 5000  # no penguin comes near, so a longer length is a slip
ALPHA = Limit(
    f"The penalty α (alpha) must be a number from {SMALLEST_ALPHA:g} to {LARGEST_ALPHA:g}",
    SMALLEST_ALPHA,
    LARGEST_ALPHA,
)
BILL, FLIPPER = (
    Limit(f"The {name} length must be a number above 0 and at most {LONGEST_MM} mm", ulp(0), LONGEST_MM)
    for name in ("bill", "flipper")
)


@dataclass(frozen=True, eq=False)
class Models:
    """Everything that training decides. The three models work in the units of the two scalings."""

    training: Records
    alpha: float
    scaling: Scaling
    mass_scaling: Scaling
    softmax: SoftmaxRegression
    nearest: NearestAverage
    ridge: Ridge

    def grams(self, X: ArrayLike) -> Vector:
        """Ridge's body mass for each row of bill and flipper length in millimeters."""
        return self.mass_scaling.invert(self.ridge.predict(self.scaling.apply(X)))

    def predict(self, bill_length_mm: float, flipper_length_mm: float) -> Json:
        """What each model says about one new penguin, JSON-ready."""
        BILL.check(bill_length_mm)
        FLIPPER.check(flipper_length_mm)
        return self.predict_all([[bill_length_mm, flipper_length_mm]])[0]

    def predict_all(self, X: ArrayLike) -> list[Json]:
        """The same for each row of bill and flipper length, with the steps on the way."""
        scaled = self.scaling.apply(matrix("X", X, columns=len(FEATURES)))
        scores, probabilities = self.softmax.scores(scaled), self.softmax.probabilities(scaled)
        distances, grams = self.nearest.distances(scaled), self.grams(X)
        likeliest, nearest = self.softmax.predict(scaled), self.nearest.predict(scaled)
        return [
            {
                "scaled": scaled[i].tolist(),
                "softmax": {
                    "scores": scores[i].tolist(),
                    "probabilities": probabilities[i].tolist(),
                    "predicted": SPECIES[likeliest[i]],
                },
                "nearest": {"distances": distances[i].tolist(), "predicted": SPECIES[nearest[i]]},
                "ridge": {"grams": float(grams[i])},
            }
            for i in range(len(scaled))
        ]


def fit(records: Records, training_records: Iterable[int], alpha: float) -> Models:
    """Scale and fit on the records with these numbers. No other record has any influence."""
    ALPHA.check(alpha, "With no penalty, softmax has no best fit on rows that it can separate.")
    training = records.select(training_records)
    _check_selection(training, split(records).held_out)
    scaling, mass_scaling = fit_scaling(training.X), fit_scaling(training.mass)
    X = scaling.apply(training.X)
    return Models(
        training,
        float(alpha),
        scaling,
        mass_scaling,
        softmax=fit_softmax(X, training.y, alpha),
        nearest=fit_nearest_average(X, training.y),
        ridge=fit_ridge(X, mass_scaling.apply(training.mass), alpha),
    )


def run(records: Records, training_records: Iterable[int], alpha: float) -> Json:
    """Fit, then evaluate on the held-out records: one run of the export, JSON-ready."""
    return evaluate(fit(records, training_records, alpha), records)


def evaluate(models: Models, records: Records) -> Json:
    """The run of models that are already fitted on some of these records.

    Keys that start with `training`, with `penalty` and `objective`, describe the training rows. Every
    other score is of the held-out rows. The baseline always answers with the training rows' commonest
    species (the first, in a tie) and their mean mass. Intervals are Wilson's, at 95%.
    """
    numbers = split(records).held_out
    if not numbers:
        raise ValueError("The table is too small: no record is held out to judge the models on.")
    training, held_out = models.training, records.select(numbers)
    softmax, nearest, ridge = models.softmax, models.nearest, models.ridge
    X_training, X = models.scaling.apply(training.X), models.scaling.apply(held_out.X)
    majority, mean_mass = int(majority_class(training.y)), float(models.mass_scaling.mean)
    losses = softmax.losses(X, held_out.y)

    rows = [
        known | said for known, said in zip(to_json(held_out), models.predict_all(held_out.X), strict=True)
    ]
    for row, loss in zip(rows, losses.tolist(), strict=True):
        row["softmax"]["loss"] = loss
    return {
        "rows": len(training),
        "alpha": models.alpha,
        "training_records": training.numbers.tolist(),
        "training_counts": np.bincount(training.y).tolist(),
        "scaling": {"features": _scaling(models.scaling), "mass": _scaling(models.mass_scaling)},
        "softmax": {
            "W": softmax.W.tolist(),
            "b": softmax.b.tolist(),
            **_objective(softmax.losses(X_training, training.y), softmax.penalty(models.alpha)),
            **_scores(held_out, softmax.predict(X)),
            "cross_entropy": float(losses.mean()),
        },
        "nearest": {"centroids": nearest.centroids.tolist(), **_scores(held_out, nearest.predict(X))},
        "ridge": {
            "coefficients": ridge.coefficients.tolist(),
            "intercept": ridge.intercept,
            **_objective(
                ridge.losses(X_training, models.mass_scaling.apply(training.mass)),
                ridge.penalty(models.alpha),
            ),
            "rmse": rmse(held_out.mass, models.grams(held_out.X)),
        },
        "baseline": {
            "species": SPECIES[majority],
            **_scores(held_out, np.full(len(held_out), majority)),
            "grams": mean_mass,
            "rmse": rmse(held_out.mass, mean_mass),
        },
        "disagreements": held_out.numbers[softmax.predict(X) != nearest.predict(X)].tolist(),
        "held_out": rows,
    }


def _scaling(scaling: Scaling) -> Json:
    return {"mean": scaling.mean.tolist(), "deviation": scaling.deviation.tolist()}


def _objective(losses: Vector, penalty: float) -> Json:
    mean = float(losses.mean())
    return {
        "training_losses": losses.tolist(),
        "training_loss": mean,
        "penalty": penalty,
        "objective": mean + penalty,
    }


def _scores(held_out: Records, predicted: Indices) -> Json:
    wrong = held_out.numbers[predicted != held_out.y].tolist()
    correct = len(held_out) - len(wrong)
    return {
        "correct": correct,
        "accuracy": correct / len(held_out),
        "interval": list(wilson_interval(correct, len(held_out))),
        "confusion": confusion_matrix(held_out.y, predicted, len(SPECIES)).tolist(),
        "wrong_records": wrong,
    }


def _check_selection(training: Records, held_out: Iterable[int]) -> None:
    if leaked := sorted(set(held_out) & set(training.numbers.tolist())):
        more = f", like {len(leaked) - 1} more in this selection" if leaked[1:] else ""
        raise ValueError(f"Record {leaked[0]} is held out{more}, and cannot be used for training.")
    if missing := [DISPLAY_NAMES[species] for k, species in enumerate(SPECIES) if k not in training.y]:
        raise ValueError(
            f"The training rows have no {' and no '.join(missing)} penguin. "
            "Include at least one of each species."
        )
    measurements = np.column_stack([training.X, training.mass]).T
    for name, values in zip(("bill length", "flipper length", "body mass"), measurements, strict=True):
        if no_spread(values):
            raise ValueError(
                f"Every training row has the same {name}, so there is no spread to scale by. "
                f"Add a penguin with another {name}."
            )
