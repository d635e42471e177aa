"""One module to a family of notation. Each class says how it is read, its value, and its slips.

Importing a module is what teaches the parser, so a new one here needs no mention elsewhere.
"""

import pkgutil
from importlib import import_module

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
