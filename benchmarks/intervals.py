"""How often the shipped models' 90% intervals hold CompLex's test labels, and how wide they are.

The peer is a constant interval, set by the same cross-validation that calibrated the model.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from lcp_core import FeatureStore, evaluate, load_model

LEVEL = 0.9
TASKS = ("single", "multi")
TRAINING = [f"complex/{task}/{split}" for task in TASKS for split in ("train", "trial")]

store = FeatureStore()
gold = np.concatenate([store.read(name, labels=True)["complexity"] for name in TRAINING])
for name in sys.argv[1:] or ["complex", "complex_open"]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "held-out.csv")
        crossed = evaluate(*TRAINING, cv=5, recipe=name, output=path, store=store)
        reach = np.quantile(np.abs(pd.read_csv(path)["score"] - gold), LEVEL)
    for dataset, found in crossed["datasets"].items():
        print(f"{name}, cross-validation, {dataset}: r {found['pearson']:.4f}")
    model = load_model(name, store=store)
    for task in TASKS:
        test = store.read(f"complex/{task}/test", labels=True)
        own = model.predict(test, interval=LEVEL)
        bounds = {
            "its own": (own["low"], own["high"]),
            "constant": [
                (own["score"] + side * reach).clip(gold.min(), gold.max()) for side in (-1, 1)
            ],
        }
        for kind, (low, high) in bounds.items():
            held = test["complexity"].between(low, high).mean()
            print(f"{name}, {task}, {kind}: {held:.1%} held, mean width {(high - low).mean():.4f}")
