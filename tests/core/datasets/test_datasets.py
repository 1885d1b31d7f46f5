import os
from pathlib import Path

import pandas as pd
import pytest

from lcp_core import FeatureStore

pytestmark = pytest.mark.filterwarnings("ignore::lcp_core.LcpWarning")


def test_every_official_file_loads_whole_with_no_flag(cli, reference_file):
    mirror = reference_file(Path(os.environ.get("LCP_MIRROR", "mirror")).name)
    files = [
        p
        for top in ("complex", "cwi2016", "cwi2018", "mlsp2024")
        for p in (mirror / top).rglob("*.t*")
    ]
    assert len(files) == 25
    for path in files:
        nameless = Path("data.txt")
        nameless.write_bytes(path.read_bytes())
        lines = path.read_bytes().strip().count(b"\n") + ("complex" not in path.parts[-3:])
        cli("extract", nameless, "-f", "length,sentence_length", "-o", "out.parquet")
        matrix = pd.read_parquet("out.parquet")
        assert len(matrix) == lines, path
        assert matrix["id"].is_unique, path
        assert matrix["sentence_length_tokens"].notna().mean() > 0.9, path


def test_complex_comes_out_whole_and_in_order(cli, published, home):
    published("complex/single/train")
    cli("extract", "complex/single/train", "--keep", "token", "-o", "train.parquet")
    lines = (home / "downloads/complex/train/lcp_single_train.tsv").read_text("utf-8").splitlines()
    matrix = pd.read_parquet("train.parquet")
    assert len(matrix) == 7662
    assert matrix["id"].tolist() == [line.split("\t")[0] for line in lines[1:]]
    assert {"null", "None"} <= set(matrix["token"])


def test_layouts(store, write):
    cwi2018 = write("a", 'H\t"I can a can\t9\t12\tcan\t10\t10\t1\t0\t1\t0.05\n')
    cwi2016 = write("b", "I can a can .\tcan\t3\t1\r\nI can a can .\tI\t0\t0\r\n")
    mlsp = write("c", 'es_1\tspanish\t"Los sueldos suben.\tsueldos \t0.225\n')
    assert store.read(cwi2018, labels=True).loc[
        0, ["id", "start", "complexity", "label"]
    ].tolist() == ["1", 9, 0.05, 1]
    assert store.read(cwi2016, labels=True)[["start", "label"]].to_numpy().tolist() == [
        [8, 1],
        [0, 0],
    ]
    assert store.read(mlsp).loc[0, ["id", "language", "token", "start"]].tolist() == [
        "es_1",
        "es",
        "sueldos",
        5,
    ]


def test_format_settles_doubt(cli, write):
    path = write("list.txt", "word\nterm\n")
    assert cli("extract", path, "-f", "length").stdout.count("\n") == 2
    assert cli("extract", path, "-f", "length", "--format", "words").stdout.count("\n") == 3


def test_an_official_file_keeps_its_language_by_path(store, published, home):
    published("cwi2018/german/dev")
    store.read("cwi2018/german/dev")
    assert set(store.read(home / "downloads/cwi2018/german/German_Dev.tsv")["language"]) == {"de"}


def test_datasets_share_the_cache(cli, published):
    news, wikinews = "cwi2018/news/train", "cwi2018/wikinews/train"
    published(news, wikinews)
    words = [set(FeatureStore().read(name)["token"]) for name in (news, wikinews)]
    cli("build", news, "-f", "aoa")
    assert cli.counts(wikinews, "-f", "aoa")["aoa"] == (
        len(words[0] & words[1]),
        len(words[1] - words[0]),
    )
    assert (
        FeatureStore()
        .matrix(wikinews, "aoa")
        .equals(FeatureStore(cache=False).matrix(wikinews, "aoa"))
    )


def test_the_catalogue_lists_every_test_set(cli):
    names = {dataset["name"] for dataset in cli.json("datasets")["datasets"]}
    assert {"cwi2018/wikipedia/test", "cwi2018/french/test"} <= names
