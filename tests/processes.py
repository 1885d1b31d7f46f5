"""Running the real command, and waiting for what it does."""

import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil

COMMAND = [sys.executable, "-m", "lcp_core"]

# A shell starts a background job with Ctrl-C ignored, and children inherit that. They do not
# inherit a handler, so with one set here they start as they would at a terminal.
signal.signal(signal.SIGINT, signal.default_int_handler)


def run(*arguments, prefix=(), **options):
    command = [*prefix, *COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


@contextmanager
def running(*arguments, command=COMMAND, **options):
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True} | options
    process = psutil.Popen([*command, *map(str, arguments)], **options)
    try:
        yield process
    finally:
        if process.poll() is None:
            for child in process.children(recursive=True):
                child.kill()
            process.kill()
        process.wait()


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def imported_by(*arguments):
    """The top-level packages that a command imports."""
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    lines = [line for line in result.stderr.splitlines() if line.startswith("import time:")]
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}
