"""The share of a folder's displayed formulas that the checker can read, and what stops the rest.

Each display gets the declarations that `--suggest` would give it. No value is tested.
"""

import argparse
import re
from collections import Counter, defaultdict
from pathlib import Path

from mathlib.authoring.equations.errors import FormulaError
from mathlib.authoring.equations.read.claiming import has_relation
from mathlib.authoring.equations.read.macros import expand
from mathlib.authoring.equations.suggest.search import Suggester

# MyST writes a display as a `math` directive too. Other fences, and code spans, hold none.
DISPLAY = re.compile(
    r"^```+ *\{?math\}?\s*\n(?::\w+:.*?\n)*(?P<fenced>.*?)^```"
    r"|^(?P<ticks>```+)(?!\{(?:exercise|solution|note|prf|admonition|tip|warning|example))[^\n`]*[^\s`]\s*\n.*?^(?P=ticks)\s*$"
    r"|`[^`\n]+`|\$\$(?P<dollars>.+?)\$\$",
    re.DOTALL | re.MULTILINE,
)


def displays(folder):
    for path in sorted(folder.rglob("*.md")):
        for found in DISPLAY.finditer(path.read_text(encoding="utf-8")):
            if tex := (found["fenced"] or found["dollars"] or "").strip():
                yield path, tex


def cause(error):
    """The message without what is particular to one formula."""
    text = re.sub(r"`[^`]*`", "…", str(error)).partition(";")[0]
    return re.sub(r"^.* (is not declared|is declared with|is not a declared symbol).*", r"… \1", text)[:90]


def measure(folder):
    """The displays, and those that can be read, in all and among those that claim something; and the rest."""
    counts, causes, macros = Counter(), defaultdict(list), {}
    for path, tex in displays(folder):
        try:
            expanded = expand(tex, macros.get(path))
            tex, macros[path] = expanded.tex, expanded.macros
            error = Suggester([], [tex]).read(tex)
        except FormulaError as refusal:
            error = refusal
        for kind in ("all", "claims")[: 1 + has_relation(tex)]:
            counts[kind] += 1
            counts[f"{kind} read"] += not error
        if error:
            causes[cause(error)].append((path, tex))
    return counts, causes


def share(counts):
    return "; ".join(
        f"{counts[f'{kind} read']:,} of {counts[kind]:,} {words} can be read "
        f"({counts[f'{kind} read'] / max(counts[kind], 1):.1%})"
        for kind, words in (("all", "displays"), ("claims", "with a relation"))
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--examples", type=int, default=0, metavar="N", help="show N displays for each cause")
    options = parser.parse_args()
    total, causes = Counter(), defaultdict(list)
    for folder in options.folders:
        if not folder.is_dir():
            parser.error(f"{folder} is no folder")
        counts, found = measure(folder)
        print(f"{folder.name}: {share(counts)}")
        total += counts
        for text, places in found.items():
            causes[text] += places
    print(f"In all: {share(total)}")
    for text, places in sorted(causes.items(), key=lambda pair: -len(pair[1])):
        print(f"{len(places):5} {text}")
        for path, tex in places[:: max(1, len(places) // max(options.examples, 1))][: options.examples]:
            print(f"        {path.name}: {' '.join(tex.split())[:200]}")


if __name__ == "__main__":
    main()
