import json
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lcp_resources
from lcp_core import load_model, mark

TEXT = (
    "The court quashed the writ and the lien. Over the weekend, 1999 computers in Scotland\r\n"
    "and Ouagadougou read https://example.org/obsequious or egregious@example.org. "
    "Scotland was happiest. Obsequious waiters ran."
)


def words(text, **options):
    return [found["text"] for found in mark(text, **options)]


def test_hard_words_alone_are_marked():
    assert (
        {"quashed", "writ", "lien", "Obsequious"}
        <= set(words(TEXT))
        <= {"quashed", "writ", "lien", "Obsequious", "waiters"}
    )


def test_each_mark_has_offsets_a_score_and_reasons():
    for found in mark(TEXT):
        assert TEXT[found["start"] : found["end"]] == found["text"]
        assert found["sentence"][0] <= found["start"] < found["sentence"][1]
        assert 0.08 <= found["score"] <= 1
        assert 1 <= len(found["reasons"]) <= 3
    assert "learned at about age 15" in mark("A man so obsequious.")[0]["reasons"]


def test_everyday_words_stay_below_the_threshold():
    text = "Hackers attacked government computers with dangerous information."
    scores = {found["text"]: found["score"] for found in mark(text, threshold=0)}
    assert max(scores["computers"], scores["dangerous"], scores["information"]) == 0.05


def test_the_threshold_and_known_words():
    assert "weekend" in words(TEXT, threshold=0)
    assert words(TEXT, threshold=1) == []
    left = words(TEXT, known=["Quash", "liens", "write"])
    assert "writ" in left
    assert not {"quashed", "lien"} & set(left)


def test_the_command(cli, write):
    path = write("text.txt", "\N{SLIGHTLY SMILING FACE} " + TEXT + "\x1b[2J", "utf-16")
    assert [m["start"] - 2 for m in cli.json("mark", path)] == [m["start"] for m in mark(TEXT)]
    shown = cli("mark", path, "--known", write("known.txt", "writ, lien\n")).stdout
    assert "[quashed] the writ and the lien" in shown
    assert "\x1b" not in shown
    assert json.loads(cli("mark", "-", "--json", input="").stdout) == []


@settings(max_examples=25)
@given(
    st.lists(
        st.sampled_from(
            ["writ", "Lien", " ", ". ", "\n", "’s", "é", "e\u0301", "-", "9", '"', "x" * 600]
        )
    ).map("".join)
)
def test_marks_are_in_order_and_in_place(store, text):
    marks = mark(text, threshold=0, store=store)
    assert all(text[m["start"] : m["end"]] == m["text"] for m in marks)
    assert [m["start"] for m in marks] == sorted({m["start"] for m in marks})


def test_a_long_text_is_marked_as_its_parts_are():
    assert words(f"{TEXT}\n\n" * 300) == words(TEXT) * 300


@pytest.mark.parametrize("name", ["complex", "readers"])
def test_shipped_models_are_small_and_match_todays_features(name):
    assert (Path(lcp_resources.__file__).parent / f"models/{name}.lcp").stat().st_size < 2_000_000
    rows = [("The obsequious dog.", "obsequious"), ("The obsequious dog.", "dog")]
    with warnings.catch_warnings(action="error"):
        hard, easy = load_model(name).predict(rows)["score"]
    assert hard > easy + 0.2


def test_the_spacy_component_needs_no_import():
    script = """
import json, spacy
nlp = spacy.blank("en")
nlp.add_pipe("lexical_complexity")
nlp("")
print(json.dumps([token._.complexity for token in nlp("Hello. The obsequious dog.")]))
"""
    scores = json.loads(
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    )
    assert [score is None for score in scores] == [False, True, False, False, False, True]
    assert (
        scores[3]
        == load_model("readers").predict([("The obsequious dog.", "obsequious")])["score"][0]
    )
