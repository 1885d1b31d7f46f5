"""The lexicon files that one store has open."""

import os
from pathlib import Path

from lcp_core.lexicons.database import StoredLexicon


class OpenLexicons:
    def __init__(self) -> None:
        self._open: dict[Path, tuple[tuple[int, int], StoredLexicon]] = {}

    def read(self, path: Path) -> StoredLexicon | None:
        """The lexicon as it is now, or None if there is no such file."""
        try:
            status = path.stat()
        except FileNotFoundError:
            return None
        stamp = (status.st_ino, status.st_mtime_ns)
        if path not in self._open or self._open[path][0] != stamp:
            self._open[path] = stamp, StoredLexicon(path)
        return self._open[path][1]

    def release(self, path: Path) -> None:
        """Before a file is replaced. Windows needs it closed; elsewhere, readers may go on."""
        if (opened := self._open.pop(path, None)) and os.name == "nt":
            opened[1].close()
