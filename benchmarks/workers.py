"""Two Dask workers beside one, on a feature that is bound by Python's speed."""

import sys

import wordfreq
from distributed import LocalCluster
from measuring import LCP, empty_cache, report, run, scratch_home

PLUGIN = """
from difflib import SequenceMatcher
from lcp_core import Column, Needs, WordFeature, hookimpl

class Lookalike(WordFeature):
    name = "lookalike"
    needs = Needs(packages=["wordfreq"])
    columns = (Column("best", "Greatest likeness to one of the 500 commonest words"),)

    def compute(self, words, resources):
        from wordfreq import top_n_list
        common = top_n_list("en", 500)
        return {"best": [max(SequenceMatcher(None, w, c).ratio() for c in common) for w in words]}

@hookimpl
def register_features():
    return [Lookalike()]
"""


def main() -> None:
    with scratch_home(with_lexicons=False) as home:
        (home / "lookalike.py").write_text(PLUGIN)
        (home / "words.txt").write_text(
            "\n".join(wordfreq.top_n_list("en", 15_000)[5000:]), "utf-8"
        )
        extract = [
            *LCP,
            "extract",
            home / "words.txt",
            "-f",
            "lookalike",
            "--plugin",
            home / "lookalike.py",
        ]
        costs = {"one process": run(*extract)}
        for count in (1, 2):
            empty_cache(home)
            with LocalCluster(
                n_workers=count, threads_per_worker=1, dashboard_address=None
            ) as cluster:
                costs[f"{count} worker(s)"] = run(
                    *extract, "--scheduler", cluster.scheduler_address
                )
        empty_cache(home)
        costs["--jobs 2, starting them included"] = run(*extract, "--jobs", 2)
    if len({cost.output for cost in costs.values()}) > 1:
        sys.exit("The outputs differ.")
    for label, cost in costs.items():
        report(label, cost.seconds, "s")
    alone, one, two, jobs = (cost.seconds for cost in costs.values())
    report("speed, two workers / one worker", one / two)
    report("speed, --jobs 2 / one process", alone / jobs)


if __name__ == "__main__":
    main()
