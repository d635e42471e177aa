"""Numbers that are typed into a chart's text are listed as unchecked. Computed ones are not."""

import pytest

from mathlib.authoring.unchecked import listing

CODE = """```python
import altair as alt, pandas as pd
share, unused = 0.873, "87.3% is not shown"
chart = alt.Chart(pd.DataFrame({{"x": [1], "title": ["row 7"]}})).mark_point()
{}
```
"""


@pytest.mark.parametrize(
    ("code", "listed"),
    [
        ("chart.properties(title='Right: 91%')", ["Right: 91%"]),
        ("chart.properties(description='It reaches 0.9.')", ["It reaches 0.9."]),
        ("chart.properties(title=alt.Title('A', subtitle=['B', 'in 40 runs']))", ["in 40 runs"]),
        ("chart + chart.encode(x=alt.X('x', axis=alt.Axis(title='after 30 s')))", ["after 30 s"]),
        ("chart.properties(title=f'{share:.1%} of 200')", ["of 200"]),
        ("chart.properties(title='{:.1%} of 200'.format(share))", ["of 200"]),
        ("chart.properties(title=f'Right: {share:.1%}')", []),
        ("chart.properties(title='Figure 3, in 2D')", []),
    ],
)
def test_only_typed_numbers_are_listed(checker, project, code, listed):
    page = project / "page.md"
    page.write_text(CODE.format(code))
    (result,) = checker.check([page])
    assert result.report.faults == []
    assert list(listing(result)) == [f"{page}:5: chart text: {text}" for text in listed]
