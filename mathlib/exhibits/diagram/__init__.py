"""The network as a picture that a reader steps through: values flow down it, and derivatives back up.

The page writes each step's words and formula as an ordered list, so that they are checked like any others:

    <div class="ml-widget ml-diagram" data-widget="diagram" markdown>
    (a set-up fence that ends in `network_diagram(...)`, then a list with an item for each step)
    </div>
"""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from mathlib.arrays import Array, finite
from mathlib.exhibits.facts import figure
from mathlib.markup import Exhibit, Node, tag, to_html, widget_data
from mathlib.network import Network, backward, forward, mean_loss

FORWARD = ("inputs", "first score", "second score", "activations", "output score", "prediction")
BACKWARD = (
    "loss",
    "output error",
    "output gradients",
    "back to activations",
    "hidden errors",
    "hidden gradients",
)
STEPS = FORWARD + BACKWARD

# The picture runs downward so that its numbers keep their size on a phone.
WIDTH, BOX, LINE = 320, 154, 17
COLUMNS, MIDDLE = (80, 240), 160
INPUTS, HIDDEN, OUTPUT, LOSS = 2, 126, 266, 360  # where the boxes of each row begin
SMALL, TALL = 28, 78  # the heights of a box for one value, and of a unit's


@dataclass(frozen=True)
class Reading:
    """A number on the picture, what to call it aloud, and the step that finds it (None if it is given)."""

    name: str
    value: float
    step: str | None = None

    @property
    def text(self) -> str:
        """Computed numbers have four places. Given ones are written as they were chosen."""
        text = figure(self.value)
        return text if self.step else text.rstrip("0").rstrip(".")


def readings(network: Network, x: Array, y: float | None) -> dict[str, Reading]:
    """Every number by its name in code, counted from 1. A leading d is the loss's derivative by it."""
    W, b, trace = network.W, network.b, forward(network, [x])
    found = {
        "b2": Reading("output bias", b[2][0]),
        "z2": Reading("output score", trace.Z[2].item(), "output score"),
        "a2": Reading("prediction", trace.A[2].item(), "prediction"),
    }
    for j in 1, 2:
        found[f"x_{j}"] = Reading(f"input {j}", x[j - 1])
        found[f"b1_{j}"] = Reading(f"bias {j}", b[1][j - 1])
        found[f"z1_{j}"] = Reading(f"score {j}", trace.Z[1][0, j - 1], FORWARD[j])
        found[f"a1_{j}"] = Reading(f"activation {j}", trace.A[1][0, j - 1], "activations")
        found[f"W2_{j}"] = Reading(f"output weight {j}", W[2][j - 1, 0])
        for k in 1, 2:
            found[f"W1_{k}{j}"] = Reading(f"weight from input {k} to unit {j}", W[1][k - 1, j - 1])
    if y is None:
        return found

    gradients = backward(network, trace, y)
    slopes = {
        "z2": (gradients.error[2].item(), "output error"),
        "b2": (gradients.db[2][0], "output gradients"),
    }
    for j in 1, 2:
        slopes[f"W2_{j}"] = gradients.dW[2][j - 1, 0], "output gradients"
        slopes[f"a1_{j}"] = (gradients.error[2] @ W[2].T)[0, j - 1], "back to activations"
        slopes[f"z1_{j}"] = gradients.error[1][0, j - 1], "hidden errors"
        slopes[f"b1_{j}"] = gradients.db[1][j - 1], "hidden gradients"
        for k in 1, 2:
            slopes[f"W1_{k}{j}"] = gradients.dW[1][k - 1, j - 1], "hidden gradients"
    for key, (value, step) in slopes.items():
        found[f"d{key}"] = Reading(f"derivative for {found[key].name}", value, step)
    return found | {"y": Reading("label", y), "L": Reading("loss", mean_loss(network, [x], y), "loss")}


def network_diagram(network: Network, x: ArrayLike, y: float | None = None) -> Exhibit:
    """The forward pass of a 2-2-1 network on one example and, given its label, the backward pass too."""
    if network.sizes != (2, 2, 1):
        raise ValueError(f"network must have the sizes (2, 2, 1), not {network.sizes}")
    x = finite("x", x)
    if x.shape != (2,):
        raise ValueError(f"x must be one example with two inputs, not shape {x.shape}")
    found = readings(network, x, y)
    steps = FORWARD if y is None else STEPS
    spoken = [
        _aloud([r for key, r in found.items() if (r.step or (key[0] == "x" and "inputs")) == step])
        for step in steps
    ]
    picture = tag(
        "svg.ml-diagram__picture",
        *_edges(found),
        *_boxes(found),
        viewBox=f"0 0 {WIDTH} {(OUTPUT + TALL if y is None else LOSS + SMALL) + 2}",
        role="img",
        aria_label="Two inputs feed two hidden units, which feed one output. "
        + _aloud([r for r in found.values() if not r.step]),
    )
    slider = tag("input", type="range", min=1, max=len(steps), value=1, aria_label="Step", disabled=True)
    controls = tag(
        "div.ml-diagram__controls",
        tag("button.ml-button", "Back", type="button", value=-1, disabled=True),
        slider,
        tag("button.ml-button.ml-button--primary", "Next", type="button", value=1, disabled=True),
        tag("label", tag("input", type="checkbox", disabled=True), " All steps"),
        tag("p.ml-spoken", role="status"),
    )
    return Exhibit(widget_data(spoken) + to_html(picture) + to_html(controls))


