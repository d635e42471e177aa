"""Read a penguin table, as people save it. What could be misread is refused, with its row."""

import re
import unicodedata
from csv import Error as CsvError
from csv import reader
from dataclasses import dataclass
from hashlib import sha256
from io import StringIO
from pathlib import Path

from mathlib.penguins.plain import FEATURES, MASS, SPECIES, Records, from_json

COLUMNS = ("species", *FEATURES, MASS)
LARGEST_BYTES = 20_000_000
SEPARATORS = ",;\t|"
TITLE_LINES = 50  # how far down the header may be
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none"}
# Far wider than any penguin: a value outside is in other units, or is a code for "missing".
RANGES = {FEATURES[0]: (1, 5000), FEATURES[1]: (1, 5000), MASS: (100, 100_000)}
NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?")
THOUSANDS = re.compile(r"\+?[1-9][0-9]{0,2}[.,][0-9]{3}")


@dataclass(frozen=True, eq=False)
class Table:
    """The complete records, and for each record that was dropped, the columns that it lacks."""

    records: Records
    dropped: dict[int, tuple[str, ...]]
    sha256: str


def default_csv() -> Path:
    """The project's table: a checkout's `data/penguins.csv`, or else the installed package's copy."""
    here = Path(__file__).resolve()
    packaged, table = here.with_name("penguins.csv"), "data/penguins.csv"
    if not packaged.exists() and (here.parents[2] / table).exists():  # a clone, or a browser that it serves
        return here.parents[2] / table
    in_checkout = all(Path(part).exists() for part in (table, "mathlib/penguins", "pyproject.toml"))
    return Path.cwd() / table if in_checkout else packaged


def load_records(csv: Path | str | None = None) -> Records:
    """The complete records of a table, by default the project's.

    >>> load_records().select([58]).X.tolist()
    [[40.6, 193.0]]
    """
    return read_table(csv).records


def read_table(csv: Path | str | None = None) -> Table:
    """Number the data rows from 1, blank ones aside, and drop those that lack a needed value."""
    path = default_csv() if csv is None else Path(csv)
    text = _text(path)
    complete, dropped = [], {}
    for number, (row, cells) in enumerate(_rows(path, text), 1):
        try:
            values = {column: _value(column, cell) for column, cell in cells.items()}
        except ValueError as error:
            raise ValueError(f"{path}, row {row} (record {number}): {error}") from None
        if lacking := tuple(column for column, value in values.items() if value is None):
            dropped[number] = lacking
        else:
            complete.append({"record": number, **values})
    if not complete:
        cause = f"record 1, for one, lacks {', '.join(dropped[1])}" if dropped else "it ends at the header"
        raise ValueError(f"{path} has no complete record: {cause}.")
    return Table(from_json(complete), dropped, _digest(text))


def fingerprint(csv: Path) -> str:
    """The SHA-256 digest of a table's text. Line endings, which git may change, do not count."""
    return _digest(_text(csv))


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_BYTES + 1)
    except OSError as error:
        raise ValueError(f"Cannot read the table {path}: {error.strerror}.") from None
    if len(data) > LARGEST_BYTES:
        raise ValueError(f"{path} is larger than the limit of {LARGEST_BYTES // 10**6} MB.")
    # A byte that is not UTF-8 is marked here and refused below. NUL bytes mean UTF-16 or a workbook.
    text = re.sub(r"\r\n?", "\n", data.decode("utf-8-sig", errors="surrogateescape"))
    if bad := re.search("[\0\udc80-\udcff]", text):
        row = text.count("\n", 0, bad.start()) + 1
        raise ValueError(f'{path}, row {row}: the encoding is not UTF-8. Save the table as "CSV UTF-8".')
    return text


def _rows(path: Path, text: str) -> list[tuple[int, dict[str, str]]]:
    """Each data row's place in the file, and its cells in the columns that we need."""
    if not text.strip():
        raise ValueError(f"{path} is empty.")
    lines = text.split("\n", TITLE_LINES)[:TITLE_LINES]
    start = max(range(len(lines)), key=lambda i: (sum(c in _key(lines[i]) for c in COLUMNS), bool(lines[i])))
    try:
        separator, below = max(SEPARATORS, key=lines[start].count), StringIO(text.split("\n", start)[-1])
        header, *body = reader(below, delimiter=separator, skipinitialspace=True, strict=True)
        for row, cells in enumerate(body, start + 2):
            if len(cells) > len(header):
                raise CsvError(f"Expected {len(header)} fields in line {row}, saw {len(cells)}")
    except CsvError as error:
        # The error does not say where a quote was left open.
        unpaired = (
            row for row, line in enumerate(text.split("\n"), 1) if row > start and line.count('"') % 2
        )
        suspect = next(unpaired, None)
        hint = f"Row {suspect} has an odd number of quotes. " if suspect else ""
        raise ValueError(
            f"{path} cannot be read as a table: {error}. {hint}"
            "Look for a stray quote, or a separator or decimal comma in a cell without quotes."
        ) from None
    places = _places(f"{path}, row {start + 1}", header)
    rows = []
    for row, written in enumerate(body, start + 2):
        cells = [cell.strip() for cell in written]
        if not any(cells):
            continue
        if any(name.strip() for name in header[len(cells) :]):
            raise ValueError(
                f"{path}, row {row}: it has {len(cells)} cells and the header has {len(header)}, so its "
                "values may be in the wrong columns. Give it an empty cell for each gap, or delete it."
            )
        rows.append((row, {column: cells[place] for column, place in places.items()}))
    return rows


def _places(where: str, header: list[str]) -> dict[str, int]:
    """Where each needed column is."""
    names = [_key(name) for name in header]
    if missing := [column for column in COLUMNS if column not in names]:
        raise ValueError(
            f"{where}: the header has no column {' and no '.join(missing)}. "
            f"It must name {', '.join(COLUMNS)}, with commas, semicolons or tabs between them."
        )
    if twice := [column for column in COLUMNS if names.count(column) > 1]:
        raise ValueError(f"{where}: the header has the column {twice[0]} more than once. Keep one.")
    return {column: names.index(column) for column in COLUMNS}


def _key(name: str) -> str:
    """A name without case, accents or punctuation: "Body Mass (g)" is body_mass_g."""
    letters = (c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return "_".join(re.findall(r"[^\W_]+", "".join(letters)))


def _value(column: str, cell: str) -> str | float | None:
    if cell.casefold() in MISSING:
        return None
    return _species(cell) if column == "species" else _measurement(column, cell)


def _species(cell: str) -> str:
    name = _key(cell).removesuffix("_penguin").capitalize()
    if name not in SPECIES:
        raise ValueError(
            f"the species {cell!r:.60} is not one of {', '.join(SPECIES)}. Correct or delete it."
        )
    return name


def _measurement(column: str, cell: str) -> float:
    said = f"{column} is {cell!r:.60}"
    if not NUMBER.fullmatch(cell):
        raise ValueError(
            f"{said}, which is not a plain number. Write it with no unit or thousands separator, "
            "or leave the cell blank if it is unknown."
        )
    if column == MASS and THOUSANDS.fullmatch(cell):  # a length is never in the thousands
        raise ValueError(
            f"{said}, which is ambiguous: the mark could be a decimal point or a thousands separator. "
            "Write grams with no separator."
        )
    value, (low, high) = float(cell.replace(",", ".")), RANGES[column]
    if not low <= value <= high:
        raise ValueError(
            f"{said}, outside {low} to {high}. Check its unit, or leave the cell blank if it is unknown."
        )
    return value
