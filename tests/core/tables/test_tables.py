"""Tables as people save them give what a clean one gives, or a message with the cause."""

import csv
import gzip
import io
import json

import openpyxl
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from lcp_core import LcpError, LcpWarning

HEADER = ["id", "sentence", "token", "complexity"]
ROWS = [
    ["007", 'She said, "a naïve café; no more.', "naïve", "0.25"],
    ["008", '"None," he said.', "None", "0.5"],
    ["009", 'The null case is over."', "null", "0.125"],
]
COMMAS = [[*row[:3], row[3].replace(".", ",")] for row in ROWS]


def quoted(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def bare(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


CLEAN = quoted([HEADER, *ROWS])
SAVED = {
    "clean.csv": CLEAN,
    "bare_quotes.tsv": bare([HEADER, *ROWS]),
    "quoted.tsv": quoted([HEADER, *ROWS], delimiter="\t"),
    "all_quoted.csv": quoted([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "semicolons.csv": quoted([HEADER, *COMMAS], delimiter=";"),
    "pipes.txt": quoted([HEADER, *ROWS], delimiter="|"),
    "excel_hint.csv": "sep=;\n" + quoted([HEADER, *COMMAS], delimiter=";"),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.txt": quoted([HEADER, *ROWS], delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old_mac.csv": CLEAN.replace("\n", "\r"),
    "title.csv": "Ratings, second round\n\n" + CLEAN,
    "padded_title.csv": "Word,,,\n,,,\n" + CLEAN,
    "empty_rows.csv": CLEAN.replace("\n", "\n,,,\n\n"),
    "other_headers.csv": quoted([[" ID ", "Context", "TARGET", " Label"], *ROWS]),
    "extra_columns.csv": quoted([["note", *HEADER, ""], *(["x", *row, ""] for row in ROWS)]),
    "percent.csv": quoted([HEADER, *([*row[:3], f"{float(row[3]):.1%}"] for row in ROWS)]),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "lines.jsonl": "".join(json.dumps(dict(zip(HEADER, row, strict=True))) + "\n" for row in ROWS),
    "book.xlsx": workbook([["Ratings"], [], HEADER, *([*row[:3], float(row[3])] for row in ROWS)]),
    "frame.parquet": pd.DataFrame(ROWS, columns=HEADER).astype({"complexity": float}).to_parquet(),
}


@pytest.mark.parametrize("name", SAVED)
def test_saved_forms(store, write, name):
    table = store.read(write(name, SAVED[name]), labels=True)
    assert table[HEADER].to_numpy().tolist() == [[*row[:3], float(row[3])] for row in ROWS]


@pytest.mark.parametrize("name", ["semicolons.csv", "utf16.txt", "book.xlsx", "frame.parquet"])
def test_standard_input(cli, name):
    output = cli("extract", "-", "-f", "scrabble", input=SAVED[name]).stdout
    assert output == "id,scrabble_score\n007,8\n008,4\n009,4\n"


CELL = st.text("ab é\"',;|\t\n\\", max_size=12).map(lambda text: f"x{text}")


@pytest.mark.filterwarnings("ignore::lcp_core.LcpWarning")
@given(
    st.lists(CELL, min_size=1, max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_what_a_csv_writer_writes_comes_back(store, write, sentences, separator, encoding):
    # A tab and then a line break in one cell look just like a whole row with a bare quote.
    assume(separator != "\t" or not any("\n" in text.partition("\t")[2] for text in sentences))
    rows = [[str(number), sentence, "x"] for number, sentence in enumerate(sentences)]
    path = write("any.csv", quoted([HEADER[:3], *rows], delimiter=separator), encoding)
    assert store.read(path)["sentence"].tolist() == sentences


@given(st.lists(st.text('ab ",;', max_size=8), min_size=1, max_size=6))
def test_bare_quotes_never_merge_rows(store, write, sentences):
    rows = [[str(number), sentence, "x"] for number, sentence in enumerate(sentences)]
    table = store.read(write("any.tsv", bare([HEADER[:3], *rows])))
    assert table["id"].tolist() == [row[0] for row in rows]


@given(st.binary(max_size=60) | st.text('token,;\t"\n1{}', max_size=40).map(str.encode))
def test_any_bytes_give_rows_or_a_message(store, write, contents):
    try:
        table = store.read(write("any", contents))
    except LcpError as error:
        assert "any" in str(error)
    else:
        assert table["token"].str.len().gt(0).all()


def test_a_cell_whose_lines_look_like_rows_is_kept_whole_aloud(store, write):
    path = write("rows.csv", 'id,sentence,token\n1,"Well, a cat\nsat, then",cat\n')
    with pytest.warns(LcpWarning, match="line 2: a quote opens a cell"):
        assert store.read(path)["sentence"].tolist() == ["Well, a cat\nsat, then"]


def test_a_late_accent_still_decides_the_encoding(store, write):
    path = write("long.csv", "token\n" + "plain\n" * 100_000 + "naïve\n", "cp1252")
    assert store.read(path)["token"].iloc[-1] == "naïve"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("cat\ndog\n", ["cat", "dog"]),
        ("Word\ncat\n\ndog", ["cat", "dog"]),
        ("My list for class\n\nword\ncat\n", ["cat"]),
        ("cat\nword\ndog\n", ["cat", "word", "dog"]),
        ("cat\n\nword\n\ndog\n", ["cat", "word", "dog"]),
        ("bank account\nnull\n", ["bank account", "null"]),
    ],
)
def test_word_lists(store, write, text, words):
    assert store.read(write("list.txt", text))["token"].tolist() == words


def test_flags_map_other_headers(cli, write):
    path = write("de.csv", "Satz;Wort\nEin Haus steht.;Haus\n")
    assert "--column token=" in cli.error("extract", path)
    flags = ["--column", "token=Wort", "--column", "sentence=satz"]
    assert cli("extract", path, "-f", "sentence_length", *flags).stdout.endswith("\n1,3\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sentence,token\nA cat.,cat\nA dog., \n", r"bad.csv, line 3: the target is empty"),
        ("sentence,token\nA cat.,cat\nA dog, too.,dog\n", r"line 3: 3 cells where 2"),
        ('sentence,token\n"A cat, too.,cat\nA dog.,dog\n', r"line 2: a quoted cell does not close"),
        ("word,target\ncat,dog\n", r"'word' and 'target' could each be the token"),
        ("sentence,token,start\nA cat.,cat,two\n", r"line 2: the start 'two' is not an offset"),
        ("token,language\ncat,klingon\n", r"line 2: 'klingon' is not a known language"),
        ("token\n" + "a" * 1001, r"line 2: the target is longer than the limit of 1,000"),
        ("token,text\na," + "a" * 100_001, r"line 2: the sentence is longer than the limit"),
        ("token\n" + "a" * 1_000_001, r"line 2: longer than the limit of 1,000,000"),
        ("", r"bad.csv is empty"),
    ],
    ids=range(10),
)
def test_faults_name_the_line_and_the_cause(store, write, text, message):
    with pytest.raises(LcpError, match=message):
        store.read(write("bad.csv", text))


@pytest.mark.parametrize("label", ["hard", "", "nan", "inf"])
def test_only_training_and_evaluation_read_labels(cli, write, label):
    path = write("rated.csv", f"token,complexity\ncat,0.1\ndog,{label}\n")
    assert cli("extract", path, "-f", "length").stdout.count("\n") == 3
    for command in (["train", "-o", "model.lcp"], ["evaluate"]):
        assert "rated.csv, line 3: " in cli.error(*command, path)


def test_a_repeated_header_is_not_a_row(store, write):
    with pytest.warns(LcpWarning, match="line 5: the header is repeated"):
        assert len(store.read(write("joined.csv", CLEAN + CLEAN))) == 6
