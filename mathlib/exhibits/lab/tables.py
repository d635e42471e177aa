"""The project lab's tables, from one run of the experiment."""

from mathlib.exhibits.facts import figure, table
from mathlib.exhibits.species import species_label
from mathlib.markup import Node, tag
from mathlib.penguins.experiment import Json
from mathlib.penguins.plain import DISPLAY_NAMES, SPECIES, Records

CLASSIFIERS = {"softmax": "Softmax", "nearest": "Nearest average"}


def held_out(run: Json) -> Node:
    """Each model's score beside a baseline, and each classifier's mistakes."""
    baseline = run["baseline"]
    named = {**CLASSIFIERS, "baseline": f"Always {DISPLAY_NAMES[baseline['species']]}"}
    species = table(
        f"Species of {len(run['held_out'])} penguins",
        ["Model", "Right", "Accuracy", "95% interval"],
        (
            [
                name,
                str(run[model]["correct"]),
                f"{run[model]['accuracy']:.1%}",
                "{:.0%} to {:.0%}".format(*run[model]["interval"]),
            ]
            for model, name in named.items()
        ),
    )
    errors = table(
        "Losses and errors",
        ["Measure", "Value"],
        [
            ["Softmax cross-entropy", figure(run["softmax"]["cross_entropy"])],
            ["Ridge RMSE", f"{figure(run['ridge']['rmse'], 2)} g"],
            ["RMSE of always the mean mass", f"{figure(baseline['rmse'], 2)} g"],
        ],
    )
    return tag("div.ml-lab__grid", species, errors, *(_mistakes(run, model) for model in CLASSIFIERS))


def _mistakes(run: Json, model: str) -> Node:
    confusion = table(
        f"{CLASSIFIERS[model]}: predictions by known species",
        ["Known", *DISPLAY_NAMES.values()],
        ([species_label(s), *map(str, row)] for s, row in zip(SPECIES, run[model]["confusion"], strict=True)),
    )
    buttons = [
        tag("button.ml-button", str(n), type="button", data_record=n, aria_label=f"Inspect record {n}")
        for n in run[model]["wrong_records"]
    ]
    return tag(
        "div", confusion, tag("p.ml-lab__mistakes", "Wrong on " if buttons else "No mistakes.", *buttons)
    )


def parameters(run: Json) -> Node:
    """Every number that training decided."""
    features, mass = run["scaling"]["features"], run["scaling"]["mass"]
    softmax, ridge = run["softmax"], run["ridge"]
    measures = zip(
        ["Bill (mm)", "Flipper (mm)", "Body mass (g)"],
        [*features["mean"], mass["mean"]],
        [*features["deviation"], mass["deviation"]],
        strict=True,
    )
    weights = zip(SPECIES, *softmax["W"], softmax["b"], strict=True)
    averages = zip(SPECIES, run["training_counts"], run["nearest"]["centroids"], strict=True)
    return tag(
        "div.ml-lab__grid",
        table(
            "Scaling",
            ["Measurement", "Mean", "Deviation"],
            ([name, figure(mean, 2), figure(deviation, 2)] for name, mean, deviation in measures),
        ),
        table(
            "Softmax weights",
            ["Species", "Bill", "Flipper", "Bias"],
            ([species_label(species), *map(figure, values)] for species, *values in weights),
        ),
        table(
            "Species averages, scaled",
            ["Species", "Rows", "Bill", "Flipper"],
            ([species_label(species), str(rows), *map(figure, mean)] for species, rows, mean in averages),
        ),
        table(
            "Ridge coefficients",
            ["Term", "Coefficient"],
            zip(
                ["Bill", "Flipper", "Intercept"],
                map(figure, [*ridge["coefficients"], ridge["intercept"]]),
                strict=True,
            ),
        ),
    )


def losses(run: Json, training: Records) -> Node:
    """Each training row's loss, and how their mean and the penalty make the objective."""
    softmax, ridge = run["softmax"], run["ridge"]
    each = zip(
        run["training_records"],
        training.species,
        softmax["training_losses"],
        ridge["training_losses"],
        strict=True,
    )
    terms = {"training_loss": "Mean loss", "penalty": "+ Penalty", "objective": "= Objective"}
    return tag(
        "div.ml-lab__grid",
        table(
            "Each training row's loss",
            ["Record and species", "Softmax", "Ridge"],
            ([_record(number, species), *map(figure, both)] for number, species, *both in each),
        ),
        table(
            "What training minimizes",
            ["Term", "Softmax", "Ridge"],
            ([name, figure(softmax[key]), figure(ridge[key])] for key, name in terms.items()),
        ),
    )


def _record(number: int, species: str) -> Node:
    return tag("span", tag("span.ml-lab__number", f"{number} "), species_label(species))
