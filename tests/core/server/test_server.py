import csv
import io
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from playwright.sync_api import expect, sync_playwright
from processes import free_port, is_listening, running, wait_for

from lcp_core import load_model, mark

ROWS = [
    {"sentence": "The court quashed the writ.", "token": "writ", "corpus": "europarl"},
    {"sentence": "A xqzzvt and a xqzzvt.", "token": "xqzzvt", "start": 15, "end": 21},
]
SLOW = """
import time
from pathlib import Path
from lcp_core import Column, ModelFile, Needs, WordFeature, hookimpl

class Slow(WordFeature):
    name = "slow"
    needs = Needs(models=[ModelFile(__file__)], fields=["reader"])
    columns = (Column("loads", "Times that its model was loaded"), Column("reader", "Its length"))

    def compute(self, words, resources):
        resources.load(self.needs.models[0], load)
        Path(__file__).with_name("started").touch()
        while Path(__file__).with_name("hold").exists():
            time.sleep(0.01)
        return {"loads": [len(LOADS)] * len(words), "reader": list(map(len, resources.field("reader")))}

LOADS = []
load = LOADS.append

@hookimpl
def register_features():
    return [Slow()]
"""


@contextmanager
def serving(home, *flags, **variables):
    port = free_port()
    options = {"cwd": home, "env": os.environ | variables, "stderr": subprocess.DEVNULL}
    with running("serve", "--port", port, "--home", home, *flags, **options) as process:
        wait_for(lambda: is_listening(port) or process.poll() is not None)
        with httpx.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False
        ) as client:
            yield client


@pytest.fixture(scope="module")
def served_home(loaded_home, tmp_path_factory):
    home = shutil.copytree(
        loaded_home, tmp_path_factory.mktemp("served") / "home", copy_function=os.link
    )
    (home / "slow.py").write_text(SLOW)
    return home


@pytest.fixture(scope="module")
def server(served_home):
    with serving(served_home, "-f", "default,slow", "--plugin", "slow.py") as client:
        yield client


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request",
            lambda r: (
                r.url.startswith(("http://127.0.0.1", "file:", "blob:", "data:"))
                or faults.append(r.url)
            ),
        )
        yield page
        assert faults == []


def test_values_equal_the_librarys(server, store):
    body, expected = {"rows": ROWS, "features": ["default"]}, store.matrix(ROWS)
    answer = server.post("/features", json=body).json()
    assert answer["columns"] == list(expected)
    assert answer["data"][1][answer["columns"].index("aoa_years")] is None
    np.testing.assert_array_equal(np.array(answer["data"], float), expected)
    parquet = server.post("/features?format=parquet", json=body).content
    assert pd.read_parquet(io.BytesIO(parquet)).equals(expected)
    arrow = server.post("/features?format=arrow", json=body).content
    assert pa.ipc.open_file(arrow).read_pandas().equals(expected)
    assert (
        server.post("/predict", json={"rows": ROWS}).json()["data"]
        == load_model().predict(ROWS).to_numpy().tolist()
    )
    assert server.post("/mark", json={"text": ROWS[0]["sentence"]}).json() == mark(
        ROWS[0]["sentence"]
    )
    assert server.post("/features", json={"rows": [], "features": ["aoa"]}).json()["data"] == []


def test_requests_and_builds_fill_one_cache(server, served_home, cli, write):
    server.post(
        "/features", json={"rows": [{"token": "zebra"}], "features": ["aoa"]}
    ).raise_for_status()
    assert cli.counts(write("list.txt", "zebra\nyak\n"), "-f", "aoa", "--home", served_home)[
        "aoa"
    ] == (1, 1)


def test_a_slow_model_holds_up_nothing_else(server, served_home):
    def ask(number):
        row = {"token": f"w{number}", "fields": {"reader": "abc"}}
        return server.post("/features", json={"rows": [row], "features": ["slow"]}).json()["data"]

    (served_home / "started").unlink(missing_ok=True)
    (served_home / "hold").touch()
    with ThreadPoolExecutor(50) as pool:
        waiting = [pool.submit(ask, number) for number in range(50)]
        try:
            wait_for((served_home / "started").exists)
            assert server.get("/health").json() == {"status": "ok"}
            assert server.post("/features", json={"rows": ROWS, "features": ["aoa"]}).is_success
            assert not any(future.done() for future in waiting)
        finally:
            (served_home / "hold").unlink()
    assert [future.result() for future in waiting] == [[[1, 3]]] * 50


