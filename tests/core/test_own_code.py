"""Code that the user edits is never served the values of what it was before."""

import json
import os
import subprocess
import sys

import pytest

from lcp_core import FeatureStore

CELL = """
import functools, re
from lcp_core import Column, Needs, WordFeature

BONUS = 1
TABLE = {"cat": 10}
VOWEL = re.compile("[a]")

@functools.cache
def size(word, extra=0):
    "Letters."
    return len(word) + extra

class Base(WordFeature):
    @staticmethod
    def inherited():
        return 100

class Mine(Base):
    "A number."
    name = "mine"
    columns = (Column("n", "Any number"),)
    weight = 2

    def __init__(self, shift):
        super().__init__()
        self.shift = shift

    def compute(self, words, resources):
        fixed = BONUS + self.weight + self.shift + self.inherited()
        return {"n": [
            fixed + size(w) + TABLE[w] + len(VOWEL.findall(w)) + (w in {"cat", "dog", "ox"})
            for w in words
        ]}

feature = Mine(shift=0)
"""


def notebook(source):
    cell = {"__name__": "notebook"}
    exec(source, cell)
    return cell["feature"]


def value(store, features):
    return store.matrix(["cat"], features).iloc[0, -1]


def misses(features, **settings):
    return FeatureStore(**settings).build(["cat"], features)["misses"].sum()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("fixed + size", "fixed - size"),
        ("BONUS = 1", "BONUS = 2"),
        ('"cat": 10', '"cat": 11'),
        ("[a]", "[ac]"),
        ("len(word) + extra", "len(word) * extra"),
        ("extra=0", "extra=1"),
        ("return 100", "return 101"),
        ("weight = 2", "weight = 3"),
        ("shift=0", "shift=1"),
        ('{"cat", "dog"', '{"cow", "dog"'),
    ],
)
def test_a_redefined_class_gives_its_own_values(store, before, after):
    edited = CELL.replace(before, after)
    expected = value(FeatureStore(cache=False), notebook(edited))
    assert value(store, notebook(CELL)) == 118 != expected
    assert value(store, notebook(edited)) == expected  # not from memory
    assert value(store, notebook(CELL)) == 118
    assert misses(notebook(edited)) == misses(notebook(CELL)) == 0


def test_prose_and_layout_recompute_nothing():
    reworded = CELL.replace('"Letters."', "# no docstring\n").replace("A number.", "Reworded.")
    reworded = reworded.replace("Any number", "Some number").replace("Mine", "Renamed")
    reworded = reworded.replace("resources):", 'resources):\n        "New."\n')
    assert [misses(notebook(source)) for source in (CELL, reworded)] == [1, 0]


def test_a_script_hits_when_it_is_run_again(write):
    last = "import lcp_core; print(lcp_core.FeatureStore().build(['cat'], feature).misses.sum())"
    command = [sys.executable, write("script.py", CELL + last)]
    runs = [os.environ | {"PYTHONHASHSEED": seed} for seed in "12"]
    assert [subprocess.check_output(command, env=env, text=True) for env in runs] == ["1\n", "0\n"]


def test_a_memo_or_a_counter_is_no_edit():
    keeping = "global calls; calls += 1; log.append(words); fixed ="
    feature = notebook("calls, log = 0, []" + CELL.replace("fixed =", keeping))
    assert [misses(feature), misses(feature)] == [1, 0]


def test_what_needs_a_redefined_feature_follows_it(store):
    doubling = """
class Twice(WordFeature):
    name, needs, columns = "twice", Needs(features=["mine"]), (Column("n", "Doubled"),)
    def compute(self, words, resources):
        return {"n": 2 * resources.feature("mine", words)["n"]}
feature = [feature, Twice()]
"""
    assert value(store, notebook(CELL + doubling)) == 236
    assert value(store, notebook(CELL.replace("BONUS = 1", "BONUS = 2") + doubling)) == 238


def test_an_edit_leaves_the_fingerprint_which_model_files_record(store):
    recorded = [
        store.matrix(["cat"], notebook(source)).attrs["provenance"]["features"][0]["fingerprints"]
        for source in (CELL, CELL.replace("BONUS = 1", "BONUS = 2"))
    ]
    assert recorded[0] == recorded[1]


def test_a_cache_of_the_first_release_keeps_hitting_until_the_code_changes(home):
    misses(notebook(CELL))
    (folder,) = home.glob("features/mine-*")
    about = json.loads((folder / "about.json").read_text())
    del about["id"]
    (folder / "about.json").write_text(json.dumps(about))
    folder.rename(folder.with_name(f"mine-{about['fingerprint']}"))
    assert misses(notebook(CELL)) == 0
    assert misses(notebook(CELL.replace("BONUS = 1", "BONUS = 2"))) == 1


@pytest.fixture
def helped(plugin, write, monkeypatch):
    """Flags for a plugin that gets its value from a helper, which gets it from another."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    write("kit/outer.py", "from .inner import NUMBER\n")

    def helped(number, where="top"):
        write("kit/inner.py", f"NUMBER = {number}\n")
        statement = "from kit.outer import NUMBER"
        method = f"def number(self):\n    {statement * (where == 'method')}\n    return NUMBER"
        path = plugin(value="self.number()", extra=method)
        top = f"import os, sys\nsys.path.insert(0, os.path.dirname(__file__))\n{statement * (where == 'top')}\n"
        path.write_text(top + path.read_text())
        return ["-f", "mine", "--plugin", path]

    yield helped
    for name in ("kit", "kit.outer", "kit.inner"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize("where", ["top", "method"])
def test_editing_a_loose_plugins_helper(cli, helped, where):
    for number in (1, 2):
        result = cli("extract", "-", *helped(number, where), input="cat")
        assert result.stdout == f"id,mine_n\n1,{number}\n"
    flags = helped("2  # a comment", where)
    assert cli.counts("sample", *flags)["mine"][1] > 0
    assert cli.counts("sample", *helped(2, where))["mine"][1] == 0
    cli("cache", "prune", *flags[2:])
    assert len(cli.json("cache", "info")) == 1


def test_helpers_reach_the_workers(cli, helped):
    assert cli("extract", "-", *helped(7), "--jobs", 2, input="cat").stdout.endswith("1,7\n")
