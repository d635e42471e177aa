"""The training lab's HTML, with the running example's run already in it."""

from collections.abc import Mapping
from typing import Any

from mathlib.examples import xor
from mathlib.exhibits.facts import fact_list
from mathlib.exhibits.training_lab import plots
from mathlib.exhibits.training_lab.plots import SIDE
from mathlib.exhibits.training_lab.runs import GOAL, MOST_STEPS, MOST_UNITS, SINGLE_STEPS, STARTS, run
from mathlib.markup import Exhibit, Node, tag, widget

DEFAULTS: dict[str, Any] = {
    "rate": 0.5,
    "units": 2,
    "activation": "tanh",
    "start": "course",
    "seed": 0,
    "batch_size": 4,
    "steps": 1000,
}
PRESETS = {
    "Success": DEFAULTS,
    "Too slow": DEFAULTS | {"rate": 0.01},
    "Too fast": DEFAULTS | {"rate": 10, "steps": 200},
    "All zeros": DEFAULTS | {"start": "zeros"},
    "The stall": DEFAULTS | {"start": "stall", "steps": MOST_STEPS},
    "Divergence": DEFAULTS | {"rate": 20, "activation": "identity", "steps": 200},
}
ACTIVATION_NAMES = {"tanh": "tanh", "sigmoid": "Sigmoid", "relu": "ReLU", "identity": "None (linear)"}


def training_lab() -> Exhibit:
    """The lab at the end of its default run. The controls are disabled until its script has loaded."""
    film = run(**DEFAULTS)
    last, frame = len(film["frames"]) - 1, film["frames"][-1]
    presets = [_button(name, data_preset=name) for name in PRESETS]
    actions = [_button(name, data_action=name.lower()) for name in ("Play", "Back", "Step")]
    slider = tag("input", type="range", aria_label="Position in the run", max=last, value=last, disabled=True)
    facts = {
        label: tag("span", str(frame[name]), data_show=name)
        for label, name in [("Step", "step"), ("Mean loss", "loss"), ("Rows right", "right")]
    }
    note = (
        f"The first {SINGLE_STEPS} steps are shown one by one, and later ones in growing strides. "
        "The first new run downloads Python, which then trains on this device."
    )
    return widget(
        "training-lab",
        "Training lab",
        {"presets": PRESETS, "settings": DEFAULTS, "run": film},
        tag("div.ml-training__presets", *presets, role="group", aria_label="Presets"),
        _settings(),
        tag("p.ml-error", role="alert"),
        tag("p.ml-training__verdict", film["verdict"], role="status", data_outcome=film["outcome"]),
        tag("div.ml-training__player", *actions, slider),
        fact_list(facts, row=True),
        tag("div.ml-training__plots", _loss_plot(film), _surface_plot(frame)),
        tag("p.ml-spoken", aria_live="polite"),
        tag("p.ml-status", note, tag("noscript", " The controls need JavaScript.")),
    )


def _button(name: str, **attributes: str) -> Node:
    return tag("button.ml-button", name, type="button", disabled=True, **attributes)


def _settings() -> Node:
    fields = {
        "Rate": _number("rate", "decimal"),
        "Hidden units": _select("units", {n: n for n in range(1, MOST_UNITS + 1)}),
        "Activation": _select("activation", ACTIVATION_NAMES),
        "Start": _select("start", STARTS),
        "Seed": _number("seed", "numeric"),
        "Rows per step": _select("batch_size", {4: "All 4", 2: 2, 1: 1}),
        "Steps": _select("steps", {n: n for n in (200, 1000, MOST_STEPS)}),
    }
    labeled = (tag("label.ml-field", tag("span", name), field) for name, field in fields.items())
    train = tag("button.ml-button.ml-button--primary", "Train", disabled=True)
    return tag("form.ml-training__settings", *labeled, train, autocomplete="off")


def _number(name: str, keyboard: str) -> Node:
    return tag("input", type="text", name=name, inputmode=keyboard, value=DEFAULTS[name], disabled=True)


def _select(name: str, choices: Mapping[Any, object]) -> Node:
    options = (
        tag("option", str(label), value=value, selected=value == DEFAULTS[name])
        for value, label in choices.items()
    )
    return tag("select", *options, name=name, disabled=True)


def _loss_plot(film: Mapping[str, Any]) -> Node:
    marks = []
    for loss in plots.LOSS_TICKS:
        height, kind = plots.loss_height(loss), "goal" if loss == GOAL else "grid"
        marks.append(tag(f"path.ml-training__{kind}", d=f"M0 {height}h{SIDE}"))
        marks.append(tag("text", str(loss), x=-6, y=height + 4, text_anchor="end"))
    for quarter, tick in enumerate(film["ticks"]):
        marks.append(tag("text", tick, data_show="tick", x=SIDE * quarter / 4, y=SIDE + 17))
    x, y = film["frames"][-1]["at"]
    curve = tag("path.ml-training__curve", data_show="curve", d=film["curve"])
    marks += [
        tag("path.ml-training__previous", data_show="previous"),
        tag("svg", curve, data_show="past", width=x, height=SIDE + 2),  # its width hides the steps to come
        tag("circle.ml-training__now", data_show="now", cx=x, cy=y, r=5),
    ]
    caption = "The loss so far, kept to the edge if it leaves the plot. Thin gray: the last run, if as long."
    return _plot(marks, "Step", "Mean loss (log scale)", "The mean loss against the step", caption)


def _surface_plot(frame: Mapping[str, Any]) -> Node:
    half = SIDE / (plots.SAMPLES - 1) / 2  # a pixel's center, not its corner, lies on its sample
    size = SIDE + 2 * half
    image = tag("image", data_show="image", x=-half, y=-half, width=size, height=size, href=frame["image"])
    boundary = tag("path.ml-training__boundary", data_show="boundary", d=frame["boundary"])
    marks = [tag("svg", image, boundary, width=SIDE, height=SIDE)]
    for value in 0, 1:
        x, y = plots.input_point(value, value)
        marks.append(tag("text", str(value), x=x, y=SIDE + 17))
        marks.append(tag("text", str(value), x=-6, y=y + 4, text_anchor="end"))
    for row, [label], prediction in zip(*xor(), frame["predictions"], strict=True):
        x, y = plots.input_point(*row)
        circle = tag("circle.ml-training__row", cx=x, cy=y, r=7)
        square = tag("rect.ml-training__row", x=x - 6, y=y - 6, width=12, height=12)
        marks.append(circle if label else square)
        marks.append(tag("text", prediction, data_show="prediction", x=x, y=y + (-14 if row[1] else 24)))
    caption = (
        "The prediction: blue near 1, orange near 0, one half on the line. Circles have label 1, squares 0."
    )
    return _plot(marks, "First input", "Second input", "The decision surface and the four rows", caption)


def _plot(marks: list[Node], across: str, up: str, name: str, caption: str) -> Node:
    picture = tag(
        "svg",
        tag("path.ml-training__grid", d=f"M0 0H{SIDE}V{SIDE}H0z"),
        *marks,
        tag("text", across, x=SIDE / 2, y=SIDE + 35),
        tag("text", up, transform=f"translate(-45 {SIDE / 2}) rotate(-90)"),
        viewBox=f"-58 -10 {SIDE + 76} {SIDE + 50}",
        text_anchor="middle",
        role="img",
        aria_label=name,
    )
    return tag("figure", picture, tag("figcaption", caption))
