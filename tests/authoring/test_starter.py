"""`mathlib init` writes a course that works, and harms nothing."""

import subprocess
import sys

import pytest
import yaml

from mathlib.authoring.starter import FILES
from mathlib.cli import main


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_course_passes_builds_and_notices_a_slip(tmp_path):
    course = tmp_path / "new" / "Maß: #1"
    assert main(["init", str(course)]) == 0
    assert main(["check", "--alter", str(course)]) == 0
    assert "check" in yaml.safe_load((course / ".github/workflows/course.yml").read_text())["jobs"]
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict", "-q"], cwd=course, check=True)
    assert "<title>Maß: #1</title>" in (course / "site/index.html").read_text(encoding="utf-8")
    lesson = course / "docs/index.md"
    lesson.write_bytes(lesson.read_bytes().replace(b"- 2xy", b"+ 2xy"))
    assert main(["check", str(course)]) == 1


@pytest.mark.parametrize("name", [*sorted(FILES.keys() - {".gitignore"}), "mkdocs.yaml", ".github"])
def test_a_file_in_the_way_leaves_all_as_it_was(tmp_path, capsys, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("mine")
    assert main(["init", str(tmp_path)]) == 2
    assert name in capsys.readouterr().err
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


def test_a_repository_keeps_its_gitignore(tmp_path):
    (tmp_path / ".gitignore").write_text("mine")
    assert main(["init", str(tmp_path)]) == 0
    assert (tmp_path / ".gitignore").read_text() == "mine"
