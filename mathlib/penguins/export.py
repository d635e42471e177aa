"""Write the experiment's results to a JSON file, and read them back without retraining."""

import json
import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from mathlib.atomic import replace_file
from mathlib.penguins.experiment import Json, run
from mathlib.penguins.plain import DISPLAY_NAMES, FEATURES, SPECIES
from mathlib.penguins.records import Table, default_csv, fingerprint, read_table
from mathlib.penguins.split import split

FORMAT = 1
DEFAULT_ROWS = (12, 60, 240)
DEFAULT_ALPHA = 0.01
DEFAULT_OUT = Path("data/predictions.json")


def write_export(csv: Path | None, rows: Sequence[int], alpha: float, out: Path) -> str:
    """Train on each number of rows, write the runs to `out`, and return a summary to print.

    With no `csv`, the table is the project's. Any failure is a `ValueError` with a message for the
    user, and leaves an older file whole. Only an export of this format, or an empty file, is replaced.
    """
    if len(rows) == 0:
        raise ValueError("Give at least one number of training rows.")
    table = read_table(csv)
    if os.path.exists(out) and out.samefile(csv or default_csv()):  # noqa: PTH110 (Path.exists can raise)
        raise ValueError(f"{out} is the table itself. Choose another file for the export.")
    if _is_other_file(out):
        raise _other_file(out)
    parts = split(table.records)
    runs = [run(table.records, parts.first(n), alpha) for n in dict.fromkeys(rows)]
    export = {
        "format": FORMAT,
        "species": list(SPECIES),
        "display_names": DISPLAY_NAMES,
        "features": list(FEATURES),
        "source": {"csv": _relative(csv, out), "sha256": table.sha256},
        "records": len(table.records),
        "dropped": [{"record": number, "missing": list(lacks)} for number, lacks in table.dropped.items()],
        "runs": runs,
    }
    _replace(out, _layout(export | {"checksum": _checksum(export)}) + "\n")
    return _summary(table, runs, out)


def read_export(path: Path | str = DEFAULT_OUT) -> Json:
    """The export, exactly as it was written. Nothing is retrained.

    A file that is missing, damaged, edited, of an unknown format, or older than a change to its table
    is a `ValueError` that gives the command to rebuild it.
    """
    path, export = Path(path), None
    try:
        export = json.loads(path.read_text(encoding="utf-8-sig"))
        fault = _fault(export, path)
    except FileNotFoundError:
        fault = "is missing"
    except OSError as error:
        fault = f"cannot be read ({error.strerror})"
    except (ValueError, LookupError, TypeError, RecursionError):
        fault = "is damaged"
    if fault or export is None:
        first = " Move it away first." if _is_other_file(path) else ""
        raise ValueError(f"{path} {fault}.{first} Rebuild it with: {_command(export, path)}")
    return dict(export)


def _fault(export: Json, path: Path) -> str | None:
    if export["format"] != FORMAT:
        return f"has the unknown format {export['format']!r:.20}; this version reads format {FORMAT}"
    if export["checksum"] != _checksum(export):
        return "is damaged: its content no longer matches its checksum, as after an edit by hand"
    csv = _source(export, path) or default_csv()
    try:
        if fingerprint(csv) != export["source"]["sha256"]:
            return f"is stale: its table {csv.name} has changed"
    except ValueError as error:
        return f"may be stale, since its table cannot be compared. {error} Restore the table first"
    return None


def _checksum(export: Json) -> str:
    """A digest of the values, whatever their layout. Any edit that could make them disagree changes it."""
    content = {key: value for key, value in export.items() if key != "checksum"}
    return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _relative(csv: Path | None, out: Path) -> str | None:
    """The table's path from the export's folder, so that the two can move together. None for ours."""
    if csv is None or csv.resolve() == default_csv().resolve():
        return None
    try:
        return Path(os.path.relpath(csv.resolve(), out.resolve().parent)).as_posix()
    except ValueError:
        raise ValueError(f"The table {csv} and the export {out} must be on the same drive.") from None


def _source(export: Json, path: Path) -> Path | None:
    csv = export["source"]["csv"]
    return None if csv is None else (path.resolve().parent / csv).resolve()


def _command(export: Any, path: Path) -> str:
    """The command that wrote this export, with as many of its options as can still be read."""
    words = ["mathlib", "export"]
    unreadable = ValueError, LookupError, TypeError, OverflowError
    with suppress(*unreadable):
        if csv := _source(export, path):
            words += ["--csv", os.path.relpath(csv)]
    with suppress(*unreadable):
        rows, alpha = tuple(int(each["rows"]) for each in export["runs"]), float(export["runs"][0]["alpha"])
        if rows != DEFAULT_ROWS:
            words += ["--rows", *map(str, rows)]
        if alpha != DEFAULT_ALPHA:
            words += ["--alpha", repr(alpha)]
    if path.absolute() != DEFAULT_OUT.absolute():
        words += ["--out", str(path)]
    return shlex.join(words)


def _layout(value: Any, indent: str = "") -> str:
    """JSON with a line for each record and each list of numbers, so that a diff can be read."""
    inner = indent + "  "
    if isinstance(value, dict) and "record" not in value:
        lines = [f"{inner}{json.dumps(key)}: {_layout(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "[\n" + ",\n".join(inner + _layout(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, allow_nan=False)


def _is_other_file(path: Path) -> bool:
    """Whether a file is there that is neither empty nor an export of this format, however stale."""
    try:
        if not path.is_file() or path.stat().st_size == 0:
            return False
        with path.open(encoding="utf-8-sig") as file:
            start = file.read(4096)  # spares reading a large file of another kind
            content = json.loads(start + file.read()) if start.lstrip().startswith("{") else {}
    except (OSError, ValueError, RecursionError):
        return os.path.isfile(path)  # noqa: PTH113 (Path.is_file can raise)
    return not (content.get("format") == FORMAT and {"species", "source", "runs"} <= content.keys())


def _other_file(out: Path) -> ValueError:
    return ValueError(
        f"{out} exists and cannot be read as an export of format {FORMAT}, so it was left as it is. "
        "Choose another file with --out, or move that one away."
    )


def _replace(out: Path, text: str) -> None:
    try:
        target = out.resolve()
        if out.exists() and not out.is_file():
            raise ValueError(f"Cannot write {out}: it is a folder or a device. Name a file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        if not replace_file(target, text.encode(), only_if=lambda: not _is_other_file(out)):
            raise _other_file(out)  # it was saved while the models trained
    except OSError as error:
        raise ValueError(f"Cannot write {out}: {error.strerror}.") from None


def _summary(table: Table, runs: list[Json], out: Path) -> str:
    kept, dropped = len(table.records), len(table.dropped)
    lines = [f"Read {kept + dropped} rows: kept {kept}, dropped {dropped}."]
    by_cause: dict[tuple[str, ...], list[str]] = {}
    for number, lacks in table.dropped.items():
        by_cause.setdefault(lacks, []).append(str(number))
    for lacks, numbers in by_cause.items():
        shown = ", ".join(numbers[:10]) + (f" and {len(numbers) - 10} more" if numbers[10:] else "")
        lines.append(f"  Dropped for missing {', '.join(lacks)}: record{'s' if numbers[1:] else ''} {shown}.")
    for each in runs:
        lines.append(
            f"{each['rows']} training rows, alpha {each['alpha']:g}: of {len(each['held_out'])} held out, "
            f"softmax gets {each['softmax']['correct']} right and the nearest average "
            f"{each['nearest']['correct']}; ridge RMSE {each['ridge']['rmse']:.2f} g."
        )
    return "\n".join([*lines, f"Wrote {out}."])
