"""A digest of the user's own code behind a feature, so that an edit is not served old values.

It keys the cache beside the fingerprint, not inside it: model files record fingerprints, and must
not be disowned by a new Python or a tidied function. Packaged features have `version` for this.
"""

import dis
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from lcp_core._utils.files import digest
from lcp_core._utils.own_modules import is_own, without_prose
from lcp_core.feature import Feature
from lcp_core.registry import Registry

#: These are in the fingerprint, or change no value.
_DECLARATIONS = frozenset(Feature.__annotations__)
_SIMPLE = (type(None), bool, int, float, complex, str, bytes, range, PurePath, np.generic)
_REBINDING = ("STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR")

#: For each feature class, the digests of the containers that it has met, by their `id`.
_first_seen: WeakKeyDictionary[type, dict[int, tuple[object, str]]] = WeakKeyDictionary()


def code_digest(feature: Feature, registry: Registry, registered_as: str) -> str:
    """Empty where the fingerprint says all: for packaged features and self-contained files."""
    plugin = registry.features.owners.get(registered_as)
    if plugin and plugin.source is not None:
        helpers = {name: without_prose(helper.source) for name, helper in plugin.helpers.items()}
        return digest(helpers) if helpers else ""
    if (plugin and plugin.module) or not is_own(type(feature).__module__, registry.packaged):
        return ""
    describer = _Describer(registry.packaged, _first_seen.setdefault(type(feature), {}))
    return digest([describer.describe(type(feature)), describer.attributes(_settings(feature))])


class _Describer:
    """Turns live code, and what it refers to, into JSON. A notebook keeps no source to read."""

    def __init__(self, packaged: Collection[str], seen: dict[int, tuple[object, str]]) -> None:
        self._packaged, self._seen = packaged, seen
        self._entered: list[int] = []
        self._described: dict[int, str] = {}

    def describe(self, value: Any) -> object:
        if isinstance(value, _SIMPLE):
            return repr(value)
        if id(value) in self._entered:
            return "itself"
        self._entered.append(id(value))
        try:
            return self._describe(value)
        finally:
            self._entered.pop()

    def attributes(self, named: Mapping[str, object]) -> dict[str, object]:
        return {name: self.describe(value) for name, value in named.items()}

    def _describe(self, value: Any) -> object:
        if isinstance(value, type | FunctionType) and is_own(str(value.__module__), self._packaged):
            if id(value) not in self._described:
                describe: Any = self._class if isinstance(value, type) else self._function
                self._described[id(value)] = digest(describe(value))
            return self._described[id(value)]
        if isinstance(value, ModuleType):
            return value.__name__
        if inner := _wrapped(value):
            return [self.describe(part) for part in inner]
        if callable(value) and hasattr(value, "__name__"):
            return str(value.__name__)  # a library's function or class
        # A container counts as it was when first met. Else a memo, or a log of calls, would make
        # every run miss.
        if id(value) not in self._seen:
            self._seen[id(value)] = value, digest(self._contents(value))
        return self._seen[id(value)][1]

    def _contents(self, value: Any) -> object:
        if isinstance(value, list | tuple):
            return [self.describe(item) for item in value]
        if isinstance(value, set | frozenset):
            return sorted(str(self.describe(item)) for item in value)
        if isinstance(value, dict):
            return [[self.describe(key), self.describe(item)] for key, item in value.items()]
        if isinstance(value, np.ndarray):
            return self._contents([value.tolist()])
        if isinstance(value, re.Pattern):
            return [repr(value.pattern), value.flags]
        if type(value).__module__.partition(".")[0] == "pandas" and hasattr(value, "to_csv"):
            return value.to_csv()
        if is_own(type(value).__module__, self._packaged):
            return [self.describe(type(value)), self.attributes(getattr(value, "__dict__", {}))]
        return type(value).__name__

    def _class(self, kind: type) -> object:
        """Without names or docstrings, so that neither recomputes anything."""
        layers: list[object] = []
        for base in kind.__mro__:
            if not is_own(base.__module__, self._packaged):
                continue
            members = _settings(base)
            for method in [m for m in members.values() if isinstance(m, FunctionType)]:
                for state in _rebound(method.__code__):
                    members.pop(state, None)
            if members:
                layers.append(self.attributes(members))
        return layers

    def _function(self, function: FunctionType) -> object:
        code = function.__code__
        names = dict.fromkeys(name for inner in _with_nested(code) for name in inner.co_names)
        reached = {name: function.__globals__[name] for name in _globals_read(function)}
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # not assigned yet
                reached[name] = cell.cell_contents
        for state in ("__class__", *_rebound(code)):
            reached.pop(state, None)
        for name, module in list(reached.items()):
            if isinstance(module, ModuleType) and is_own(module.__name__, self._packaged):
                reached |= {f"{name}.{n}": vars(module)[n] for n in names if n in vars(module)}
        defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        return [self._steps(code), self.attributes(reached), self._contents(defaults)]

    def _steps(self, code: CodeType) -> list[object]:
        """What it does. Line numbers and the docstring are not among the instructions."""
        steps: list[object] = [code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]]
        for step in dis.get_instructions(code):
            if isinstance(step.argval, CodeType):
                steps.append(self._steps(step.argval))
            elif isinstance(step.argval, frozenset):  # its order varies from run to run
                steps.append(self._contents(step.argval))
            else:
                steps.append([step.opname, repr(step.argval)])
        return steps


def _settings(owner: object) -> dict[str, object]:
    """The attributes of a class or a feature that may bear on a value."""
    is_feature = issubclass(owner if isinstance(owner, type) else type(owner), Feature)
    return {
        name: value
        for name, value in vars(owner).items()
        if not (is_feature and name in _DECLARATIONS)
        and (not name.startswith("__") or isinstance(value, FunctionType))
    }


def _wrapped(value: object) -> list[object]:
    """What a decorator or a binding holds."""
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, cached_property):
        return [value.func]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    inner = getattr(value, "__dict__", {}).get("__wrapped__")
    return [inner] if inner else []


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def _operands(code: CodeType, operations: Collection[str]) -> list[str]:
    steps = (step for inner in _with_nested(code) for step in dis.get_instructions(inner))
    return [step.argval for step in steps if step.opname in operations]


def _globals_read(function: FunctionType) -> list[str]:
    read = _operands(function.__code__, ("LOAD_GLOBAL", "LOAD_NAME"))
    return [name for name in read if name in function.__globals__]


def _rebound(code: CodeType) -> list[str]:
    """Names that the code itself assigns: counters and lazily loaded things, not settings."""
    return _operands(code, _REBINDING)
