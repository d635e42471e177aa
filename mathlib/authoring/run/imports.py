"""Act when a page imports a library, so that no other page waits for that library to load."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType


def when_imported(name: str, act: Callable[[ModuleType], object]) -> None:
    if module := sys.modules.get(name):
        act(module)
    else:
        sys.meta_path.insert(0, _Watcher(name, act))


@dataclass(frozen=True)
class _Watcher:
    name: str
    act: Callable[[ModuleType], object]

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == self.name else None
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_act(module: ModuleType) -> None:
                load(module)
                self.act(module)

            vars(spec.loader)["exec_module"] = load_and_act
        return spec
