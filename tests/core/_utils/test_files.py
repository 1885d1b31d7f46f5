import os
import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import psutil
import pytest
from processes import run

from lcp_core._utils.files import replacing, sqlite_uri


def mode(path):
    return path.stat().st_mode & 0o777


@pytest.mark.parametrize("permissions", [0o600, 0o640, 0o664])
@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
def test_an_output_keeps_the_permissions_of_what_it_replaces(cli, write, name, permissions):
    output = write(name, "old")
    output.chmod(permissions)
    cli("extract", "sample", "-f", "length", "-o", output)
    assert output.read_bytes() != b"old"
    assert mode(output) == permissions


def test_it_is_no_more_open_while_it_is_written(write):
    output = write("out.csv", "old")
    output.chmod(0o600)
    with replacing(output) as partial:
        partial.write_text("new")
        assert mode(partial) == 0o600


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"\\lab\share\my home\a.db", "file:////lab/share/my%20home/a.db?mode=ro"),
        (r"C:\Users\a#b\a.db", "file:///C:/Users/a%23b/a.db?mode=ro"),
    ],
)
def test_windows_paths_as_sqlite_takes_them(path, uri):
    assert sqlite_uri(PureWindowsPath(path), "mode=ro") == uri


def test_sqlite_opens_the_form_given_to_a_unc_path(tmp_path):
    path = tmp_path / "50% a?b.db"
    share = PureWindowsPath(f"/{path}")  # //tmp/..., which names the same file here
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect(share.as_uri(), uri=True)
    with closing(sqlite3.connect(sqlite_uri(share, "mode=rwc"), uri=True)):
        assert path.exists()


@pytest.fixture
def like_windows(monkeypatch):
    """Nothing that this process has open, or that holds such a file, can be moved or deleted."""

    def guarded(operation):
        def call(*paths, **options):
            held = [Path(file.path) for file in psutil.Process().open_files()]
            for path in (Path(path).absolute() for path in paths):
                if any(file.is_relative_to(path) and file.suffix != ".lock" for file in held):
                    raise PermissionError(13, "Access is denied", str(path))
            return operation(*paths, **options)

        return call

    for name in ("rename", "replace", "unlink"):
        monkeypatch.setattr(os, name, guarded(getattr(os, name)))


def test_on_windows_what_is_open_is_named_and_left_whole(cli, store, write, like_windows):
    output = write("out.csv", "old")
    with output.open():
        assert "Close any program" in cli.error("extract", "sample", "-f", "length", "-o", output)
    assert output.read_text() == "old"
    store.build("sample", "aoa")
    assert "running server" in cli.error("cache", "clear", "aoa")
    assert cli.counts("sample", "-f", "aoa")["aoa"] == (30, 0)


def test_on_windows_upkeep_closes_what_it_removes(cli, home, plugin, like_windows):
    assert run("build", "sample", "-f", "aoa,mine", "--plugin", plugin()).returncode == 0
    cli("cache", "prune", "--unknown")
    database = next(home.glob("features/aoa-*/cache.db"))
    database.write_bytes(database.read_bytes()[:4096].ljust(database.stat().st_size, b"\xff"))
    (home / "lexicons/other.sqlite").write_text("not SQLite" * 100)
    assert cli("cache", "repair").stdout.count("Removed") == 2
    assert cli.json("cache", "info") == []
