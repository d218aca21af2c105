import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from port import InputError
from port.tables import parse_table, read_table
from tests.helpers import a, agree, b, y

CLEAN = "x,y\n1.5,2000\n-3,4.25\n5,6\n"
SAVED_AS = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "quoted decimal commas": 'x,y\n"1,5",2000\n-3,"4,25"\n5,6\n',
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "write.csv": '"","x","y"\n"1",1.5,2000\n"2",-3,4.25\n"3",5,6\n',
    "write.table": '"x" "y"\n"1" 1.5 2000\n"2" -3 4.25\n"3" 5 6\n',
    "write.table with tabs, unquoted": "x\ty\na\t1.5\t2000\nb\t-3\t4.25\nc\t5\t6\n",
    "title": "Results\n" + CLEAN,
    "padded title": "Results,\n,\n" + CLEAN,
    "title with a comma": "Results, final\n\n" + CLEAN,
    "empty rows": "\n\nx,y\n\n1.5,2000\n,\n-3,4.25\n  \n5,6\n,\n\n",
    "empty columns": ",x,y,,\n,1.5,2000,,\n,-3,4.25,,\n,5,6,,\n",
    "trailing separators": "x,y\n1.5,2000,\n-3,4.25,\n5,6,\n",
    "spaces": " x , y \n 1.5 , 2000 \n -3 , 4.25 \n 5 , 6 \n",
    "thousands": 'x,y\n1.5,"2,000"\n-3,4.25\n5,6\n',
    "German thousands": "x;y\n1,5;2.000\n-3;4,25\n5;6\n",
    "formatted": 'x,y\n150%,"$2,000.00"\n−3,$4.25\n500%,$6.00\n',
    "accounting": "x;y\n1,5 €;2\u00a0000\n(3,0);4,25\n5 €;6\n",
}


def parsed(text, **options):
    return parse_table(text.encode(), "file.csv", **options)


@pytest.mark.parametrize("wanted", [(), ("x", "y")])
@pytest.mark.parametrize("form", SAVED_AS)
def test_every_form_reads_alike(form, wanted):
    agree(
        pd.DataFrame({"x": [1.5, -3, 5], "y": [2000, 4.25, 6]}),
        parsed(SAVED_AS[form], wanted=wanted).frame(),
        ulps=0,
    )


@pytest.mark.parametrize(
    "writer",
    [
        "write.csv(d, f)",
        "write.csv2(d, f, row.names = FALSE)",
        "write.table(d, f)",
        "write.table(d, f, sep = '\\t', dec = ',')",
    ],
)
def test_files_that_r_writes(r, tmp_path, writer):
    frame = pd.DataFrame(
        {
            "y": y,
            "a": a,
            "b": np.where(b == 50, np.nan, b),
            "g": ["p", "q", ";", ",", "two words", "z"],
        }
    )
    r.eval(writer, d=frame, f=str(tmp_path / "t"))
    agree(frame, read_table(tmp_path / "t").frame(), ulps=0)


def test_text_is_missing_only_where_r_says_so():
    # read.csv(file)$s gives NA, NA, "", "None", "null"
    column = parsed('"id","s"\n1,"NA"\n2,NA\n3,""\n4,"None"\n5,"null"\n').column("s")
    agree([None, None, "", "None", "null"], column)


def test_rows_of_missing_values_count_and_empty_rows_do_not():
    column = parsed("x,y\n1,2\nNA,NA\n,\n#N/A,3\n,4\n").numbers("x")
    assert column.index.tolist() == [2, 3, 5, 6]
    assert column.isna().tolist() == [False, True, True, True]


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2),
    st.sampled_from([",.", ";,", "\t."]),
)
def test_doubles_are_read_to_the_bit(values, marks):
    rows = "".join(
        f"{value!r}\0 0.5\n".replace(".", marks[1]).replace("\0 ", marks[0]) for value in values
    )
    assert parsed(f"x{marks[0]}y\n{rows}").numbers("x").tolist() == values


def test_rs_spelling_of_a_name_finds_the_column():
    assert parsed("Solar R,y\n1,2\n").numbers("Solar.R").tolist() == [1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("x,y\n", "no rows"),
        ("1,2\n3,4\n", "Add a header"),
        ("a,b\n1,2\n", "no column 'x'. Its columns are: a, b"),
        ("x,x\n1,2\n", "2 columns named 'x'"),
        ("x,y\n1,2\n\n3 kg,4\n5,6\n", "line 4: '3 kg' in column 'x' is not a number"),
        ("x,y\n1,2\nInf,4\n", "line 3: 'inf' in column 'x' is not finite"),
        ('x,y\n"1,234",2\n"2,345",3\n', "line 2: '1,234' .* --decimal"),
        ("x;y\n1.234;2\n2.345;3\n", "line 2: '1.234' .* --decimal"),
        ("x;y\n1,5;2,5\n2.5;3\n", "line 3: '2.5' .* decimal mark"),
        ("x,y\n3,1,1\n4,9,2\n", "line 2 has more fields"),
        ("x,y\n1,2\n3,4\n5,6,7,8,9\n", "line 4 has more fields"),
        ('x,y\n1,2\n3,4\n"5,6\n', "never closed"),
        ("name,x\na,1\nb,2\nTotal,3\n", "line 4 is a row of totals"),
        ("name,x\na,1\nb,2\nTotal,3\nSource: us,\n", "line 4 is a row of totals"),
        ("x,y\n1,5,1\n2,5,2\n", "line 2 has more fields"),
        ('g,x\n"a\nb",1\nc,2\nd,oops\n', "line 5: 'oops'"),
        ("x,y\nMonday,1\n", "nor are the rest"),
        ("x\0,y\n", "not utf-8 text"),
    ],
)
def test_what_cannot_be_read_for_certain(text, message):
    with pytest.raises(InputError, match=message):
        parsed(text, wanted=["x"]).numbers("x")


def test_options_settle_the_doubt():
    assert parsed("x;y\n1.234;2\n", decimal=",").numbers("x").tolist() == [1234]
    assert parsed("x;y\n1.234;2\n", decimal=".").numbers("x").tolist() == [1.234]
    content = "größe\ty\n1\t2\n".encode("utf-16")
    with pytest.raises(InputError, match="--encoding utf-16"):
        parse_table(content, "f")
    assert parse_table(content, "f", encoding="utf-16").names == ["größe", "y"]


def test_a_stray_word_does_not_turn_numbers_into_categories():
    with pytest.raises(InputError, match="line 3: 'oops'"):
        parsed("x,y\n1,2\noops,3\n4,5\n").frame()


def test_words_among_numbers_are_categories_only_when_asked():
    assert parsed("g,y\n1,1\n2,2\n3+,3\n").frame(categories=["g"]).g.tolist() == ["1", "2", "3+"]
    with pytest.raises(InputError, match="line 3: '-'"):
        parsed("x,y\n1,1\n-,2\n-,3\n").frame()
