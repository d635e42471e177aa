"""Where a page draws in SVG, which has elements of its own and can hold none of HTML's."""

import re

from mathlib.authoring.source.inline import CODE, COMMENT

ELEMENTS = """circle clippath defs desc ellipse feblend fecomponenttransfer feflood femerge feoffset filter
    foreignobject line lineargradient marker mask metadata path pattern polygon polyline radialgradient rect
    stop switch symbol textpath tspan""".split()  # those that may stand without an attribute
EDGE = re.compile(r"(?i)<(/?)(svg|foreignObject)(?=[\s>])[^<>]*(?<!/)>")


def drawn(text: str, mask: str) -> list[tuple[int, int]]:
    """The ranges inside `<svg>`, but for those that a `<foreignObject>` gives back to HTML."""
    ranges, start = [], 0
    within: list[str] = []
    for edge in EDGE.finditer(text):
        if mask[edge.start()] in (CODE, COMMENT, "\n"):  # only shown, or in a fence
            continue
        if within[-1:] == ["svg"]:
            ranges.append((start, edge.end()))
        within, start = within[:-1] if edge[1] else [*within, edge[2].lower()], edge.end()
    return ranges
