import json
import os
from pathlib import Path

import pytest

from mathlib.penguins import export as module
from mathlib.penguins.export import DEFAULT_ALPHA, DEFAULT_OUT, DEFAULT_ROWS, read_export, write_export

COMMITTED = Path(__file__).resolve().parents[2] / DEFAULT_OUT
CSV, OUT = Path("my penguins.csv"), Path("results/out.json")
COMMAND = (
    "Rebuild it with: mathlib export --csv 'my penguins.csv' --rows 9 30 --alpha 0.5 --out results/out.json"
)


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, item in items for at, leaf in leaves(item, f"{path}/{key}").items()}


@pytest.fixture
def summary(tmp_path, monkeypatch, clean_csv):
    """Export a user's own table in a folder of its own."""
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    CSV.write_text(clean_csv, encoding="utf-8")
    return write_export(CSV, [9, 30], 0.5, OUT)


def refusal(path=OUT):
    with pytest.raises(ValueError, match="Rebuild it with: mathlib export") as error:
        read_export(path)
    return str(error.value)


def test_the_committed_export_is_fresh(tmp_path):
    write_export(None, DEFAULT_ROWS, DEFAULT_ALPHA, tmp_path / "fresh.json")
    fresh, committed = read_export(tmp_path / "fresh.json"), read_export(COMMITTED)
    del fresh["checksum"], committed["checksum"]  # last digits differ between machines
    expected = {
        at: pytest.approx(leaf, rel=1e-9, abs=1e-9) if isinstance(leaf, float) else leaf
        for at, leaf in leaves(fresh).items()
    }
    assert leaves(committed) == expected, "run: mathlib export"


def test_the_summary_says_what_was_dropped_and_why(summary):
    assert "kept 342, dropped 2" in summary
    assert "missing bill_length_mm, flipper_length_mm, body_mass_g: records 4, 272" in summary


@pytest.mark.usefixtures("summary")
class TestReading:
    def test_it_does_not_retrain(self, monkeypatch):
        monkeypatch.delattr(module, "run")
        runs = read_export(OUT)["runs"]
        assert [(run["rows"], run["alpha"], len(run["held_out"])) for run in runs] == [
            (9, 0.5, 102),
            (30, 0.5, 102),
        ]

    def test_the_project_can_move_and_change_its_line_endings(self, tmp_path, monkeypatch):
        CSV.write_bytes(CSV.read_bytes().replace(b"\n", b"\r\n"))
        OUT.write_text(json.dumps(json.loads(OUT.read_text()), indent=4, sort_keys=True), newline="\r\n")
        monkeypatch.chdir(tmp_path)
        Path("project").rename("moved")
        assert read_export("moved" / OUT)["source"]["csv"] == "../my penguins.csv"

    def test_missing(self):
        assert refusal(DEFAULT_OUT) == f"{DEFAULT_OUT} is missing. Rebuild it with: mathlib export"

    def test_stale(self):
        CSV.write_text(CSV.read_text().replace("39.1", "39.2", 1))
        assert refusal() == f"{OUT} is stale: its table my penguins.csv has changed. {COMMAND}"

    def test_stale_after_an_edit_to_the_projects_table(self, monkeypatch):
        write_export(None, DEFAULT_ROWS, DEFAULT_ALPHA, DEFAULT_OUT)
        CSV.write_text(CSV.read_text().replace("39.1", "39.2", 1))
        monkeypatch.setattr(module, "default_csv", lambda: CSV)
        assert refusal(DEFAULT_OUT).endswith("has changed. Rebuild it with: mathlib export")

    def test_table_gone(self):
        CSV.unlink()
        assert "Restore the table first" in refusal()

    @pytest.mark.parametrize(
        ("old", "new", "fault"),
        [
            ('"format": 1', '"format": 2', "unknown format 2"),
            ('"predicted": "Gentoo"', '"predicted": "Adelie"', "checksum"),
            ('"correct": 45', '"correct": 46', "checksum"),
            ('"correct": 45', '"correct": NaN', "checksum"),
            ('"checksum"', '"other"', "is damaged"),
        ],
    )
    def test_edited(self, old, new, fault):
        OUT.write_text(OUT.read_text().replace(old, new, 1))
        assert fault in refusal()
        assert refusal().endswith(COMMAND)

    @pytest.mark.parametrize(
        "content",
        [b"", b"null", b"[]", b"{}", b"7", b'{"format": 1, "ru', b"\xff", b"[" * 100_000],
        ids=range(8),
    )
    def test_damaged(self, content):
        OUT.write_bytes(content)
        first = " Move it away first." if content else ""
        assert refusal() == f"{OUT} is damaged.{first} Rebuild it with: mathlib export --out {OUT}"


