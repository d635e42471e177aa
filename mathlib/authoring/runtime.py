"""Which of the project's files go to the reader's browser, and whether an example's imports exist there."""

import ast
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path

from mathlib.authoring.sandbox.standard_library import STANDARD_LIBRARY

PACKAGE = Path(__file__).parent.parent


def library_files() -> dict[str, Path]:
    """The files of `mathlib` that the browser gets, by their names in the archive."""
    files = [
        file
        for file in PACKAGE.rglob("*.py")
        if file.relative_to(PACKAGE).parts[0] not in {"authoring", "cli.py", "__main__.py"}
    ] + [PACKAGE / "authoring/__init__.py", *PACKAGE.glob("authoring/sandbox/*.py")]
    installed = PACKAGE / "penguins" / "penguins.csv"  # a wheel has it here, and a clone in data/
    return {
        **{file.relative_to(PACKAGE.parent).as_posix(): file for file in files},
        "mathlib/penguins/penguins.csv": installed
        if installed.exists()
        else PACKAGE.parent / "data/penguins.csv",
    }


def imported_modules(code: str, search_path: list[Path]) -> dict[str, Path]:
    """The author's own modules that the code's imports need, by their names in the archive.

    What a module imports only inside a function is left out: only a run tells whether that is needed.

    Raises ValueError if the code needs a module that the browser lacks.
    """
    found: dict[str, Path] = {}

    def follow(source: str | bytes, package: str, chain: list[str]) -> None:
        try:
            tree = ast.parse(source)
        except SyntaxError:
            return  # running the example reports this, with its line
        for name, at_import in imports(tree, package):
            top = name.partition(".")[0]
            if chain and not at_import:
                continue
            files = module_files(name, [PACKAGE.parent] if top == "mathlib" else search_path)
            if name.split(".")[:2] in (["mathlib", "authoring"], ["mathlib", "cli"]):
                present, files = False, {}
            else:
                present = bool(files) or top == "numpy" or top in STANDARD_LIBRARY
            if not present:
                raise ValueError(advice(".".join(name.split(".")[: 1 + (top == "mathlib")]), chain))
            for entry, file in files.items():
                if entry not in found:
                    found[entry] = file
                    follow(file.read_bytes(), entry.rpartition("/")[0].replace("/", "."), [*chain, entry])

    follow(code, "", [])
    return {entry: file for entry, file in found.items() if not entry.startswith("mathlib/")}


def advice(name: str, chain: list[str]) -> str:
    route = f" (through {', then '.join(chain)})" if chain else ""
    return (
        f"this editable example imports {name}{route}, which the reader's browser does not have; "
        "use only NumPy, the standard library, mathlib's formulas and your own modules, "
        "or make it an ordinary python fence"
    )


def imports(node: ast.AST, package: str, at_import: bool = True) -> Iterator[tuple[str, bool]]:
    """Each dotted name that the code imports, and whether it does so as soon as it is itself imported."""
    match node:
        case ast.Import(names=aliases):
            yield from ((alias.name, at_import) for alias in aliases)
        case ast.ImportFrom(module=module, names=aliases, level=level):
            try:
                base = resolve_name("." * level + (module or ""), package)
            except ImportError:
                return  # running the example reports this too
            yield from ((f"{base}.{alias.name}", at_import) for alias in aliases)
        case ast.If(test=ast.Name(id="TYPE_CHECKING") | ast.Attribute(attr="TYPE_CHECKING")):
            for child in node.orelse:
                yield from imports(child, package, at_import)
        case _:
            guarded = isinstance(node, ast.Try) and any(
                "ImportError" in ast.dump(handler) or "ModuleNotFoundError" in ast.dump(handler)
                for handler in node.handlers
            )
            later = guarded or isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
            for inner in ast.iter_child_nodes(node):
                if not isinstance(inner, ast.expr):
                    yield from imports(inner, package, at_import and not later)


def module_files(name: str, search_path: list[Path]) -> dict[str, Path]:
    """The files that importing `a.b.c` runs. The last part may be a function, which has no file."""
    parts = name.split(".")
    for folder in search_path:
        files = {}
        for count in range(1, len(parts) + 1):
            stem = "/".join(parts[:count])
            for entry in (f"{stem}/__init__.py", f"{stem}.py"):
                if (folder / entry).is_file():
                    files[entry] = folder / entry
                    break
        if files:
            return files
    return {}
