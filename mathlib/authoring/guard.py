"""A Markdown extension that stops Zensical, which reads `mkdocs.yml` but passes over our plugin.

It does load Markdown extensions, so this is the one place from which its build can be stopped.
"""

import os
import sys
import threading

from markdown import Markdown
from markdown.extensions import Extension

REFUSAL = "Zensical cannot run the mathlib plugin, and would publish pages unchecked; build with mkdocs"
STOPPING = threading.Lock()  # it renders several pages at once


class Guard(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        if "zensical" in sys.modules and "mkdocs.commands.build" not in sys.modules:
            with STOPPING:
                print(f"Error: {REFUSAL}", file=sys.stderr, flush=True)
                os._exit(1)  # it answers any exception with "No issues found" and two tracebacks


def makeExtension() -> Guard:
    return Guard()
