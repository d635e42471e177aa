"""Formulas and charts as HTML, from one long-lived Node process."""

import json
import re
import subprocess
import threading
from collections.abc import Iterable, Iterator
from html import unescape
from typing import Any

from mathlib.authoring import toolchain
from mathlib.authoring.report import Fault, Report
from mathlib.authoring.source import Page

TEX_SLOT = re.compile(r'<span data-tex="([^"]*)"></span>')
INLINE = re.compile(r"\$([^$]+)\$")


def formula_job(tex: str, *, display: bool = False) -> str:
    return json.dumps({"tex": tex, "display": display})


def chart_job(spec: dict[str, Any]) -> str:
    is_live = re.search(r'"(?:params|tooltip)":', json.dumps({**spec, "datasets": None}))
    return json.dumps({"chart": spec, "live": bool(is_live)})


def jobs(page: Page, report: Report) -> Iterator[tuple[int, str]]:
    """All that a page needs typeset, each with the offset to blame if that fails."""
    for formula in page.formulas:
        yield (
            formula.at + len(formula.tex) - len(formula.tex.lstrip()),
            formula_job(formula.tex, display=formula.display),
        )
    for offset, outputs in report.outputs.items():
        for output in outputs:
            if output.kind == "chart":
                yield offset, chart_job(output.data)
            elif output.kind == "html":
                yield from ((offset, formula_job(unescape(tex))) for tex in TEX_SLOT.findall(output.data))
            elif output.kind == "symbols":
                for row in output.data:
                    yield from (
                        (offset, formula_job(tex)) for tex in (row["tex"], *INLINE.findall(row["meaning"]))
                    )


class Typesetter:
    def __init__(self) -> None:
        self.results: dict[str, dict[str, Any]] = {}
        self.process: subprocess.Popen[str] | None = None
        self.lock = threading.Lock()

    def prepare(self, wanted: Iterable[str]) -> None:
        with self.lock:
            if not (missing := [job for job in dict.fromkeys(wanted) if job not in self.results]):
                return
            if not self.process or self.process.poll() is not None:
                self.process = subprocess.Popen(
                    [toolchain.node(), str(toolchain.workspace() / "node" / "renderer.js")],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    encoding="utf-8",
                    start_new_session=True,  # it ends when its input closes
                )
            process = self.process
            assert process.stdin
            assert process.stdout
            print(f"[{','.join(missing)}]", file=process.stdin, flush=True)
            if not (answer := process.stdout.readline()):
                raise RuntimeError("Node ended while it typeset a page; its own message is above")
            self.results.update(zip(missing, json.loads(answer), strict=True))

    def html(self, job: str) -> str | None:
        self.prepare([job])
        return self.results[job].get("html")

    def live_chart(self, job: str) -> dict[str, Any] | None:
        """What the browser draws a chart with parameters or tooltips from: only the data that it can show."""
        self.prepare([job])
        return self.results[job].get("live")

    def faults(self, page: Page, report: Report) -> Iterator[Fault]:
        wanted = list(jobs(page, report))
        self.prepare(job for _, job in wanted)
        for offset, job in wanted:
            if error := self.results[job].get("error"):
                tex = json.loads(job).get("tex")
                if tex is None:
                    yield page.document.fault(offset, f"this chart cannot be drawn: {error}")
                    continue
                if page.formula_at(offset):
                    offset += max(0, self.results[job].get("position", 0) - len(tex) + len(tex.lstrip()))
                yield page.document.fault(
                    offset, f"`{' '.join(tex.split())[:80]}` cannot be typeset: {error}; mend the LaTeX"
                )

    def close(self) -> None:
        if process := self.process:
            process.kill()
            process.wait()
            self.process = None
