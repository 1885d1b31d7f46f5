"""bert-base on CompLex single test, beside transformers' fill-mask pipeline."""

import time
from collections import Counter
from collections.abc import Callable
from functools import partial

import torch
import transformers
from measuring import LCP, empty_cache, report, run, scratch_home

from lcp_core import FeatureStore
from lcp_plugins.neural.checkpoint import has_bfloat16
from lcp_plugins.neural.linear import Linear

DATA, MODEL = "complex/single/test", "google-bert/bert-base-uncased"
OPERATIONS_PER_TOKEN = 2 * 12 * 12 * 768**2  # twelve layers, each with 12 x 768 x 768 weights
BATCH_SIZES = (1, 2, 4, 8, 16)
ROUNDS = 4


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


@torch.inference_mode()
def multiply_rate(dtype: torch.dtype) -> float:
    """The best operations per second on the model's largest product, by either kernel."""
    inputs, layer = torch.randn(2048, 768).to(dtype), torch.nn.Linear(768, 3072, dtype=dtype)
    kernels = [layer, Linear(dtype, layer)]
    return 2 * 2048 * 768 * 3072 / min(seconds(partial(kernel, inputs)) for kernel in kernels * 10)


with scratch_home(with_lexicons=False) as home:
    rows = FeatureStore().read(DATA)
    texts = [
        f"{row.sentence[: row.start]}[MASK]{row.sentence[row.end :]}" for row in rows.itertuples()
    ]
    transformers.logging.set_verbosity_error()
    pipeline = transformers.pipeline("fill-mask", MODEL, top_k=10, device="cpu")
    tokens = sum(map(len, pipeline.tokenizer(texts)["input_ids"]))
    pipeline(texts[:4])
    # Each size is tried twice, so that a busy moment does not hide the best.
    trials = [(seconds(partial(pipeline, texts[::20], batch_size=n)), n) for n in BATCH_SIZES * 2]
    size = min(trials)[1]
    precisions = ["bfloat16", "float32"] if has_bfloat16(torch.device("cpu")) else ["float32"]

    taken, positions, rates = Counter(), {}, {}
    for turn in range(ROUNDS):  # interleaved, so that a busy moment hits all alike
        taken["peer"] += seconds(partial(pipeline, texts[turn::ROUNDS], batch_size=size))
        for precision in precisions:
            empty_cache(home)
            store = FeatureStore(parameters={"cloze_bert.precision": precision})
            store.matrix([("Load the model.", "model")], "cloze_bert")  # the peer's is loaded, too
            taken[precision] += seconds(partial(store.build, rows, "cloze_bert")) / ROUNDS
            positions[precision] = store.matrix(rows, "cloze_bert")["cloze_bert_position"]
            rate = multiply_rate(getattr(torch, precision))
            rates[precision] = max(rate, rates.get(precision, 0))
    report(f"pipeline at its best batch size, {size}", len(rows) / taken["peer"], "rows/s")
    for precision, rate in rates.items():
        report(precision, len(rows) / taken[precision], "rows/s")
        report("  / pipeline", taken["peer"] / taken[precision])
        bound = tokens * OPERATIONS_PER_TOKEN / rate
        report("  share of the matrix-multiply bound", bound / taken[precision])
    if "bfloat16" in precisions:
        same = positions["bfloat16"] == positions["float32"]
        report("share of rows with one position in both precisions", same.mean())
    else:
        print("This processor has no bfloat16.")

    extract = [*LCP, "extract", DATA, "-f", "cloze_bert,cloze_roberta,cloze_bart,sent2vec"]
    report("training the default Sent2Vec model", run(*LCP, "build", "-f", "sent2vec").seconds, "s")
    run(*LCP, "build", "-f", extract[-1])
    empty_cache(home)
    cold, warm = run(*extract).seconds, run(*extract).seconds
    report("three cloze features and sent2vec, empty cache", cold, "s")
    report("  / the same with a full cache", cold / warm)
