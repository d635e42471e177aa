"""Matplotlib's figures, as Jupyter shows them. Matplotlib is no dependency: a page brings it."""

import base64
import builtins
import io
import sys
from collections.abc import Mapping
from html import escape
from typing import Any

from mathlib.authoring.report import Output

DOTS_PER_INCH = 160  # sharp on a dense screen


def is_figure(value: object) -> bool:
    module = sys.modules.get("matplotlib.figure")
    return module is not None and isinstance(value, module.Figure)


def is_drawn(value: object) -> bool:
    """Whether this is only what a plotting call returned: a part of a figure, or several."""
    module = sys.modules.get("matplotlib.artist")
    if module is None or is_figure(value):
        return False
    if getattr(value, "dtype", None) == object and hasattr(value, "flat"):  # noqa: E721 - an array of axes
        value = list(value.flat)
    if isinstance(value, list | tuple):
        return bool(value) and all(map(is_drawn, value))
    is_grid = is_figure(getattr(value, "__dict__", {}).get("_figure"))  # as seaborn returns
    return is_grid or isinstance(value, module.Artist)


def open_figures() -> list[Any]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return [pyplot.figure(number) for number in pyplot.get_fignums()] if pyplot else []


def show_figures() -> None:
    for figure in open_figures():
        vars(builtins)["display"](figure)
        sys.modules["matplotlib.pyplot"].close(figure)  # also where the output is removed


def figure_output(figure: Any) -> Output:
    """The figure is closed, so that it shows once."""
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=DOTS_PER_INCH, bbox_inches="tight")
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)
    titles = [figure.get_suptitle(), *(axes.get_title() for axes in figure.axes)]
    words = figure.get_label() or "; ".join(filter(None, titles)) or "A figure"
    return picture(image.getvalue(), "image/png", words, {}, style="ml-chart")


def picture(
    content: bytes, kind: str, words: str, size: Mapping[str, Any], style: str = "ml-picture"
) -> Output:
    encoded = base64.b64encode(content).decode()
    sizes = "".join(f' {side}="{escape(str(size[side]))}"' for side in ("width", "height") if side in size)
    html = f'<div class="{style}"><img src="data:{kind};base64,{encoded}" alt="{escape(words)}"{sizes}></div>'
    data = {kind: content.decode() if "svg" in kind else encoded, "text/plain": words}
    return Output("html", html, {"output_type": "display_data", "data": data, "metadata": {kind: dict(size)}})
