"""`mark --json` on a long text, against a loop over wordfreq.

Arguments: the text in UTF-8, and then any copies of it in other formats, to compare their marks.
"""

import json
import sys
from statistics import median

from measuring import LCP, empty_cache, report, run, scratch_home

REPEATS = 5
# The least that could stand in for `mark --json`: the spans of the rare words.
WORDFREQ_LOOP = """
import json, pathlib, re, sys, wordfreq
words = re.finditer("[a-z]+", pathlib.Path(sys.argv[1]).read_text(encoding="utf-8"))
json.dump([w.span() for w in words if wordfreq.zipf_frequency(w[0], "en") < 3.5], sys.stdout)
"""


def hard_lemmas(path: str) -> set[str]:
    return {found["lemma"] for found in json.loads(run(*LCP, "mark", path, "--json").output)}


def main(text: str, *copies: str) -> None:
    with scratch_home() as home:
        peer, cold, warm = [], [], []
        for _ in range(REPEATS):
            peer.append(run(sys.executable, "-c", WORDFREQ_LOOP, text))
            empty_cache(home)
            cold.append(run(*LCP, "mark", text, "--json"))
            warm.append(run(*LCP, "mark", text, "--json"))
        base = median(cost.seconds for cost in peer)
        report("the wordfreq loop", base, "s")
        for name, costs in {"an empty cache": cold, "a full cache": warm}.items():
            low, *_, high = ratios = sorted(cost.seconds / base for cost in costs)
            report(f"mark, with {name}", median(ratios), f"times ({low:.1f} to {high:.1f})")
        report("mark's peak memory", cold[0].megabytes, "MB")
        own = hard_lemmas(text)
        for path in copies:
            other = hard_lemmas(path)
            report(
                f"hard lemmas in both / in either: {path[-24:]}",
                len(own & other) / len(own | other),
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
