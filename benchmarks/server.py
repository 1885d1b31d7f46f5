"""The server on loopback, beside its own /health and beside the library."""

import json
import random
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from statistics import median
from typing import Any

import numpy as np
import psutil
from measuring import LCP, report, scratch_home

from lcp_core import FeatureStore

CLIENTS, SOAK_SECONDS = 16, 60
BUILT_MEANWHILE = [f"cwi2018/{genre}/train" for genre in ("news", "wikinews", "wikipedia")]


def ask(
    connection: HTTPConnection, rows: list[dict[str, Any]] | None = None
) -> tuple[float, bytes]:
    body = None if rows is None else json.dumps({"rows": rows}).encode()
    started = time.perf_counter()
    route = ("POST", "/features") if body else ("GET", "/health")
    connection.request(*route, body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    answer = response.read()
    if response.status != 200:
        sys.exit(f"A request failed with {response.status}: {answer!r}")
    return time.perf_counter() - started, answer


def latency(port: int, rows: list[dict[str, Any]]) -> None:
    connection = HTTPConnection("127.0.0.1", port)
    for label in ("first seen", "cached"):
        pairs = [(ask(connection)[0], ask(connection, [row])[0]) for row in rows]
        health, one_row = map(median, zip(*pairs, strict=True))
        report(f"one row, {label}", 1000 * one_row, "ms")
        report("  / health", one_row / health)


def batches(port: int, rows: list[dict[str, Any]]) -> None:
    connection, store, pairs = HTTPConnection("127.0.0.1", port), FeatureStore(), []
    for _ in range(21):
        served = ask(connection, rows)[0]
        started = time.perf_counter()
        store.matrix(rows)
        pairs.append((served, time.perf_counter() - started))
    served, direct = map(median, zip(*pairs, strict=True))
    report(f"batches of {len(rows):,}", len(rows) / served, "rows/s")
    report("  / the library's", direct / served)


def soak(port: int, server: psutil.Process, rows: list[dict[str, Any]]) -> None:
    expected = FeatureStore(cache=False).matrix(rows).to_numpy()
    deadline = time.monotonic() + SOAK_SECONDS

    def client(seed: int) -> int:
        connection, choose = HTTPConnection("127.0.0.1", port), random.Random(seed).sample
        done = 0
        while time.monotonic() < deadline:
            done += 1
            places = choose(range(len(rows)), 10)
            answer = json.loads(ask(connection, [rows[place] for place in places])[1])
            np.testing.assert_array_equal(np.array(answer["data"], float), expected[places])
        return done

    def builder() -> int:
        # New words every time, so that it writes for the whole minute.
        words = FeatureStore().read(BUILT_MEANWHILE[0])["token"].unique()
        subprocess.run([*LCP, "build", *BUILT_MEANWHILE], check=True, capture_output=True)
        done = 1
        while time.monotonic() < deadline:
            done += 1
            text = "\n".join(f"{word}{done}" for word in words).encode()
            subprocess.run([*LCP, "build", "-"], input=text, check=True, capture_output=True)
        return done

    with ThreadPoolExecutor(CLIENTS + 1) as pool:
        building, clients = pool.submit(builder), [pool.submit(client, n) for n in range(CLIENTS)]
        for elapsed in range(10, SOAK_SECONDS + 1, 10):
            time.sleep(10)
            report(
                f"memory after {elapsed} s of {CLIENTS} clients",
                server.memory_info().rss / 1e6,
                "MB",
            )
    report("requests, all answered with the right values", sum(c.result() for c in clients))
    report("builds that wrote to the same home meanwhile", building.result())


def main() -> None:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with scratch_home():
        rows = FeatureStore().read("complex/single/train")[["sentence", "token", "corpus"]]
        records = rows.sample(frac=1, random_state=0).to_dict("records")
        server = psutil.Popen([*LCP, "serve", "--port", str(port)], stderr=subprocess.DEVNULL)
        try:
            while server.poll() is None and not any(
                c.status == "LISTEN" for c in server.net_connections()
            ):
                time.sleep(0.1)
            latency(port, records[:500])
            batches(port, records[:1000])
            soak(port, server, records)
        finally:
            server.terminate()
            server.wait()


if __name__ == "__main__":
    main()
