import json
import re
import subprocess
import sys

import pytest

from mathlib.exhibits.lab import project_lab
from mathlib.exhibits.lab.results import view
from mathlib.exhibits.panel import penguin_run
from mathlib.markup import tag, to_html, widget_data
from mathlib.penguins.plain import to_json
from mathlib.penguins.records import load_records
from mathlib.penguins.split import split

TABLE, POOL = to_json(load_records()), split(load_records()).pool


def words(node):
    return node.strip() if isinstance(node, str) else " ".join(filter(None, map(words, node[2:])))


def shown(training=POOL[:12], alpha=0.01, penguin=58):
    return {name: words(part) for name, part in view(TABLE, training, alpha, penguin)["parts"].items()}


@pytest.mark.parametrize("rows", [12, 60, 240])
def test_the_lab_shows_the_export_s_numbers(rows):
    run, parts = penguin_run(rows), shown(POOL[:rows])
    softmax, ridge = run["softmax"], run["ridge"]
    assert f"Softmax {softmax['correct']} {softmax['accuracy']:.1%}" in parts["held-out"]
    assert f"Nearest average {run['nearest']['correct']} " in parts["held-out"]
    assert (
        f"cross-entropy {softmax['cross_entropy']:.4f} Ridge RMSE {ridge['rmse']:.2f} g" in parts["held-out"]
    )
    assert "Wrong on " + " ".join(map(str, softmax["wrong_records"])) in parts["held-out"]
    assert f"Penalty {softmax['penalty']:.4f} {ridge['penalty']:.4f}" in parts["losses"]
    losses = re.findall(r"(\d+) \w+ ([\d.]+) ([\d.]+)", parts["losses"])
    assert losses == [
        (str(number), f"{a:.4f}", f"{b:.4f}")
        for number, a, b in zip(POOL, softmax["training_losses"], ridge["training_losses"], strict=False)
    ]


def test_the_parameters_are_laid_out_by_species():
    parameters = shown()["parameters"]
    assert "Bill (mm) 44.48 5.36 Flipper (mm) 198.92 15.32" in parameters
    assert "Chinstrap 2.2264 −1.2322 0.3894" in parameters
    assert "Gentoo 4 0.4184 1.1966" in parameters
    assert "Flipper 0.8655 Intercept 0.0000" in parameters


def test_a_penguin_of_one_s_own_gets_a_record_s_answers_without_its_truth():
    record, own = shown()["penguin"], shown(penguin=[40.6, 193])["penguin"]
    for card in record, own:
        assert "Adélie 0.7980 Chinstrap 0.0951 Gentoo 0.1070" in card
        assert "Ridge says 3,712 g" in card
        assert "trust none" not in card
    assert "Its loss 0.2257" in record
    assert not re.search("loss|Known|Record", own)
    assert "trust none" in shown(penguin=[100, 193])["penguin"]


@pytest.mark.parametrize("alpha", [1e-9, 1e9])
@pytest.mark.parametrize("rows", [3, 240])
@pytest.mark.parametrize("penguin", [[1e-9, 1e-9], [5000, 5000]])
def test_the_ends_of_every_range_give_finite_json(rows, alpha, penguin):
    assert not re.search(r"\b(nan|inf)\b", json.dumps(view(TABLE, POOL[:rows], alpha, penguin)), re.I)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"training": [*POOL[:12], 58]}, "Record 58 is held out"),
        ({"training": [49, 291]}, "no Gentoo"),
        ({"penguin": 49}, "Record 49 is not one of the held-out"),
        ({"penguin": [0, 190]}, "bill length must be"),
        ({"alpha": 0}, "penalty"),
    ],
)
def test_bad_settings_are_refused_in_words(change, message):
    with pytest.raises(ValueError, match=message):
        shown(**change)


def test_the_built_page_holds_the_first_fit():
    built = project_lab().html
    assert all(to_html(part) in built for part in view(TABLE, POOL[:12], 0.01, 58)["parts"].values())


def test_the_view_needs_nothing_that_the_browser_lacks():
    code = "import sys, mathlib.exhibits.lab.results; sys.exit(bool({'pandas', 'altair'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_text_stays_text():
    assert to_html(tag("a", "<b>", title='"x"')) == '<a title="&quot;x&quot;">&lt;b&gt;</a>'
    assert widget_data("</script>").count("</script>") == 1
