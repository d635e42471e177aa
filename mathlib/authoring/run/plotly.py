"""Plotly's figures. Plotly is no dependency: a page brings it, and the site serves its copy of plotly.js."""

import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from mathlib.authoring.report import Output
from mathlib.authoring.run.outputs import Unshowable

MIME = "application/vnd.plotly.v1+json"
PICTURES = ("png", "jpeg", "jpg", "svg")


def redirect(module: ModuleType) -> None:
    """Whichever renderer a notebook picks, `show` opens no browser and names no other host."""
    renderers = module.renderers
    for name in [name for name in renderers if name not in PICTURES]:
        renderers[name] = renderers["plotly_mimetype"]
    renderers.default = "plotly_mimetype"


def figure_output(figure: dict[str, Any]) -> Output:
    for kind in (trace.get("type", "") for trace in figure.get("data", [])):
        if kind.endswith(("geo", "map", "mapbox", "choropleth")) and kind not in ("heatmap", "treemap"):
            raise Unshowable(f"a {kind} would fetch its map from another host; show it as a picture")
    if not (plotly := sys.modules.get("plotly")):
        raise Unshowable("this figure needs Plotly to draw it; import plotly")
    figure = {
        **figure,
        "config": {k: v for k, v in figure.get("config", {}).items() if k != "plotlyServerURL"},
    }
    original = {"output_type": "display_data", "data": {MIME: figure}, "metadata": {}}
    script = Path(plotly.__path__[0], "package_data", "plotly.min.js")
    return Output("plotly", {"figure": figure, "version": plotly.__version__, "script": script}, original)
