"""The prose between two formulas, cut where a sentence, a paragraph or a list's item ends."""

import re
from itertools import pairwise

from mathlib.authoring.equations.claims.sentences import Stretch
from mathlib.authoring.source import Page, between
from mathlib.authoring.source.inline import CODE, COMMENT, FORMULA, MARKUP, Formula

ABBREVIATIONS = "".join(
    rf"(?<!\b{re.escape(word)})" for word in ("i.e", "e.g", "cf", "vs", "resp", "Eq", "Fig")
)
STOP = re.compile(rf"{ABBREVIATIONS}[.?!][*_\"”’){COMMENT}]*(?:\s|\Z)")
BULLET = r"[ \t>]*(?:[-*+]|\d+\.)[ \t]"
ENDS_IN_STOP = re.compile(r"(?<!\\right)\.(?:\s|\\[,;!]|\}|\\(?:end|label|tag\*?)\{[^{}]*\})*\Z")


def _plain(text: str) -> str:
    text = re.sub(rf"[{CODE}{FORMULA}]+", "x", re.sub(rf"[*_{COMMENT}{MARKUP}]|\n[ \t>]*>", " ", text))
    return re.sub(r" (?=[,;:])", "", " ".join(text.split())).removesuffix("(").strip()


def stretches(page: Page, start: int, end: int, previous: Formula | None) -> list[Stretch]:
    mask, block = page.mask, page.block_at(start)
    cuts: dict[int, str] = {}
    for later in between(page.blocks, start, end + 1):
        is_text = later.kind == "paragraph" and (not block or block.kind in ("paragraph", "item"))
        cuts[later.start] = "item" if later.kind == "item" else "paragraph" if is_text else "block"
        block = later
    for line in re.compile(rf"\n({BULLET})?").finditer(mask, start, end):
        holder = page.block_at(line.start() + 1)
        if line[1] or (holder and holder.kind == "table"):  # a list may be typed with no blank line above it
            cuts[line.start() + 1] = "item" if line[1] else "block"
    follows_display = bool(previous and previous.display)
    found = [Stretch("", bool(previous and follows_display and ENDS_IN_STOP.search(previous.tex)))]
    edges = [start, *sorted(cuts), end]
    for position, (first, last) in enumerate(pairwise(edges)):
        text, kind = mask[first:last], cuts[first] if position else "paragraph" * follows_display
        margin = re.match(rf"{BULLET}|[ \t>]*", text)
        indent = len(text.expandtabs(4)) - len(text.expandtabs(4).lstrip(" >"))
        for count, sentence in enumerate(STOP.split(text[margin.end() :] if margin and position else text)):
            _add(found, Stretch(_plain(sentence), count > 0, "" if count else kind, indent))  # type: ignore[arg-type]
    if follows_display and not found[0].text[:1].islower() and not found[0].text.startswith(","):
        found[0] = Stretch(
            found[0].text, True, found[0].start, found[0].indent
        )  # the display ended its sentence
    return [Stretch(each.text.lower(), each.stop, each.start, each.indent) for each in found]


def _add(found: list[Stretch], new: Stretch) -> None:
    """Breaks with no words between them are one."""
    if (last := found[-1]).text:
        found.append(new)
        return
    starts = ("", "paragraph", "item", "block")
    start = max(last.start, new.start, key=starts.index)
    found[-1] = Stretch(new.text, last.stop or new.stop, start, new.indent if new.start else last.indent)
