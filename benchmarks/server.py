"""The server on loopback: refused bodies, latency, short beside long, workers, and a soak."""

import json
import random
import socket
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import count, cycle
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import psutil
from measuring import LCP, report, scratch_home

from lcp_core import FeatureStore, mark, predict

BUSY_SECONDS, THROUGHPUT_SECONDS, SOAK_SECONDS = 15, 12, 60
SOAK_CLIENTS = 16
#: A sum's last bits depend on the size of its batch.
SCORE_TOLERANCE = 1e-9
BODY_BYTES = 16 * 2**20

Row = dict[str, Any]


class Server:
    def __init__(self, process: psutil.Popen, port: int) -> None:
        self.process, self._port = process, port

    def connect(self) -> HTTPConnection:
        return HTTPConnection("127.0.0.1", self._port)

    def workers(self) -> list[psutil.Process]:
        children = [c for c in self.process.children() if c.status() != psutil.STATUS_ZOMBIE]
        return [c for c in children if "--multiprocessing-fork" in c.cmdline()] or [self.process]


@contextmanager
def serving(home: Path, workers: int) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    log = home / f"{port}.log"
    with log.open("w") as stream:
        command = [*LCP, "serve", "--port", str(port), "--workers", str(workers)]
        process = psutil.Popen(command, stderr=stream)
    try:
        while log.read_text().count("startup complete") < workers:
            if process.poll() is not None:
                sys.exit(log.read_text())
            time.sleep(0.1)
        time.sleep(0.2)
        yield Server(process, port)
    finally:
        process.terminate()
        process.wait()