@pytest.mark.parametrize(
    ("route", "body", "field", "cause"),
    [
        ("/features", {"rows": [{"token": " "}]}, ["rows", 0, "token"], "empty"),
        ("/features", {"rows": [{"token": "a" * 1001}]}, ["rows", 0, "token"], "1000"),
        ("/features", {"rows": [{"token": "a"}] * 10_001}, ["rows"], "10000"),
        ("/features", {"rows": [{"token": "a", "start": 3, "end": 1}]}, ["rows", 0], "start"),
        ("/features", {"rows": ROWS, "features": ["aao"]}, ["features", 0], "Did you mean 'aoa'"),
        ("/features", {"rows": ROWS, "features": ["cloze_bert"]}, ["features", 0], "not served"),
        ("/features", {"rows": ROWS, "features": ["x=aoa"]}, ["features", 0], "not served"),
        (
            "/features",
            {"rows": ROWS, "parameters": {"model": "/etc"}},
            ["parameters"],
            "not permitted",
        ),
        ("/predict", {"rows": ROWS, "model": "./model.lcp"}, ["model"], "not served"),
        ("/mark", {"text": "a" * 200_001}, ["text"], "200000"),
        ("/mark", {"text": "a", "threshold": "high"}, ["threshold"], "number"),
    ],
    ids=range(11),
)
def test_bad_requests_name_the_field_and_the_cause(server, route, body, field, cause):
    answer = server.post(route, json=body)
    assert answer.status_code == 422
    assert answer.json()["detail"][0]["loc"] == ["body", *field]
    assert cause in answer.json()["detail"][0]["msg"]


@pytest.mark.parametrize(
    "content",
    [
        b"{",
        b"\xff",
        b"[" * 100_000,
        b'{"text": "\\ud800"}',
        b'{"text": "a", "threshold": NaN}',
        b'{"\\ud800": 1}',
    ],
    ids=range(6),
)
def test_malformed_bodies_are_the_clients_fault(server, content):
    answer = server.post("/mark", content=content, headers={"Content-Type": "application/json"})
    assert answer.is_client_error
    assert answer.json()["detail"][0]["msg"]


def test_a_large_body_is_refused_with_or_without_a_length(server):
    for content in (b" " * (17 << 20), iter([b" " * (1 << 20)] * 17)):
        answer = server.post("/mark", content=content, headers={"Content-Type": "application/json"})
        assert (answer.status_code, answer.json()["detail"][0]["loc"]) == (413, ["body"])


def test_without_a_token_only_this_machine_is_served(server, cli):
    assert server.get("/features", headers={"Host": "rebound.example"}).status_code == 403
    assert "LCP_TOKEN" in cli.error("serve", "--host", "0.0.0.0")


def test_a_token_and_the_operators_model(cli, home, page):
    cli("train", "sample", "-f", "length", "-o", home / "own.lcp")
    with serving(home, "-f", "aoa", "-m", "own.lcp", LCP_TOKEN="secret") as server:
        assert server.get("/health").is_success
        for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "secret"}):
            assert server.post("/predict", json={"rows": ROWS}, headers=headers).status_code == 401
        server.headers["Authorization"] = "Bearer secret"
        assert server.get("/features").json()["models"] == ["own", "complex", "readers"]
        expected = load_model(home / "own.lcp").predict(ROWS).to_numpy().tolist()
        assert server.post("/predict", json={"rows": ROWS}).json()["data"] == expected
        page.goto(str(server.base_url))
        page.get_by_role("button", name="Mark hard words").click()
        page.get_by_label("Server token").fill("secret")
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="quashed")).to_be_visible()


def test_schemathesis_finds_no_server_error(server):
    flags = [
        "--checks",
        "not_a_server_error,response_schema_conformance",
        "--max-examples",
        "40",
        "--seed",
        "1",
    ]
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{server.base_url}/openapi.json",
    ]
    result = subprocess.run([*command, *flags], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_the_api_docs_work_offline(server, page):
    page.goto(f"{server.base_url}/docs")
    expect(page.get_by_text("/predict")).to_be_visible()


def test_the_page_by_keyboard_on_a_narrow_screen(server, page):
    text = "=1+1 \N{SLIGHTLY SMILING FACE} <img src=x onerror=alert(1)> the court <b>quashed</b> the writ."
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(str(server.base_url))
    page.get_by_label("Paste a text").fill(text)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    marked = page.locator("#marked")
    expect(marked).to_have_text(text)
    assert marked.locator("img, b").count() == 0

    for _ in range(2 + marked.get_by_role("button").count()):  # past the slider and the download
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#word")).to_have_text("writ")
    expect(page.locator("#reasons li").first).to_be_visible()
    expect(page.get_by_role("row", name="scrabble_score 7")).to_be_attached()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340

    with page.expect_download() as download:
        page.get_by_role("button", name="Download table").press("Enter")
    table = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert (table[-1]["word"], table[-1]["sentence"]) == ("writ", f"'{text}")

    page.get_by_role("slider").press("End")
    expect(marked.get_by_role("button")).to_have_count(0)


def test_the_report_is_one_page_and_keeps_text_as_text(cli, store, page):
    rows = store.read("sample", labels=True)[["sentence", "token", "complexity"]]
    rows.assign(
        sentence=rows["sentence"] + " <script>x()</script>", corpus=["<b>a", "b"] * 15
    ).to_csv("rows.csv")
    found = cli.json("evaluate", "rows.csv", "--report", "report.html")
    page.goto(Path("report.html").absolute().as_uri())
    assert page.locator("script, b").count() == 0
    assert (page.locator("svg").count(), page.locator("circle").count()) == (2, 30)
    expect(page.locator(".ours")).to_contain_text(f"{found['intervals']['pearson'][0]:.4f}")
    expect(page.get_by_role("cell", name="aoa", exact=True)).to_be_visible()
    assert page.get_by_text("<script>x()</script>").count() == 20
