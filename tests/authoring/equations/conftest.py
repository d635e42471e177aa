import pytest


@pytest.fixture
def judge(faults):
    """The faults of a text below symbols that are given as `LaTeX: code`, separated by semicolons."""

    def judge(symbols, text, code="", **options):
        rows = [row.strip().split(": ", 1) for row in symbols.split(";") if row.strip()]
        lines = [f"{row[0]} | a symbol | {row[1]}".rstrip() if row[1:] else row[0] for row in rows]
        imports = ["import numpy as np", "from mathlib.activations import *"]
        fence = "\n".join(["```symbols", *imports, *lines, "```"])
        return faults(f"```python\nimport numpy as np\n{code}\n```\n\n{fence}\n\n{text}\n", **options)

    return judge