def send(connection: HTTPConnection, route: str, body: bytes | None) -> tuple[int, bytes]:
    connection.request("POST" if body else "GET", route, body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    return response.status, response.read()


def timed(connection: HTTPConnection, route: str, body: object = None) -> float:
    encoded = None if body is None else json.dumps(body).encode()
    started = time.perf_counter()
    status, answer = send(connection, route, encoded)
    if status != 200:
        sys.exit(f"A request failed with {status}: {answer!r}")
    return time.perf_counter() - started


def texts(rows: list[Row], characters: int, number: int) -> list[str]:
    sentences = list(dict.fromkeys(row["sentence"] for row in rows))
    choose = random.Random(0).choices
    return [" ".join(choose(sentences, k=characters // 50))[:characters] for _ in range(number)]


def refused_bodies(server: Server) -> None:
    """Linux alone lets a process's peak be read and reset."""

    def filled(start: bytes, item: bytes, end: bytes) -> bytes:
        return start + item * ((BODY_BYTES - len(start + end)) // len(item)) + end

    keys = b",".join(b'"%060d":0' % number for number in range(250_000))
    long_string = f'"{"a" * 2_000_000}\N{GRINNING FACE}",'.encode()
    bodies = {
        "empty objects": filled(b'{"known":[', b"{},", b"0]}"),
        "short strings": filled(b'{"known":[', b'"ab",', b"0]}"),
        "250,000 unknown keys": b"{" + keys + b"}",
        "long strings with emoji": filled(b'{"known":[', long_string, b"0]}"),
        "one string with an emoji": filled(b'{"text":"', b"a", '\N{GRINNING FACE}"}'.encode()),
    }
    own, before = Path(f"/proc/{server.process.pid}"), server.process.memory_info().rss
    for label, body in bodies.items():
        (own / "clear_refs").write_text("5")
        status, _ = send(server.connect(), "/mark", body)
        if status != 422:
            sys.exit(f"A body of {label} got {status}.")
        peak = int((own / "status").read_text().partition("VmHWM:")[2].split()[0]) * 1024
        report(f"peak rise, refused 16 MiB of {label}", (peak - before) / 1e6, "MB")


def latency(server: Server, rows: list[Row]) -> None:
    connection = server.connect()
    for label in ("first seen", "cached"):
        pairs = [
            (timed(connection, "/health"), timed(connection, "/features", {"rows": [row]}))
            for row in rows
        ]
        health, one_row = map(median, zip(*pairs, strict=True))
        report(f"one row, {label}", 1000 * one_row, "ms")
        report("  / health", one_row / health)


def batches(server: Server, rows: list[Row]) -> None:
    store, pairs = FeatureStore(), []
    for _ in range(11):
        served = timed(server.connect(), "/features", {"rows": rows})
        started = time.perf_counter()
        store.matrix(rows)
        pairs.append((served, time.perf_counter() - started))
    served, direct = map(median, zip(*pairs, strict=True))
    report(f"batches of {len(rows):,}", len(rows) / served, "rows/s")
    report("  / the library's", direct / served)


def marking(server: Server, given: list[str], deadline: float) -> int:
    """A connection for each request, as behind nginx, so that workers share the load."""
    for done, text in enumerate(cycle(given)):
        if time.monotonic() > deadline:
            return done
        with closing(server.connect()) as connection:
            timed(connection, "/mark", {"text": text})
    return 0


def short_beside_long(server: Server, rows: list[Row], long: list[str]) -> None:
    """The short requests are cached ones, whose idle median is the lowest there is."""
    kinds = {"all default features": {}, "one feature": {"features": ["aoa"]}}

    def probe(until: float, pause: float) -> dict[str, list[float]]:
        connection, took = server.connect(), {kind: [] for kind in kinds}
        for row in cycle(rows):
            if time.monotonic() > until:
                break
            for kind, options in kinds.items():
                took[kind].append(timed(connection, "/features", {"rows": [row], **options}))
                time.sleep(random.uniform(0, pause))
        return took

    timed(server.connect(), "/mark", {"text": "A first text loads the dictionaries."})
    idle = probe(time.monotonic() + 2, 0)
    deadline = time.monotonic() + BUSY_SECONDS
    with ThreadPoolExecutor(4) as pool:
        clients = [pool.submit(marking, server, long[n::4], deadline) for n in range(4)]
        busy = probe(deadline, 0.02)  # so that they arrive at any moment of a piece
    report("texts of 200,000 characters marked by four clients", sum(c.result() for c in clients))
    for kind, took in busy.items():
        slow = float(np.quantile(took, 0.99))
        report(f"one row, {kind}: p99 of {len(took)} beside them", 1000 * slow, "ms")
        report(
            f"  / its idle median of {1000 * median(idle[kind]):.2f} ms", slow / median(idle[kind])
        )


def throughput(server: Server, given: list[str]) -> float:
    def run(seconds: float) -> int:
        deadline = time.monotonic() + seconds
        with ThreadPoolExecutor(8) as pool:
            return sum(pool.map(lambda n: marking(server, given[n::8], deadline), range(8)))

    def used() -> Any:
        return np.array([sum(worker.cpu_times()[:2]) for worker in server.workers()])

    run(THROUGHPUT_SECONDS / 2)  # until each worker has the words in memory
    started, cpu = time.monotonic(), used()
    done, took = run(THROUGHPUT_SECONDS), time.monotonic() - started
    report(f"/mark on 5,000 characters, {len(server.workers())} worker(s)", done / took, "a second")
    for seconds in used() - cpu:
        report("  a worker's use of a core", seconds / took)
    return done / took


def soak(server: Server, rows: list[Row], given: list[str]) -> None:
    uncached = FeatureStore(cache=False)
    tables = {"/features": uncached.matrix(rows), "/predict": predict(rows, store=uncached)}
    expected = {route: table.to_numpy() for route, table in tables.items()}
    marks = {text: mark(text, store=uncached) for text in given}
    deadline, killed_at = time.monotonic() + SOAK_SECONDS, float("inf")

    def outcome_of_one(connection: HTTPConnection, choose: random.Random) -> str:
        route = choose.choices(["/features", "/predict", "/mark"], [6, 3, 1])[0]
        places, text = choose.sample(range(len(rows)), 10), choose.choice(given)
        body = {"text": text} if route == "/mark" else {"rows": [rows[at] for at in places]}
        status, answer = send(connection, route, json.dumps(body).encode())
        if status != 200:
            return "refused or failed"
        found = json.loads(answer)
        if route == "/mark":
            return "right" if found == marks[text] else "wrong"
        reach = SCORE_TOLERANCE if route == "/predict" else 0
        same = np.allclose(np.array(found["data"], float), expected[route][places], 0, reach, True)
        return "right" if same else "wrong"

    def client(seed: int) -> Counter[str]:
        choose, outcomes = random.Random(seed), Counter[str]()
        while time.monotonic() < deadline:
            started = time.monotonic()
            try:
                with closing(server.connect()) as connection:
                    outcomes[outcome_of_one(connection, choose)] += 1
            except (OSError, HTTPException):
                was_running = started - 0.1 < killed_at < time.monotonic()
                outcomes["cut off by the kill" if was_running else "refused or failed"] += 1
        return outcomes

    def upkeep() -> int:
        for done in count():
            if time.monotonic() > deadline:
                break
            words = "\n".join(f"{row['token']}{done}" for row in rows).encode()  # always new
            for command in ("build -", "cache clear aoa neighbours wordfreq", "cache prune"):
                subprocess.run(
                    [*LCP, *command.split()], input=words, check=True, capture_output=True
                )
        return done

    victim, survivor = server.workers()
    with ThreadPoolExecutor(SOAK_CLIENTS + 1) as pool:
        rounds, clients = pool.submit(upkeep), pool.map(client, range(SOAK_CLIENTS))
        for elapsed in range(10, SOAK_SECONDS + 1, 10):
            time.sleep(10)
            if elapsed == SOAK_SECONDS // 2:
                killed_at = time.monotonic()
                victim.kill()
            report(f"a worker's memory after {elapsed} s", survivor.memory_info().rss / 1e6, "MB")
    outcomes = sum(clients, Counter[str]())
    for outcome in ("right", "wrong", "refused or failed", "cut off by the kill"):
        report(f"requests of {SOAK_CLIENTS} clients: {outcome}", outcomes[outcome])
    report("rounds of build, cache clear and cache prune meanwhile", rounds.result())
    report("workers at the end", len(server.workers()))
    if outcomes["wrong"] or outcomes["refused or failed"]:
        sys.exit("The soak failed.")


def main() -> None:
    with scratch_home() as home:
        table = FeatureStore().read("complex/single/train")[["sentence", "token", "corpus"]]
        rows = table.sample(frac=1, random_state=0).to_dict("records")
        pages = texts(rows, 5000, 64)
        with serving(home, 1) as server:
            if sys.platform == "linux":
                refused_bodies(server)
            latency(server, rows[:300])
            batches(server, rows[:1000])
            short_beside_long(server, rows[:300], texts(rows, 200_000, 16))
            alone = throughput(server, pages)
        with serving(home, 2) as server:
            report("two workers / one", throughput(server, pages) / alone)
            soak(server, rows[:3000], pages[:16])


if __name__ == "__main__":
    main()
