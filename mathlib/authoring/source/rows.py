"""A display's rows, with the labels and tags that stand in each."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

# Environments that only wrap a display; that number each of their rows; and that arrange rows as one.
WRAPPERS = ("equation", "displaymath", "math", "subequations")
NUMBER_EACH_ROW = ("align", "alignat", "flalign", "xalignat", "xxalignat", "gather", "eqnarray")
LAYOUTS = (*NUMBER_EACH_ROW, "aligned", "alignedat", "gathered", "split", "multline", "multlined")
PART = re.compile(
    r"""\\(?P<edge>begin|end)\s*\{(?P<name>[a-zA-Z]+)\*?\}
      | (?P<row>\\\\\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])? | \\(?:cr|newline)(?![a-zA-Z]))
      | \\label\s*\{(?P<label>[^{}]*)\}
      | \\tag(?P<bare>\*)?\s*(?:\{(?P<tag>(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}|(?P<digit>\d))
      | (?P<opens>\{|\\left(?![a-zA-Z])) | (?P<closes>\}|\\right(?![a-zA-Z]))
      | & | %[^\n]* | \\[a-zA-Z]+ | \\.""",
    re.VERBOSE | re.DOTALL,
)


class Part(NamedTuple):
    kind: Literal["begin", "end", "row", "column", "label", "tag", "other"]
    match: re.Match[str]
    row: int  # of the display, and not of a matrix in it
    within: tuple[str, ...]  # the environments around it but for wrappers, and "{" for each group

    @property
    def is_outermost(self) -> bool:
        """Whether it belongs to the display's own rows."""
        return not self.within or (len(self.within) == 1 and self.within[0] in LAYOUTS)


def parts(tex: str) -> Iterator[Part]:
    within: tuple[str, ...] = ()
    row = 0
    for match in PART.finditer(tex):
        is_group = match["name"] not in WRAPPERS
        if match["closes"] or (match["edge"] == "end" and is_group):
            within = within[:-1]
        part = Part("other", match, row, within)
        if match["edge"]:
            part = part._replace(kind="begin" if match["edge"] == "begin" else "end")
        elif match["row"] or match[0] == "&":
            part = part._replace(kind="row" if match["row"] else "column")
        elif match["label"] is not None or match["tag"] is not None or match["digit"]:
            part = part._replace(kind="tag" if match["label"] is None else "label")
        yield part
        row += part.kind == "row" and part.is_outermost
        if match["opens"] or (match["edge"] == "begin" and is_group):
            within = (*within, match["name"] or "{")
