"""A live chart carries only the data that it can show. The typesetter itself sees that it looks the same."""

import json

import altair as alt
import pandas as pd
import pytest

from mathlib.authoring.render.typesetter import chart_job
from mathlib.authoring.run.outputs import own_output

STAFF = pd.DataFrame(
    {
        "name": ["Ada", "Bob", "Cyd", "Dov"],
        "team": ["red", "red", "blue", "blue"],
        "age": [31, 42, 53, 64],
        "pay": [7001, 7203, 7405, 7607],
        "a.b": [9101, 9102, 9103, 9104],
        "hired": pd.to_datetime(["2001-01-05", "2002-02-06", "2003-03-07", "2004-04-08"]),
        "home": [{"town": town, "street": f"Elm {town}"} for town in ("Ayr", "Ely", "Rye", "Ulm")],
    }
)
base = alt.Chart(STAFF)
dots = base.mark_point(tooltip=True).encode(x="age", y="pay")
least = alt.param(name="least", value=50, bind=alt.binding_range(min=30, max=70))
column = alt.param(name="column", value="age", bind=alt.binding_select(options=["age", "pay"]))
brush, team = alt.selection_interval(), alt.selection_point(fields=["team"])
bars = base.mark_bar(tooltip=True)
square = {"type": "Polygon", "coordinates": [[[0, 0], [0, 9.5], [9.5, 9.5], [0, 0]]]}
land = [{"type": "Feature", "geometry": square, "properties": {"crop": "rye", "owner": "Ada"}}]

# The chart, what it must carry, and what it must not.
CHARTS = {
    "columns": (dots.interactive(), "7001", "Ada red 9101 2001-01 Ayr"),
    "a column's name in words": (
        dots.properties(title="name").encode(alt.X("age", title="name")),
        "7001",
        "Ada",
    ),
    "tooltip": (dots.encode(tooltip=["name"]), "Ada", "red"),
    "tooltip of the whole row": (
        base.mark_point(tooltip={"content": "data"}).encode(x="age"),
        "Ada 7001",
        "",
    ),
    "dotted name": (dots.encode(y=r"a\.b:Q"), "9101", "7001"),
    "nested": (dots.encode(color="home.town:N"), "Ayr", "Elm"),
    "brush": (dots.add_params(brush), "7001", "Ada"),
    "selection": (
        dots.add_params(team).encode(opacity=alt.condition(team, alt.value(1), alt.value(0))),
        "red",
        "Ada",
    ),
    "fixed filter": (dots.transform_filter("datum.team == 'red'"), "7203", "7405 blue"),
    "slider": (dots.add_params(least).transform_filter("datum.age > least"), "7001 7607", "Ada"),
    "fixed filter after a slider": (
        dots.add_params(least).transform_filter("datum.age > least").transform_filter("datum.name != 'Bob'"),
        "7001",
        "7203 Ada",
    ),
    "one label": (
        dots + dots.mark_text().encode(text="name").transform_filter("datum.age > 60"),
        "Dov 7001",
        "Ada",
    ),
    "mean": (bars.encode(x="team", y="mean(pay)"), "7102", "7001 7203"),
    "histogram": (bars.encode(alt.X("pay", bin=True), y="count()"), "7000", "7001 7607"),
    "histogram of a brush": (
        dots.encode(y="team").add_params(brush)
        & bars.encode(alt.X("pay", bin=True), y="count()").transform_filter(brush),
        "7001",
        "Ada",
    ),
    "calculated": (dots.transform_calculate(k="floor(datum.pay / 100)").encode(y="k:Q"), "76", "7001"),
    "infinite": (dots.transform_calculate(k="1 / (datum.age - 31)").encode(y="k:Q"), "42", "7001"),
    "chosen column": (
        dots.add_params(column).transform_calculate(k="datum[column]").encode(y="k:Q"),
        "7001",
        "Ada",
    ),
    "dates": (dots.encode(x="hired").transform_filter("datum.age < 60"), "2001-01-05T", "2004-04 Ada"),
    "months": (bars.encode(x="month(hired):O", y="sum(pay)"), "2001-01-05T", "Ada"),
    "facets": (dots.encode(column="team").interactive(), "blue", "Ada"),
    "wrapped facets": (dots.facet("team", columns=1).resolve_scale(y="independent"), "blue", "Ada"),
    "repeat": (dots.encode(y=alt.Y(alt.repeat(), type="quantitative")).repeat(["age", "pay"]), "7001", "Ada"),
    "sorted": (
        bars.encode(alt.X("name", sort=alt.EncodingSortField("age", order="descending")), y="pay"),
        "Ada",
        "red",
    ),
    "lines": (base.mark_line(point=True).encode(x="age", y="pay", color="team").interactive(), "red", "Ada"),
    "box plot": (base.mark_boxplot().encode(x="team", y="pay").interactive(), "red", "Ada"),
    "regression": (dots.transform_regression("age", "pay").mark_line().interactive(), "64", "7203"),
    "fold": (bars.transform_fold(["age", "pay"]).encode(x="key:N", y="value:Q"), "7001", "Ada"),
    "window": (
        dots.transform_window(n="rank()", sort=[{"field": "age"}]).transform_filter("datum.n < 3"),
        "7203",
        "7405",
    ),
    "lookup": (
        alt.Chart(STAFF[["age"]][:2])
        .mark_point(tooltip=True)
        .encode(x="age", y="pay:Q")
        .transform_lookup("age", alt.LookupData(STAFF, "age", ["pay"])),
        "7203",
        "7405 Ada",
    ),
    "map": (
        alt.Chart(alt.Data(values=land)).mark_geoshape().encode(tooltip="properties.crop:N"),
        "9.5 rye",
        "Ada",
    ),
    "jitter": (dots.transform_calculate(j="random()").encode(yOffset="j:Q"), "7001", "Ada"),
    "metadata": (dots.properties(usermeta={"by": "Eve"}), "7001", "Eve"),
}


def drawn(checker, chart):
    job = chart_job(own_output(chart, is_notebook=False).data)
    checker.typesetter.prepare([job])
    return checker.typesetter.results[job]


@pytest.mark.parametrize(("chart", "shown", "hidden"), CHARTS.values(), ids=CHARTS)
def test_a_live_chart_carries_what_it_can_show_and_no_more(checker, chart, shown, hidden):
    result = drawn(checker, chart)
    assert result.get("error") is None
    rows = json.dumps(
        [[table.get("values") for table in result["live"]["data"]], result["live"].get("usermeta")]
    )
    assert [word for word in shown.split() if word not in rows] == []
    assert [word for word in hidden.split() if word in rows] == []


def test_a_fixed_picture_carries_no_rows(checker):
    result = drawn(checker, base.mark_point().encode(x="age"))
    assert list(result) == ["html"]
    assert "Ada" not in result["html"]


def test_a_chart_whose_columns_cannot_be_told_is_refused(checker):
    chart = dots.add_params(least).transform_calculate(k="datum['w' + least]").encode(y="k:Q")
    assert "use transform_fold" in drawn(checker, chart)["error"]
