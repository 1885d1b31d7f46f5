"""Pretrained models that a feature needs: how each is identified, and where its files are."""

import json
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lcp_core._utils.files import digest, file_digest, read_stored_json, replacing, write_json
from lcp_core.errors import UnavailableError, missing_extra

log = logging.getLogger(__name__)

_SMALL_FILES = ["config.json", "*token*.json", "vocab.*", "merges.txt", "*.model"]
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")


@dataclass(frozen=True)
class ModelRecord:
    #: A hub commit or a hash of contents. It stands for the model in fingerprints.
    revision: str
    config: Mapping[str, Any] = field(default_factory=dict)
    #: The file in the home that another machine needs in order to use the same model.
    home_file: Path | None = None


@dataclass(frozen=True)
class ModelSource:
    name: str

    def identify(self, home: Path) -> ModelRecord:
        """Offline and quick from the second call on."""
        raise NotImplementedError

    def fetch(self, home: Path) -> Path:
        raise NotImplementedError


@dataclass(frozen=True)
class ModelFile(ModelSource):
    """A file of the user's."""

    def identify(self, home: Path) -> ModelRecord:
        return ModelRecord(_content_revision(home, [self.fetch(home)]))

    def fetch(self, home: Path) -> Path:
        path = Path(self.name).expanduser()
        if not path.is_file():
            raise UnavailableError(f"the model file {path} does not exist. Check its path.")
        return path


@dataclass(frozen=True)
class BuiltModel(ModelSource):
    """A file that `build(path)` writes the first time it is needed. `name` is its file name."""

    build: Callable[[Path], None]

    def identify(self, home: Path) -> ModelRecord:
        path = self.fetch(home)
        return ModelRecord(_content_revision(home, [path]), home_file=path)

    def fetch(self, home: Path) -> Path:
        path = home / "models" / self.name
        if not path.exists():
            from filelock import FileLock

            with FileLock(f"{path}.lock"):
                if not path.exists():
                    log.info("Building the model %s, once.", self.name)
                    with replacing(path) as unfinished:
                        self.build(unfinished)
        return path


@dataclass(frozen=True)
class HubModel(ModelSource):
    """A transformers model: a Hugging Face name, pinned on first use, or a local folder."""

    def identify(self, home: Path) -> ModelRecord:
        if folder := self._local_folder():
            files = sorted(path for path in folder.iterdir() if path.is_file())
            config = json.loads((folder / "config.json").read_bytes())
            return ModelRecord(_content_revision(home, files), config)
        path = home / "models" / "hub" / f"{quote(self.name, safe='')}.json"
        if not path.exists():
            snapshot = self._download(None)
            config = json.loads((snapshot / "config.json").read_bytes())
            write_json(path, {"revision": snapshot.name, "config": config})
        record = read_stored_json(path)
        return ModelRecord(record["revision"], record["config"], path)

    def fetch(self, home: Path) -> Path:
        self._require_extra()
        return self._local_folder() or self._download(self.identify(home).revision)

    def _local_folder(self) -> Path | None:
        folder = Path(self.name).expanduser()
        if (folder / "config.json").is_file():
            return folder
        if self.name.startswith(("/", ".", "~")):
            raise UnavailableError(f"{folder} is not a model folder: it has no config.json.")
        return None

    def _require_extra(self) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise missing_extra(f"the model {self.name}", "lm")

    def _download(self, revision: str | None) -> Path:
        self._require_extra()
        from huggingface_hub import snapshot_download, try_to_load_from_cache

        if revision:  # a pinned model that is already here needs no network
            here = [try_to_load_from_cache(self.name, file, revision=revision) for file in _WEIGHTS]
            if found := next((path for path in here if isinstance(path, str)), None):
                return Path(found).parent
        try:
            # Some older repositories have no safetensors file; none should cost both downloads.
            for weights in _WEIGHTS:
                pattern = weights.replace(".", "*.") + "*"  # large models come in shards
                fetch = partial(snapshot_download, self.name, revision=revision)
                fetch(allow_patterns=_SMALL_FILES)  # first, so that weights mean a whole model
                folder = Path(fetch(allow_patterns=pattern))
                if any(folder.glob(pattern)):
                    return folder
            cause = "it has no PyTorch weights"
        except Exception as error:  # the hub client passes on its HTTP library's errors
            cause = str(error).strip().partition("\n")[0]
        raise UnavailableError(
            f"the model {self.name} cannot be downloaded ({cause}). Check the name, set "
            "HF_ENDPOINT to a mirror, or give a local folder with --set FEATURE.model=FOLDER."
        )


def _content_revision(home: Path, files: list[Path]) -> str:
    """A hash of the files, remembered by size and time because they can be many gigabytes."""
    stamps = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    memo = home / "models" / "hashes" / f"{digest(stamps)}.json"
    if not memo.exists():
        write_json(memo, digest([file_digest(path) for path in files]))
    return str(read_stored_json(memo))