def _aloud(numbers: list[Reading]) -> str:
    return " ".join(f"{reading.name.capitalize()}: {reading.text}." for reading in numbers)


def _during(*steps: str) -> dict[str, str | bool]:
    """The attributes of a part that these steps light up, as they stand at the first step."""
    return {"data_steps": " ".join(str(STEPS.index(s) + 1) for s in steps), "data_now": STEPS[0] in steps}


def _number(found: dict[str, Reading], key: str, x: float, y: float, anchor: str = "end") -> list[Node]:
    """A number, if this picture has it. One that a step finds stays hidden until that step."""
    if key not in found:
        return []
    reading, is_slope = found[key], key.startswith("d")
    timing = _during(reading.step) | {"data_later": True} if reading.step else {}
    selector = "text.ml-diagram__slope" if is_slope else "text.ml-diagram__value"
    return [
        tag(selector, "↑" * is_slope + reading.text, x=x, y=y, text_anchor=anchor, data_name=key, **timing)
    ]


def _edges(found: dict[str, Reading]) -> list[Node]:
    """The weights, each on its line with its gradient under it."""
    lines, labels = [], []

    def edge(key: str, start: tuple[int, int], end: tuple[int, int], along: float, *steps: str) -> None:
        (x1, y1), (x2, y2) = start, end
        lines.append(tag("line", x1=x1, y1=y1, x2=x2, y2=y2, **_during(*steps)))
        x, y = round(x1 + along * (x2 - x1)), round(y1 + along * (y2 - y1))
        width, height = (66, 34) if "L" in found else (42, 20)
        top = y - height // 2
        labels.append(tag("rect.ml-diagram__tag", x=x - width // 2, y=top, width=width, height=height, rx=5))
        labels.extend(_number(found, key, x, top + 14, "middle"))
        labels.extend(_number(found, f"d{key}", x, top + 29, "middle"))

    for j, column in enumerate(COLUMNS, 1):
        outward = -1 if j == 1 else 1
        for k, source in enumerate(COLUMNS, 1):
            # The straight edges keep to the outside, which leaves room for the labels of the two that cross.
            ends = (source + 40 * outward, column + 40 * outward) if k == j else (source, column)
            start, end = (ends[0], INPUTS + SMALL), (ends[1], HIDDEN)
            edge(f"W1_{k}{j}", start, end, 0.5 if k == j else 0.73, FORWARD[j], "hidden gradients")
        start, end = (column, HIDDEN + TALL), (MIDDLE + 40 * outward, OUTPUT)
        edge(f"W2_{j}", start, end, 0.5, "output score", "output gradients", "back to activations")
    if "L" in found:
        during = _during("loss", "output error")
        lines.append(tag("line", x1=MIDDLE, y1=OUTPUT + TALL, x2=MIDDLE, y2=LOSS, **during))
    return lines + labels


def _boxes(found: dict[str, Reading]) -> list[Node]:
    """The inputs, the units with their bias, score and activation, and the loss."""
    parts = []

    def box(middle: int, top: int, height: int, *steps: str) -> int:
        left = middle - BOX // 2
        parts.append(tag("rect", x=left, y=top, width=BOX, height=height, rx=6, **_during(*steps)))
        return left

    def unit(title: str, middle: int, top: int, suffix: str, *steps: str) -> None:
        left = box(middle, top, TALL, *steps)
        parts.append(tag("text", title, x=middle, y=top + LINE, text_anchor="middle"))
        letters = (
            {"b": "b", "z": "z", "a": "a"}
            if "L" in found
            else {"b": "bias b", "z": "score z", "a": "activation a"}
        )
        for line, (letter, name) in enumerate(letters.items(), 2):
            y = top + LINE * line + 1
            parts.append(tag("text", name, x=left + 8, y=y))
            parts.extend(_number(found, letter + suffix, left + (76 if "L" in found else BOX - 8), y))
            parts.extend(_number(found, f"d{letter}{suffix}", left + BOX - 6, y))

    for j, column in enumerate(COLUMNS, 1):
        left = box(column, INPUTS, SMALL, "inputs")
        parts.append(tag("text", f"input {j}", x=left + 8, y=INPUTS + 19))
        parts.extend(_number(found, f"x_{j}", left + BOX - 8, INPUTS + 19))
        unit(f"hidden unit {j}", column, HIDDEN, f"1_{j}", FORWARD[j], "activations", *BACKWARD[3:])
    unit("output", MIDDLE, OUTPUT, "2", *FORWARD[4:], *BACKWARD[1:3])
    if "L" in found:
        left, y = box(MIDDLE, LOSS, SMALL, "loss"), LOSS + 19
        parts += [tag("text", "label", x=left + 8, y=y), *_number(found, "y", left + 52, y)]
        parts += [tag("text", "loss", x=left + 70, y=y), *_number(found, "L", left + BOX - 8, y)]
    return parts
