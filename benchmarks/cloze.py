"""bert-base on CompLex single test, beside transformers' fill-mask pipeline."""

import time
from collections.abc import Callable
from functools import partial

import torch
import transformers
from measuring import LCP, empty_cache, report, run, scratch_home

from lcp_core import FeatureStore

DATA, MODEL = "complex/single/test", "google-bert/bert-base-uncased"
OPERATIONS_PER_TOKEN = 2 * 12 * 12 * 768**2  # twelve layers, each with 12 x 768 x 768 weights


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def multiply_rate(dtype: torch.dtype) -> float:
    """The best operations per second on the model's largest product."""
    left, right = torch.randn(2048, 768).to(dtype), torch.randn(3072, 768).to(dtype).T
    output = torch.empty(2048, 3072, dtype=dtype)
    best = min(seconds(partial(torch.mm, left, right, out=output)) for _ in range(10))
    return 2 * 2048 * 768 * 3072 / best


with scratch_home(with_lexicons=False) as home:
    rows = FeatureStore().read(DATA)
    texts = [
        f"{row.sentence[: row.start]}[MASK]{row.sentence[row.end :]}" for row in rows.itertuples()
    ]
    pipeline = transformers.pipeline("fill-mask", MODEL, top_k=10, device="cpu")
    tokens = sum(map(len, pipeline.tokenizer(texts)["input_ids"]))
    trials = {
        size: seconds(partial(pipeline, texts[::14], batch_size=size)) for size in (1, 2, 4, 8, 16)
    }
    size = min(trials, key=trials.__getitem__)
    peer = len(texts) / seconds(partial(pipeline, texts, batch_size=size))
    report(f"pipeline at its best batch size, {size}", peer, "rows/s")

    positions = []
    for precision in ("float32", "bfloat16"):
        store = FeatureStore(parameters={"cloze_bert.precision": precision})
        store.matrix([("Load the model.", "model")], "cloze_bert")  # the peer's is loaded, too
        taken = seconds(partial(store.build, rows, "cloze_bert"))
        positions.append(store.matrix(rows, "cloze_bert")["cloze_bert_position"])
        bound = multiply_rate(getattr(torch, precision)) / OPERATIONS_PER_TOKEN
        report(precision, len(rows) / taken, "rows/s")
        report("  / pipeline", len(rows) / taken / peer)
        report("  share of the matrix-multiply bound", tokens / taken / bound)
    report(
        "share of rows with one position in both precisions", (positions[0] == positions[1]).mean()
    )

    extract = [*LCP, "extract", DATA, "-f", "cloze_bert,cloze_roberta,cloze_bart,sent2vec"]
    run(*LCP, "build", "-f", extract[-1])
    empty_cache(home)
    cold, warm = run(*extract).seconds, run(*extract).seconds
    report("three cloze features and sent2vec, empty cache", cold, "s")
    report("  / the same with a full cache", cold / warm)
