"""The model file: a zip of JSON, arrays and libraries' own formats. It holds no pickle."""

import io
import json
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

import numpy as np

from lcp_core._utils.files import replacing
from lcp_core.errors import LcpError, PluginError, require_format
from lcp_core.models.estimator import Estimator
from lcp_core.models.fitting import Heads
from lcp_core.orchestrator import States
from lcp_core.planning.binding import blaming
from lcp_core.registry import Registry
from lcp_core.regressor import State
from lcp_core.settings import Parameters
from lcp_core.tables.streams import DAMAGED_ARCHIVE, check_unpacked_size

FORMAT = 1
_MANIFEST = "model.json"


class Manifest(TypedDict):
    """What a model knows besides its arrays. The keys are those of the file's JSON."""

    #: Each feature, as written for `-f`, with its fingerprint in each language.
    features: dict[str, dict[str, str]]
    parameters: Parameters
    #: The regressor's inputs, in order, with the width of each vector.
    columns: dict[str, int | None]
    #: The training data and the provenance of the features.
    about: dict[str, Any]


def write_model(path: Path, manifest: Manifest, states: States, heads: Heads) -> None:
    written = {
        "format": FORMAT,
        "features": manifest["features"],
        "parameters": manifest["parameters"],
        "columns": manifest["columns"],
        "regressor": heads.main.name,
        "options": dict(heads.main.options),
        "heads": list(heads.regressors),
        "range": [heads.lowest, heads.highest],
        "about": manifest["about"],
    }
    folders: dict[str, Mapping[str, Any]] = {f"features/{n}": s for n, s in states.items()}
    for kind, regressor in heads.regressors.items():
        with blaming(f"the regressor '{regressor.name}'"):
            folders[f"heads/{kind}"] = regressor.save()
    with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        members = {_MANIFEST: json.dumps(written, indent=1).encode()}
        for folder, state in folders.items():
            members |= dict(_encode(f"{folder}/{key}", value) for key, value in state.items())
        for name, contents in members.items():
            # A bare ZipInfo has a fixed date, so the same model is the same file.
            archive.writestr(zipfile.ZipInfo(name), contents, zipfile.ZIP_DEFLATED)


def read_model(
    source: str | Path, registry: Registry, trust: Sequence[str] = ()
) -> tuple[Manifest, States, Heads]:
    path = Path(source).expanduser()
    if not path.is_file():
        path = registry.models[str(source)].path
    try:
        with zipfile.ZipFile(path) as archive:
            check_unpacked_size(archive, str(path))
            manifest = json.loads(archive.read(_MANIFEST))
            require_format(manifest["format"], FORMAT, f"the model {path}")
            folders = _read_folders(archive)
        # Only an installed plugin is looked up: nothing that the file names is ever imported.
        name, regressors = manifest["regressor"], {}
        known = Estimator() if name == Estimator.name else registry.regressors[name]
        for kind in manifest["heads"]:
            regressors[kind] = known.configured({})
            regressors[kind].options = {**known.options, **manifest["options"]}
            with blaming(f"loading {path} into the regressor '{name}'"):
                regressors[kind].restore(folders.get(f"heads/{kind}", {}), trust)
        states = {n.partition("/")[2]: s for n, s in folders.items() if n.startswith("features/")}
        described = Manifest(
            features=dict(manifest["features"]),
            parameters=dict(manifest["parameters"]),
            columns=dict(manifest["columns"]),
            about=manifest["about"],
        )
        return described, states, Heads(regressors, *manifest["range"])
    except (*DAMAGED_ARCHIVE, KeyError, TypeError, ValueError) as error:
        raise LcpError(
            f"{path} is not a model file, or is damaged ({error}). Copy or train it again."
        ) from error


def _encode(name: str, value: object) -> tuple[str, bytes]:
    if isinstance(value, bytes):
        return f"{name}.bin", value
    array = np.asarray(value)
    if array.dtype.hasobject:
        raise PluginError(f"the model's part {name} is neither bytes nor a plain array.")
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return f"{name}.npy", buffer.getvalue()


def _read_folders(archive: zipfile.ZipFile) -> dict[str, State]:
    folders: dict[str, State] = {}
    for name in archive.namelist():
        if name != _MANIFEST:
            section, owner, file = name.split("/", 2)
            key, _, kind = file.rpartition(".")
            contents = archive.read(name)
            value = np.load(io.BytesIO(contents), allow_pickle=False) if kind == "npy" else contents
            folders.setdefault(f"{section}/{owner}", {})[key] = value
    return folders
