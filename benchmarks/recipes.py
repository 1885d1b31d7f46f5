"""The time that a recipe takes to train from an empty home, and again with a full cache."""

import sys

from measuring import LCP, report, run, scratch_home

DATA = [f"complex/{task}/{split}" for split in ("train", "trial") for task in ("single", "multi")]

for recipe in sys.argv[1:] or ["shipped", "fast", "best"]:
    with scratch_home(with_lexicons=False) as home:
        train = [
            *LCP,
            "train",
            *DATA,
            "--recipe",
            recipe,
            "--skip-unavailable",
            "-o",
            home / "model",
        ]
        cold, warm = run(*train), run(*train)
        report(f"{recipe}, empty home", cold.seconds, "s")
        report("  full cache", warm.seconds, "s")
        report("  empty / full", cold.seconds / warm.seconds)
        report("  peak memory", cold.megabytes, "MB")
