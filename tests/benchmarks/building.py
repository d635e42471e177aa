"""What an author waits for."""

import itertools
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from urllib.request import urlopen

import psutil

from mathlib.authoring.settings import settings_for
from mathlib.authoring.source import read_page
from tests.benchmarks.sites import ROOT, build, write_site
from tests.benchmarks.timing import median_times, medians, seconds

FORMULA_MARKS = ("is", "worked", "case", "within", "equivalent")


def cold_build(folder):
    sites = [write_site(folder, stack, 60) for stack in ("ours", "markdown-exec", "mkdocs-jupyter")]
    build(sites[0])  # installs the npm packages, once for a machine
    ours, plain = median_times([lambda site=site: build(site) for site in sites[:2]], 5)
    yield f"60 pages: {ours:.1f} s, markdown-exec {plain:.1f} s: {ours / plain:.2f} times as long (goal 2.5)"
    jupyter = seconds(lambda: build(sites[2]))
    yield f"60 pages: mkdocs-jupyter {jupyter:.0f} s: {jupyter / ours:.0f} times faster (goal 10)"


@contextmanager
def serving(site):
    """Gives a function that saves a page, and returns how long the server took to show the change."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    page, versions = site / "docs/c1/p1.md", itertools.count()

    def wait_for(word):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline:
            with suppress(OSError), urlopen(f"http://{address}/c1/p1/") as response:
                if word in response.read().decode():
                    return
            time.sleep(0.03)
        raise SystemExit(f"the server never showed {word}")

    def save():
        version = next(versions)
        time.sleep(0.5 + version / 30)  # MkDocs looks for changes twice a second; meet every phase
        page.write_text(f"{page.read_text()}\nEdit{version}x.\n")
        return seconds(lambda: wait_for(f"Edit{version}x"))

    command = [sys.executable, "-m", "mkdocs", "serve", "-a", address]
    with subprocess.Popen(command, cwd=site, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            wait_for("Lesson")
            yield save
        finally:
            server.terminate()


def save_to_reload(folder):
    with ExitStack() as stack:
        saves = [stack.enter_context(serving(write_site(folder, s, 60))) for s in ("ours", "markdown-exec")]
        ours, peer = medians(saves, 15)
    yield f"60 pages: {ours:.2f} s, markdown-exec {peer:.2f} s: {ours / peer:.2f} of its time (goal 0.5)"


def many_pages(folder):
    small, large = (write_site(folder, "ours", pages) for pages in (60, 600))
    build(small)
    (base,) = median_times([lambda: build(small)], 3)
    peak, done = 0, threading.Event()

    def watch_memory():
        nonlocal peak
        while not done.wait(0.25):
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in psutil.Process().children(recursive=True)))

    threading.Thread(target=watch_memory, daemon=True).start()
    ours = seconds(lambda: build(large))
    done.set()
    peer = seconds(lambda: build(write_site(folder, "markdown-exec", 600)))
    yield f"600 pages: {ours:.0f} s, 60 pages {base:.1f} s: {ours / base:.1f} times as long (goal 12)"
    yield f"600 pages: {peak / 1e9:.2f} GB in all processes (goal 2); markdown-exec takes {peer:.0f} s"


def cost_of_equations(folder):
    """The loss page, beside a copy that declares no symbols, so that its formulas are only typeset."""
    real = ROOT / "docs/course/05-loss.md"
    page = read_page(real, settings_for(real))
    cuts = [(fence.start, fence.end) for fence in page.fences if fence.kind == "symbols"]
    cuts += [(mark.start, mark.end) for mark in page.marks if mark.name in FORMULA_MARKS]
    text = page.text
    for start, end in sorted(cuts, reverse=True):
        text = text[:start] + text[end:]
    (folder / "pyproject.toml").write_text("[tool.mathlib]\nrequire = []\n")
    (folder / "loss.md").write_text(text, encoding="utf-8")

    def check(path):
        subprocess.run(
            [sys.executable, "-m", "mathlib", "check", path], check=True, stdout=subprocess.DEVNULL
        )

    full, bare = median_times([lambda: check(real), lambda: check(folder / "loss.md")], 7)
    yield f"loss page: {full:.2f} s, without equations {bare:.2f} s: {full / bare:.2f} times as long (goal 2)"
