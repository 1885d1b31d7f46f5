"""Getting a declared file: from the home, from `LCP_MIRROR`, or from its publisher."""

import logging
import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

from lcp_core._utils.files import file_digest
from lcp_core.catalogue.declarations import Download, PackageFile
from lcp_core.errors import UnavailableError

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 5
_READ_SECONDS = 10


def locate(file: Download | PackageFile | Path, home: Path) -> Path:
    if isinstance(file, Download):
        path = home / "downloads" / file.path
        # Checked here, as well as by pooch, so that a warm home needs no lock and no write.
        if not (path.is_file() and file_digest(path) == file.sha256):
            _download(file, path)
        return path
    if isinstance(file, PackageFile):
        return file.locate()
    if not file.exists():
        raise UnavailableError(f"{file} does not exist.")
    return file


def _download(file: Download, path: Path) -> None:
    import pooch
    import requests
    from filelock import FileLock

    pooch.get_logger().setLevel(logging.WARNING)
    mirror = os.environ.get("LCP_MIRROR", "").rstrip("/")
    sources = [f"{mirror}/{file.path}", file.url] if mirror else [file.url]
    failures = []
    with FileLock(f"{path}.lock"):
        for source in sources:
            try:
                pooch.retrieve(source, file.sha256, path.name, path.parent, downloader=_transfer)
            except ValueError:
                failures.append(f"{source} is damaged or altered: its SHA-256 differs")
            except FileNotFoundError:
                failures.append(f"{source} does not exist")
            except requests.HTTPError as error:
                failures.append(f"{source} answered {str(error).partition(' for url')[0]}")
            except requests.RequestException:
                failures.append(f"{source} cannot be reached")
            else:
                log.info("Fetched %s.", source)
                return
    raise UnavailableError(
        f"{'; '.join(failures)}. Set LCP_MIRROR to a folder or URL that holds {file.path}."
    )


def _transfer(source: str, output: str, _registry: object) -> None:
    import pooch

    if urlsplit(source).scheme in ("http", "https"):
        pooch.HTTPDownloader(timeout=(_CONNECT_SECONDS, _READ_SECONDS))(source, output, None)
    else:
        shutil.copyfile(Path(source.removeprefix("file://")).expanduser(), output)