@pytest.mark.usefixtures("summary")
class TestWriting:
    @pytest.mark.parametrize(
        ("arguments", "message"),
        [
            ((CSV, [12, 241], 0.01, OUT), "only 240"),
            ((CSV, [], 0.01, OUT), "at least one"),
            ((CSV, [12], 0, OUT), "alpha"),
            ((Path("absent.csv"), [12], 0.01, OUT), "Cannot read the table absent.csv"),
            ((CSV, [12], 0.01, CSV), "is the table itself"),
            ((CSV, [12], 0.01, OUT.parent), "is a folder"),
            ((CSV, [12], 0.01, OUT / "inside.json"), "Cannot write"),
        ],
    )
    def test_a_failure_changes_nothing(self, arguments, message):
        before = OUT.read_bytes(), CSV.read_bytes()
        with pytest.raises(ValueError, match=message):
            write_export(*arguments)
        assert (OUT.read_bytes(), CSV.read_bytes()) == before

    @pytest.mark.parametrize(
        "content",
        [
            b"# My notes",
            b"\x89PNG\xff",
            b"[1, 2]",
            b'{"format": 1}',
            b'{"format": 1, "species": [], "source": {}, "ru',
            b'{"format": 2, "species": [], "source": {}, "runs": []}',
        ],
    )
    def test_a_file_that_is_no_export_is_left_as_it_is(self, content):
        OUT.write_bytes(content)
        with pytest.raises(ValueError, match=r"out\.json exists and cannot be read as an export of format 1"):
            write_export(CSV, [12], 0.01, OUT)
        assert (OUT.read_bytes(), list(OUT.parent.iterdir())) == (content, [OUT])

    def test_so_is_one_that_is_saved_while_the_models_train(self, monkeypatch):
        run = module.run

        def interrupted(*arguments):
            OUT.write_text("notes")
            return run(*arguments)

        monkeypatch.setattr(module, "run", interrupted)
        with pytest.raises(ValueError, match="left as it is"):
            write_export(CSV, [12], 0.01, OUT)
        assert (OUT.read_text(), list(OUT.parent.iterdir())) == ("notes", [OUT])

    @pytest.mark.parametrize(
        "change",
        [
            lambda text: text,
            lambda text: "",
            lambda text: text.replace('"correct": 45', '"correct": 46'),
            lambda text: "\ufeff" + json.dumps(json.loads(text), sort_keys=True),
        ],
        ids=["whole", "empty", "edited", "reformatted"],
    )
    def test_an_export_is_replaced(self, change):
        OUT.write_text(change(OUT.read_text()), encoding="utf-8")
        write_export(CSV, [12], 0.01, OUT)
        assert [run["rows"] for run in read_export(OUT)["runs"]] == [12]

    def test_a_full_disk_leaves_the_old_file_and_no_litter(self, monkeypatch):
        def full(_):
            raise OSError(28, "No space left on device")

        before = OUT.read_bytes()
        monkeypatch.setattr(os, "fsync", full)
        with pytest.raises(ValueError, match="No space left"):
            write_export(CSV, [12], 0.01, OUT)
        assert (OUT.read_bytes(), list(OUT.parent.iterdir())) == (before, [OUT])

    def test_the_file_keeps_its_permissions_and_holds_no_absolute_path(self):
        OUT.chmod(0o640)
        mode, before = OUT.stat().st_mode, OUT.read_bytes()
        write_export(CSV.absolute(), [9, 30], 0.5, OUT.absolute())
        assert (OUT.stat().st_mode, OUT.read_bytes()) == (mode, before)
