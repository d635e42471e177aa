"""Where a display ends, when blank lines stand inside it."""

import re

from mathlib.authoring.equations.read.limits import MAX_CHARACTERS
from mathlib.authoring.numerals import WORDS_IN_LATEX

BLANK_LINE = re.compile(r"\n[ \t>]*\n")
NOT_MATHEMATICS = re.compile(rf"{WORDS_IN_LATEX}|\\(?:begin|end|label|tag|\w*ref)\*?\{{[^{{}}]*\}}|\\\w+|%.*")
COMMENTS = re.compile(r"<!--.*?-->", re.DOTALL)
# No formula holds these: a formula or code of its own, a heading, or words that run on.
PROSE = re.compile(
    r"""(?<!\\)\$ | ` | ~~~ | ^[ \t>]*(?:\#+[ ]|!!!|\?\?\?)
      | (?<![\w{^])(?:[A-Za-z]{3,}+,?[ ][A-Za-z]{2,}+|[A-Za-z]{2}[ ][A-Za-z]{3,}+)(?![\w(^])
      | ^[ \t>]*[A-Za-z]{3,}[.,:]?[ \t]*$""",
    re.VERBOSE | re.MULTILINE,
)


def closer_past_blank_lines(text: str, at: int, opener: str, closer: str) -> re.Match[str] | None:
    """The end of the display whose LaTeX starts here, unless it looks as if it had been left open."""
    delimiter = re.compile(rf"(?<!\\)(?:{re.escape(opener)}|{re.escape(closer)})")
    close = delimiter.search(text, at, at + MAX_CHARACTERS)
    blank = close and BLANK_LINE.search(text, at, close.start())
    if not close or not blank or close[0] != closer:
        return None
    if PROSE.search(NOT_MATHEMATICS.sub("@", COMMENTS.sub(" ", text[blank.start() : close.start()]))):
        return None
    if opener == closer:  # if those of its paragraph pair off, this one opens a display of its own
        end = BLANK_LINE.search(text, close.end())
        if len(delimiter.findall(text, close.start(), end.start() if end else len(text))) % 2 == 0:
            return None
    return close
