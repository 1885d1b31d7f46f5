"""Crashes, full disks and damaged files, on real processes."""

import hashlib
import json
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import threading
from contextlib import ExitStack, closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from processes import free_port, run, running, wait_for

TABLE = b"word,n\n" + b"".join(b"w%d,%d\n" % (n, n) for n in range(150_000))
SIGNALS = pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT], ids=["kill", "ctrl-c"])
STALL = """
batch_size = 1000
def stall(self, word):
    while word == "w7500" and Path("stall").exists():
        Path("stalled").touch()
        time.sleep(0.01)
    return len(word)
"""


@pytest.fixture
def words(write):
    return write("words.txt", "".join(f"w{n}\n" for n in range(9000)))


@pytest.fixture
def publisher():
    """Serves TABLE on loopback. While `flowing` is clear, it stops halfway."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            self.send_response(404 if "missing" in self.path else 200)
            self.send_header("Content-Length", str(len(TABLE)))
            self.end_headers()
            self.wfile.write(TABLE[:500_000])
            server.flowing.wait()
            self.wfile.write(TABLE[500_000:])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.flowing = [], threading.Event()
        server.handle_error = lambda *_: None  # clients are killed on purpose
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.flowing.set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.flowing.set()
        server.shutdown()


@pytest.fixture
def remote(write, monkeypatch):
    """Flags that choose a feature whose lexicon is downloaded from `url`."""
    monkeypatch.delenv("LCP_MIRROR", raising=False)

    def remote(url):
        source = f"""
from lcp_core import Download, Lexicon, LookupFeature, Rating, hookimpl

class Remote(LookupFeature):
    name = "remote"
    columns = (Rating("n", "A number"),)

@hookimpl
def register_features():
    return [Remote()]

@hookimpl
def register_lexicons():
    file = Download("remote/table.csv", "{url}/table.csv", "{hashlib.sha256(TABLE).hexdigest()}")
    return [Lexicon("remote", [file], {{"n": "n"}}, licence="CC0", citation="")]
