"""Each recipe's time to train from an empty home and with a full cache, and its test scores."""

import sys

from measuring import LCP, report, run, scratch_home

TASKS = ("single", "multi")
DATA = [f"complex/{task}/{split}" for split in ("train", "trial") for task in TASKS]

for recipe in sys.argv[1:] or ["shipped", "lexical", "fast", "best"]:
    with scratch_home(with_lexicons=False) as home:
        model = home / "model.lcp"
        train = [*LCP, "train", *DATA, "--recipe", recipe, "--skip-unavailable", "-o", model]
        cold, warm = run(*train), run(*train)
        report(f"{recipe}, empty home", cold.seconds, "s")
        report("  full cache", warm.seconds, "s")
        report("  empty / full", cold.seconds / warm.seconds)
        report("  peak memory", cold.megabytes, "MB")
        for task in TASKS:
            print(run(*LCP, "evaluate", f"complex/{task}/test", "-m", model).output, flush=True)
