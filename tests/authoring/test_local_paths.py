from pathlib import Path

import pytest

from mathlib.authoring.local_paths import in_output, in_text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('File "/srv/ann/my course/a.py", line 3', 'File "a.py", line 3'),
        ("In /srv/ann/my course.", "In .."),
        (r"one\n/srv/ann/my course/a.py", r"one\na.py"),
        ("/srv/ann/my%20course/a.py", "a.py"),
        ("/srv/ann/my courses/a.py", "../my courses/a.py"),
        (f"{Path.home()}/data.csv", "~/data.csv"),
        ("https://example.org/srv/ann/a", "https://example.org/srv/ann/a"),
        ('<a href="/srv/ann/a">', '<a href="/srv/ann/a">'),
    ],
)
def test_output_shows_paths_from_the_project(text, shown):
    assert in_output(Path("/srv/ann/my course"))(text) == shown


def test_an_authors_words_lose_only_the_projects_own_folder():
    text = f"/docs/a, {Path.home()}/b and /srv/ann/c"
    assert in_text(Path("/docs"))(text) == text
    assert in_text(Path("/srv/ann"))(text) == text.replace("/srv/ann/", "")