"""
        return ["-f", "remote", "--plugin", write("remote.py", source)]

    return remote


def interrupt(process, stop):
    process.send_signal(stop)
    said = process.communicate(timeout=30)[1]
    assert "Traceback" not in said
    assert process.returncode == (130 if stop == signal.SIGINT else -9)


def remote_value(cli, flags):
    return cli("extract", "-", *flags, input="w149999").stdout.split(",")[-1]


@SIGNALS
def test_an_interrupted_run_keeps_its_batches_and_the_old_output(cli, plugin, words, write, stop):
    flags = [words, "-f", "mine", "--plugin", plugin(value="self.stall(word)", extra=STALL)]
    output, stall = write("out.csv", "good"), write("stall", "")
    with running("extract", *flags, "-o", output) as process:
        wait_for(Path("stalled").exists)
        interrupt(process, stop)
    assert output.read_text() == "good"
    stall.unlink()
    assert cli.counts(*flags)["mine"] == (7000, 2000)
    assert cli("extract", *flags).stdout == cli("extract", *flags, "--no-cache").stdout


@SIGNALS
def test_an_interrupted_download(cli, publisher, remote, home, stop):
    flags = remote(publisher.url)
    publisher.flowing.clear()
    with running("build", *flags) as process:
        wait_for(lambda: any(path.stat().st_size for path in home.glob("downloads/remote/*")))
        interrupt(process, stop)
    publisher.flowing.set()
    assert remote_value(cli, flags) == "149999\n"


@SIGNALS
def test_an_interrupted_lexicon_load(cli, publisher, remote, home, stop):
    flags = remote(publisher.url)
    with running("build", *flags) as process:
        wait_for(lambda: list(home.glob("lexicons/.remote*")))
        interrupt(process, stop)
    assert not (home / "lexicons/remote.sqlite").exists()
    assert remote_value(cli, flags) == "149999\n"
    assert not list(home.glob("lexicons/.remote*"))
    assert len(publisher.requests) == 1


def test_four_builds_at_once_on_an_empty_home(cli, publisher, remote, words):
    flags = [words, *remote(publisher.url), "-f", "wordfreq", "--home", "empty"]
    with ExitStack() as stack:
        processes = [stack.enter_context(running("build", *flags)) for _ in range(4)]
        said = [process.communicate(timeout=200)[1] for process in processes]
    assert [process.returncode for process in processes] == [0] * 4, said
    assert "".join(said).count("Loading the lexicon remote") == len(publisher.requests) == 1
    assert cli.counts(*flags) == {"remote": (9000, 0), "wordfreq": (9000, 0)}
    assert cli("extract", *flags).stdout == cli("extract", *flags, "--no-cache").stdout


class TestDownloads:
    def test_the_mirror_comes_first(self, cli, publisher, remote, monkeypatch):
        flags = remote(publisher.url)
        monkeypatch.setenv("LCP_MIRROR", f"{publisher.url}/mirror/")
        assert remote_value(cli, flags) == "149999\n"
        assert publisher.requests == ["/mirror/remote/table.csv"]

    def test_damaged_copies_are_fetched_again(self, cli, publisher, remote, write, monkeypatch):
        flags = remote(publisher.url)
        write("home/downloads/remote/table.csv", TABLE[:-9])
        monkeypatch.setenv(
            "LCP_MIRROR", str(write("mirror/remote/table.csv", TABLE[:-9]).parents[1])
        )
        assert remote_value(cli, flags) == "149999\n"
        assert publisher.requests == ["/table.csv"]

    @pytest.mark.parametrize("cause", ["cannot be reached", "answered 404"])
    def test_what_cannot_be_had_is_named_with_the_ways_out(self, cli, publisher, remote, cause):
        flags = remote(
            f"{publisher.url}/missing" if "404" in cause else f"http://127.0.0.1:{free_port()}"
        )
        message = cli.error("extract", "sample", *flags, "-f", "length")
        for part in (
            "'remote'",
            cause,
            "LCP_MIRROR",
            "lexicons add remote FILE",
            "--skip-unavailable",
        ):
            assert part in message
        result = cli("extract", "sample", *flags, "-f", "length", "--skip-unavailable")
        assert result.stdout.startswith("id,length_chars,length_words\n")
        assert "skipped remote" in result.stderr


@pytest.mark.parametrize("during", ["cache", "output", "lexicon"])
def test_a_full_disk(cli, plugin, words, write, during):
    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    flags = [words, "-f", "mine", "--plugin", plugin(extra="batch_size = 100")]
    output = write("out.jsonl", "good")
    arguments = {
        "cache": ["build", *flags],
        "output": ["extract", words, "-f", "length", "-o", output],
        "lexicon": ["lexicons", "add", "big", write("big.csv", TABLE)],
    }
    result = run(*arguments[during], preexec_fn=fill_up)
    assert result.returncode == 1
    assert "free some" in result.stderr.lower()
    assert "Traceback" not in result.stderr
    assert output.read_text() == "good"
    assert "big" not in [row["name"] for row in cli.json("lexicons")]
    assert (cli.counts(*flags)["mine"][0] > 0) == (during == "cache")
    assert cli("extract", *flags).stdout == cli("extract", *flags, "--no-cache").stdout


def test_a_read_only_home_that_is_warm(cli, home, tmp_path):
    expected = cli("extract", "sample", "--no-cache").stdout
    assert run("build", "sample").returncode == 0
    frozen = shutil.copytree(home, tmp_path / "frozen")
    subprocess.run(["chmod", "-R", "a-w", frozen], check=True)
    # Root writes whatever the permissions say, unless it gives that power up.
    prefix = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    try:
        warm = run("extract", "sample", "--home", frozen, prefix=prefix)
        new = run("extract", "-", "-f", "aoa", "--home", frozen, prefix=prefix, input="aardvark")
    finally:
        subprocess.run(["chmod", "-R", "u+w", frozen], check=True)
    assert (warm.stdout, warm.stderr) == (expected, "")
    assert "9.89" in new.stdout
    assert "read-only" in new.stderr


def damage(path, where):
    contents = path.read_bytes()
    path.unlink()  # it may be a link to the lexicon that all tests share
    start = 0 if where == "header" else 4096
    path.write_bytes(contents[:start] + b"\xff" * (len(contents) - start))


@pytest.mark.parametrize("where", ["header", "body"])
@pytest.mark.parametrize("file", ["features/aoa-*/cache.db", "lexicons/aoa.sqlite"])
def test_a_damaged_file_is_repaired_and_the_users_lexicon_stays(cli, home, write, file, where):
    cli("lexicons", "add", "mine", write("mine.csv", "word,n\nriver,1\n"))
    expected = run("extract", "sample", "-f", "aoa,mine").stdout
    damage(next(home.glob(file)), where)
    assert "lcp-features cache repair" in cli.error("extract", "sample", "-f", "aoa,mine")
    assert cli("cache", "repair").stdout.count("Removed") == 1
    assert cli("extract", "sample", "-f", "aoa,mine").stdout == expected


def test_repair_never_drops_a_users_lexicon(cli, home, write):
    table = write("mine.csv", "word,n\nriver,1\n")
    cli("lexicons", "add", "mine", table)
    damage(home / "lexicons/user/mine.sqlite", "body")
    assert "lexicons add mine FILE" in cli("cache", "repair").stdout
    assert (home / "lexicons/user/mine.sqlite").exists()
    assert "length" in cli("features").stdout
    cli("lexicons", "add", "mine", table)
    assert cli("cache", "repair").stdout == "Nothing is damaged.\n"


def test_newer_formats_are_refused_and_left_alone(cli, home, write):
    cli("lexicons", "add", "mine", write("mine.csv", "word,n\nriver,1\n"))
    cli("build", "sample", "-f", "aoa")
    about = next(home.glob("features/aoa-*/about.json"))
    about.write_text(json.dumps(json.loads(about.read_text()) | {"format": 2}))
    with closing(sqlite3.connect(home / "lexicons/user/mine.sqlite")) as database:
        database.executescript("PRAGMA user_version = 2; DROP TABLE about")
    for command in (["build", "sample", "-f", "aoa"], ["build", "-f", "mine"], ["cache", "repair"]):
        assert "Upgrade lcp-features" in cli.error(*command)
    assert about.exists()
