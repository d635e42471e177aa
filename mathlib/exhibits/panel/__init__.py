"""The card that shows a concept on the penguin project. It reads the export and never retrains."""

from collections.abc import Mapping
from types import MappingProxyType

from mathlib.exhibits.facts import fact_list
from mathlib.exhibits.species import species_bars, species_label
from mathlib.markup import Exhibit, tag, to_html
from mathlib.penguins.experiment import Json
from mathlib.penguins.export import read_export
from mathlib.penguins.plain import FEATURES, MASS


def penguin_run(rows: int = 12) -> Json:
    """The export's run with this many training rows."""
    runs: dict[int, Json] = {run["rows"]: run for run in read_export()["runs"]}
    if rows not in runs:
        raise ValueError(f"rows must be one of the export's {', '.join(map(str, runs))}, not {rows!r}")
    return runs[rows]


def penguin_panel(
    facts: Mapping[str, str] = MappingProxyType({}), *, rows: int = 12, record: int = 58
) -> Exhibit:
    """A run's sizes, what softmax says of one held-out record, and then the page's own facts, as text."""
    run = penguin_run(rows)
    penguin = next((each for each in run["held_out"] if each["record"] == record), None)
    if penguin is None:
        raise ValueError(f"record must be the number of a held-out record, not {record!r}")
    bill, flipper = (penguin[feature] for feature in FEATURES)
    said = penguin["softmax"]
    sizes = {
        "Training input": f"{run['rows']} × {len(FEATURES)}",
        "Held out": f"{len(run['held_out'])} records",
        "Penalty α": f"{run['alpha']:g}",
    }
    known = {
        "Bill": f"{bill:.1f} mm",
        "Flipper": f"{flipper:g} mm",
        "Body mass": f"{penguin[MASS]:,.0f} g",
        "Known species": species_label(penguin["species"]),
        "Predicted": species_label(said["predicted"]),
    }
    parts = [
        fact_list(sizes, row=True),
        tag(
            "div.ml-panel__record",
            tag("div", tag("p.ml-label", f"Held-out record {record}"), fact_list(known)),
            tag("div", tag("p.ml-label", "Softmax probabilities"), species_bars(said["probabilities"])),
        ),
    ]
    if facts:
        parts.append(fact_list({label: str(value) for label, value in facts.items()}))
    link = tag("p", tag("a", "Try other training rows in the penguin lab", href="page:penguins/lab.md"))
    card = tag(
        "div.ml-widget.ml-panel",
        *parts,
        link,
        data_widget="panel",
        role="group",
        aria_label="The penguin project",
    )
    return Exhibit(to_html(card))
