"""`extract` on CompLex single train with `default`, beside pandas and LFTK. Whole processes."""

import sys
from statistics import median

from measuring import LCP, empty_cache, lftk_rows_per_second, report, run, scratch_home

from lcp_core import FeatureStore

DATA = "complex/single/train"

with scratch_home() as home:
    targets = FeatureStore().read(DATA)["token"].tolist()
    path = home / "downloads/complex/train/lcp_single_train.tsv"
    reading = f"import pandas; pandas.read_csv({str(path)!r}, sep='\\t', quoting=3)"
    extract = [*LCP, "extract", DATA, "-o", home / "train.parquet"]
    rounds = []
    for _ in range(5):  # interleaved, so that a busy moment hits all alike
        empty_cache(home)
        commands = [
            extract,
            extract,
            extract[:-2],
            [sys.executable, "-c", reading],
            [*LCP, "--help"],
        ]
        rounds.append([run(*command).seconds for command in commands])
    cold, warm, as_csv, pandas, usage = map(median, zip(*rounds, strict=True))
    peer = lftk_rows_per_second(targets[::25])

report("pandas reads the file", pandas, "s")
report("warm extract to Parquet / pandas", warm / pandas)
report("warm extract to CSV / pandas", as_csv / pandas)
report("--help / pandas", usage / pandas)
report("LFTK", peer, "rows/s")
report("cold extract", len(targets) / cold, "rows/s")
report("cold extract / LFTK", len(targets) / cold / peer)
