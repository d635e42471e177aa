"""The home page's lab: pick a penguin's two lengths, and the nearest species average names it."""

from mathlib.exhibits import plot
from mathlib.exhibits.regions import nearest_regions
from mathlib.exhibits.species import species_bars, species_label
from mathlib.markup import Exhibit, Node, tag, widget
from mathlib.penguins.experiment import Models, fit
from mathlib.penguins.export import DEFAULT_ALPHA
from mathlib.penguins.plain import DISPLAY_NAMES, SPECIES
from mathlib.penguins.records import load_records
from mathlib.penguins.split import split

BILL, FLIPPER = 44.5, 199  # between the species, so that a small move changes the answer


def home_models() -> Models:
    """The models of all the records that are not held out."""
    records = load_records()
    return fit(records, split(records).pool, DEFAULT_ALPHA)


def home_lab() -> Exhibit:
    """The lab in its first state. The page gets the averages and the scaling, and needs no Python."""
    models = home_models()
    said = models.predict(BILL, FLIPPER)["nearest"]
    farthest = float(models.nearest.distances(models.scaling.apply(plot.FRAME)).max())
    data = {
        "axes": plot.AXES,
        "species": [{"key": species, "name": DISPLAY_NAMES[species]} for species in SPECIES],
        "mean": models.scaling.mean.tolist(),
        "deviation": models.scaling.deviation.tolist(),
        "centroids": models.nearest.centroids.tolist(),
        "farthest": farthest,
    }
    sliders = tag(
        "div",
        _slider("bill", "Bill", plot.BILL, 0.1, f"{BILL:.1f}"),
        _slider("flipper", "Flipper", plot.FLIPPER, 1, f"{FLIPPER}"),
    )
    distances = tag(
        "div",
        tag("p.ml-label", "Distance, in standard deviations"),
        species_bars(said["distances"], full=farthest, places=2),
    )
    verdict = tag("span", "Nearest average: ", tag("strong", species_label(said["predicted"])))
    return widget(
        "home-lab",
        "Which penguin is it?",
        data,
        tag("p.ml-home-lab__head", tag("strong", "Which penguin is it?"), verdict),
        _picture(models, said["predicted"]),
        tag("div.ml-home-lab__foot", sliders, distances),
        tag("p.ml-spoken", role="status"),
        tag("noscript", tag("p.ml-status", "Moving the penguin needs JavaScript.")),
    )


def _picture(models: Models, nearest: str) -> Node:
    averages = models.scaling.invert(models.nearest.centroids)
    [(x1, y1)] = plot.place([BILL, FLIPPER])
    lines = (
        tag("line", x1=x1, y1=y1, x2=x2, y2=y2, data_nearest=species == nearest)
        for species, (x2, y2) in zip(SPECIES, plot.place(averages), strict=True)
    )
    return plot.plot(
        "Penguins by bill and flipper length, with a line from your penguin to each species' average.",
        plot.shading(nearest_regions(models, plot.FRAME), models.training.X),
        plot.marks("crowd", models.training.X, models.training.y, 2.2),
        tag("g.ml-plot__distances", *lines),
        plot.marks("averages", averages, range(len(SPECIES)), 6.5),
        plot.probe(BILL, FLIPPER),
    )


def _slider(name: str, label: str, ends: tuple[int, int], step: float, value: str) -> Node:
    slider = tag(
        "input",
        type="range",
        name=name,
        min=ends[0],
        max=ends[1],
        step=step,
        value=value,
        disabled=True,
        autocomplete="off",
        aria_label=f"{label} length in millimeters",
    )
    return tag("label.ml-field", tag("span", f"{label} length ", tag("span", f"{value} mm")), slider)
