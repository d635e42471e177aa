"""All that the project lab shows of one fit. The build calls this once, and the browser at each change."""

from collections.abc import Mapping, Sequence
from typing import Any

from mathlib.exhibits import plot
from mathlib.exhibits.facts import fact_list, figure
from mathlib.exhibits.lab import tables
from mathlib.exhibits.regions import nearest_regions, softmax_regions
from mathlib.exhibits.species import species_bars, species_label
from mathlib.markup import Node, tag
from mathlib.penguins.experiment import Json, Models, evaluate, fit
from mathlib.penguins.plain import DISPLAY_NAMES, FEATURES, MASS, SPECIES, Records, from_json


def view(
    table: Sequence[Mapping[str, Any]], training: Sequence[int], alpha: float, penguin: int | Sequence[float]
) -> Json:
    """Fit on the `training` records of the table, and describe the result.

    `penguin` is the one to inspect: a held-out record's number, or a bill and a flipper length. The result
    has the lab's `parts` by name, and a sentence each on the `fit` and on the `penguin`.
    """
    records = from_json(table)
    models = fit(records, training, alpha)
    run = evaluate(models, records)
    inspected = _inspected(models, run, penguin)
    softmax, nearest = (DISPLAY_NAMES[inspected[model]["predicted"]] for model in ("softmax", "nearest"))
    return {
        "parts": {
            "plot": _picture(models, run, records, inspected),
            "penguin": _card(inspected),
            "held-out": tables.held_out(run),
            "parameters": tables.parameters(run),
            "losses": tables.losses(run, models.training),
        },
        "fit": (
            f"{run['rows']} training rows, α = {alpha:g}. Of {len(run['held_out'])} held out, softmax gets "
            f"{run['softmax']['correct']} right and the nearest average {run['nearest']['correct']}. "
            f"Ridge's error is {figure(run['ridge']['rmse'], 0)} g."
        ),
        "penguin": (
            f"{_name(inspected)}: softmax says {softmax}, the nearest average {nearest}, "
            f"and ridge {figure(inspected['ridge']['grams'], 0)} g."
        ),
    }


def _inspected(models: Models, run: Json, penguin: int | Sequence[float]) -> Json:
    if isinstance(penguin, Sequence):
        return dict(zip(FEATURES, penguin, strict=True)) | models.predict(*penguin)
    held_out: dict[int, Json] = {row["record"]: row for row in run["held_out"]}
    if penguin not in held_out:
        raise ValueError(f"Record {penguin} is not one of the held-out records.")
    return held_out[penguin]


def _name(penguin: Json) -> str:
    return f"Record {penguin['record']}" if "record" in penguin else "Your penguin"


def _picture(models: Models, run: Json, records: Records, penguin: Json) -> Node:
    """A layer for each model, of which the style sheet shows the chosen one."""
    held_out = records.select(row["record"] for row in run["held_out"])
    averages = models.scaling.invert(models.nearest.centroids)
    return plot.plot(
        "Training and held-out penguins by bill and flipper length, over the chosen model's predictions.",
        tag("g", plot.shading(softmax_regions(models, plot.FRAME), records.X), data_model="softmax"),
        tag("g", plot.shading(nearest_regions(models, plot.FRAME), records.X), data_model="nearest"),
        tag("g", plot.mass_lines(models), data_model="ridge"),
        plot.marks("held-out", held_out.X, held_out.y, 2.6),
        plot.marks("training", models.training.X, models.training.y, 3.6 if run["rows"] <= 60 else 2.6),
        tag("g", plot.rings(held_out, run["softmax"]["wrong_records"]), data_model="softmax"),
        tag(
            "g",
            plot.rings(held_out, run["nearest"]["wrong_records"]),
            plot.marks("averages", averages, range(len(SPECIES)), 6.5),
            data_model="nearest",
        ),
        plot.probe(*(penguin[feature] for feature in FEATURES)),
    )


def _card(penguin: Json) -> Node:
    softmax, nearest = penguin["softmax"], penguin["nearest"]
    known: dict[str, Node] = {"Scaled lengths": ", ".join(map(figure, penguin["scaled"]))}
    ridge: dict[str, Node] = {"Ridge says": f"{figure(penguin['ridge']['grams'], 0)} g"}
    if "record" in penguin:
        known = {f"{_name(penguin)} is": species_label(penguin["species"]), **known}
        ridge["Known mass"] = f"{figure(penguin[MASS], 0)} g"
    far = min(nearest["distances"]) > 3
    caution = "This is far from every species' average, so trust none of these answers."
    return tag(
        "div.ml-lab__card",
        fact_list(known),
        tag(
            "div",
            fact_list({"Softmax says (probabilities)": species_label(softmax["predicted"])}),
            species_bars(softmax["probabilities"]),
            fact_list({"Its loss": figure(softmax["loss"])}) if "loss" in softmax else "",
        ),
        tag(
            "div",
            fact_list({"Nearest average (distances)": species_label(nearest["predicted"])}),
            species_bars(nearest["distances"], full=max(nearest["distances"]) or 1, places=2),
        ),
        fact_list(ridge),
        tag("p.ml-status", caution) if far else "",
    )
