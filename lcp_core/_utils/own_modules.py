"""The user's own modules: those that no release vouches for, and that may be edited at any time."""

import ast
import importlib
import sys
import sysconfig
from collections.abc import Collection, Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import cache_from_source, resolve_name
from pathlib import Path
from typing import NamedTuple

_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))
#: The text of each helper when a plugin last used it. Like `sys.modules`, it is the process's.
_imported: dict[Path, bytes] = {}


class Helper(NamedTuple):
    """A module of the user's that a loose plugin imports."""

    path: Path
    source: bytes


def is_own(module: str, packaged: Collection[str]) -> bool:
    """`packaged` names installed packages that may lie anywhere, as editable installs do."""
    if module.partition(".")[0] in packaged:
        return False
    if file := getattr(sys.modules.get(module), "__file__", None):
        return _is_own_file(Path(file))
    return module not in sys.stdlib_module_names  # a notebook has no file


def find_helpers(source: bytes, packaged: Collection[str]) -> dict[str, Helper]:
    """What `source` imports, at any depth and also inside functions. Nothing is run."""
    helpers: dict[str, Helper] = {}
    waiting = list(_imported_names(source, ""))
    while waiting:
        name = waiting.pop()
        if name in helpers or name.partition(".")[0] in packaged:
            continue
        path = _file_of(name)
        if path and path.suffix == ".py" and _is_own_file(path):
            helper = Helper(path, path.read_bytes() if path.exists() else b"")
            helpers[name] = helper
            package = name if path.stem == "__init__" else name.rpartition(".")[0]
            waiting += _imported_names(helper.source, package)
    return helpers


def forget_if_edited(helpers: dict[str, Helper]) -> None:
    """Have them all imported afresh, since one may hold objects of another."""
    importlib.invalidate_caches()
    if not any(_is_edited(name, helper) for name, helper in helpers.items()):
        return
    for name, helper in helpers.items():
        sys.modules.pop(name, None)
        package, _, attribute = name.rpartition(".")
        if package in sys.modules:  # a folder with no __init__.py stays, and would hand it out
            vars(sys.modules[package]).pop(attribute, None)
        with suppress(OSError):  # Python trusts a .pyc after an edit within one second
            Path(cache_from_source(str(helper.path))).unlink()


def note_imported(helpers: dict[str, Helper]) -> None:
    _imported.update((helper.path, helper.source) for helper in helpers.values())


def without_prose(source: bytes) -> str:
    """The code alone, whatever its comments, docstrings and layout."""
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return source.hex()
    for node in ast.walk(tree):
        documented = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        if documented and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    return ast.unparse(tree)


def _is_own_file(path: Path) -> bool:
    installed = "site-packages" in path.parts or "dist-packages" in path.parts
    return not installed and not path.is_relative_to(_STANDARD_LIBRARY)


def _is_edited(name: str, helper: Helper) -> bool:
    if helper.path in _imported:
        return _imported[helper.path] != helper.source
    if name not in sys.modules:
        return False
    # The user's program imported it. All that tells when is the .pyc that this left.
    try:
        compiled = Path(cache_from_source(str(helper.path))).stat()
        return compiled.st_mtime_ns < helper.path.stat().st_mtime_ns
    except FileNotFoundError:
        return not helper.path.exists()


def _imported_names(source: bytes, package: str) -> Iterator[str]:
    """Each name that may be a module: `from a.b import c` gives a, a.b and a.b.c."""
    try:
        tree = ast.parse(source)
    except SyntaxError:  # importing it will say so
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.level <= len(package and package.split(".")):
            base = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{base}.{alias.name}" for alias in node.names]
        else:
            continue
        for parts in (name.split(".") for name in names):
            yield from (".".join(parts[:end]) for end in range(1, len(parts) + 1))


def _file_of(name: str) -> Path | None:
    """Unlike `importlib.util.find_spec`, this imports no parent package."""
    if file := getattr(sys.modules.get(name), "__file__", None):
        return Path(file)
    folders: list[str] = sys.path
    spec = None
    for part in name.split("."):
        spec = PathFinder.find_spec(part, folders)
        if spec is None:
            return None
        if spec.origin:
            folders = list(spec.submodule_search_locations or ())
        else:  # a folder with no __init__.py
            folders = [str(Path(folder, part)) for folder in folders]
    return Path(spec.origin) if spec and spec.origin else None
