"""The reader decides only from evidence in the columns that are used, or else it asks."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from port import InputError, read_table
from tests.helpers import agree
from tests.tables.test_reader import parsed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('picks,x,y\n"1,2",1.234,1\n"1,3",2.345,3\n', [1.234, 2.345]),
        ("Nr;x;y\n1.1;1,250;2\n1.2;2,500;3\n", [1.25, 2.5]),
        ("x;y\n1.234;2,5\n2.345;3\n", [1234, 2345]),
        ('x,y\n"1,234",2.5\n"2,345",3\n', [1234, 2345]),
        ("x;y\n1.234;2.5\n2.345;3\n", [1.234, 2.345]),
        ("x,y\n(1),2\n2,3\n", [-1, 2]),
        ("x,y\n($1),2\n($2),3\n", [-1, -2]),
        ("X,Y\n1,2\n", [1]),
        ("X,x,y\n1,2,3\n", [2]),
        ("```\nx,y\n1,2\n3,4\n```\n", [1, 3]),
        ("x,y\n1,2\n3,4\n\nSource: the census\n", [1, 3]),
        ("g,x,y\na,1,2\nb,3,4\nProvisional\n", [1, 3]),
        ("g,x,y\na,1,2\nb,3,4\nSource: us,,\n,,\n", [1, 3]),
        ("g,x,y\na,1,2\nb,3,4\nSource: ONS, 2024\n", [1, 3]),
        ("g,x,y\na,1,2\nb,,\n", [1, None]),
        ("g,x,y\npoor,1,1\ngood,3,3\naverage,2,2\nfair,5,5\n", [1, 3, 2, 5]),
        ("g,x,y\npoor,1,1\ngood,3,3\naverage,7,7\n", [1, 3, 7]),
    ],
)
def test_x_is_read_as_it_was_meant(text, expected):
    agree(expected, parsed(text, wanted=["x", "y"]).numbers("x").to_numpy(), ulps=0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('x,y\n1.234,"1,2"\n2.345,"1,3"\n', "could be a decimal or thousands"),
        ("x;y\n1,250;1.1\n2,500;1.2\n", "could be a decimal or thousands"),
        ("x;y\n1,25;1.1\n", "decimal mark that the other columns do"),
        ("x,y\n(1),2\n(2),3\n", "could be a label or a negative number"),
        ("x,y\n1,2\n3 4\n", "line 3: '3 4'"),
        ("g,x,y\na,1,2\nb,2,2\nc,2,5\nAverage,1.67,3\nSD,0.6,1.7\n", "line 5 is a row of totals"),
        ("k,x,y\na,1,2\nTotal,1,2\nb,3,4\nTotal,3,4\n", "line 3 is a row of totals"),
        ("k,x,y\nA,1,200,3\nB,2,500,4\n", "line 2 has more fields"),
        ("x,y\n1,--3\n2,5\n3,4\n", "'--3' in column 'y' is not a number"),
        ("x,y\n1,2\n3,4\nTotal,6\n", "line 4 is a row of totals"),
    ],
)
def test_two_readings_get_a_question(text, message):
    with pytest.raises(InputError, match=message):
        parsed(text).frame(["x", "y"], numeric=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\r\r\np,q\r\r\nr,s\r\r\nt,u\r\r\nv,w\r\r\n", {"a": [*"prtv"], "b": [*"qsuw"]}),
        ("a,b\n\np,q\n\nr,s\n", {"a": ["p", "r"], "b": ["q", "s"]}),
        ("city name\nNew York\nLos Angeles\n", {"city name": ["New York", "Los Angeles"]}),
        (",g\nu,p\nv,q\n", {"g": ["p", "q"]}),
        (",g,h\nu,p,r\nv,q,s\n", {"g": ["p", "q"], "h": ["r", "s"]}),
        ("g,y\n(1),2\n(2),3\n", {"g": ["(1)", "(2)"], "y": [2, 3]}),
        ("g,y\nnone,1\nsome,5\ntotal,9\n", {"g": ["none", "some", "total"], "y": [1, 5, 9]}),
        ("g,y\nlow,1\nhigh,4\naverage,3\n", {"g": ["low", "high", "average"], "y": [1, 4, 3]}),
        ('"Sales, final"\nx,y\n1,2\n3,4\n', {"x": [1, 3], "y": [2, 4]}),
    ],
)
def test_whole_tables(text, expected):
    agree(pd.DataFrame(expected), parsed(text).frame(), ulps=0)


@pytest.mark.parametrize("text", ["a, b", "c;d", "e|f", "g\th"])
def test_a_separator_inside_the_one_column_of_write_table(text):
    assert parsed(f'"k"\n"1" "{text}"\n"2" "{text}"\n').column("k").tolist() == [text, text]


def test_commas_in_one_column_do_not_make_row_names():
    table = parsed("city\nParis, France\nRome, Italy\n", wanted=["city"])
    assert table.column("city").tolist() == ["Paris, France", "Rome, Italy"]


def test_a_name_that_two_columns_match_in_another_case_is_refused():
    with pytest.raises(InputError, match="2 columns named 'ab'"):
        parsed("AB,Ab\n1,2\n").column("ab")


FRAME = """
n <- sample(c(1, 2, 3, 8, 30), 1)
some <- function(pool) sample(pool, n, replace = TRUE)
words <- c("low", "New York", "a, b", "c;d", 'say "hi"', "é", "it's", "two\\nlines", "", NA)
makers <- list(
  function() round(rnorm(n), 3), function() round(runif(n, 1, 9), 3), function() rnorm(n) * 1e5,
  function() some(c(1:20, NA)), function() seq_len(n), function() some(c(0.5, 1e-8, 1e6, NA)),
  function() some(c(TRUE, FALSE, NA)), function() c("first", some(words)[-1]),
  function() some(words[1:7]), function() as.Date("2020-01-01") + seq_len(n)
)
d <- list2DF(lapply(sample(makers, columns, replace = TRUE), function(make) make()))
names(d) <- sample(c("x", "mpg", "city name", "a,b", "2001", "Größe"), columns)
if (runif(1) < 0.5) rownames(d) <- rownames(mtcars)[seq_len(n)]
get(writer)(d, file, row.names = row_names)
rownames(d) <- NULL
d
"""


@settings(max_examples=600)
@given(
    st.integers(0, 10**6),
    st.sampled_from(["write.csv", "write.csv2", "write.table"]),
    st.sampled_from([1, 1, 2, 3, 5]),
    st.booleans(),
)
def test_generated_frames_that_r_saves_read_back_equal(
    r, tmp_path, seed, writer, columns, row_names
):
    file = tmp_path / "table"
    saved = r.eval(
        FRAME, seed=seed, writer=writer, columns=columns, row_names=row_names, file=str(file)
    )
    read = read_table(file).frame()
    assert list(read) == list(saved), file.read_text()
    agree(saved, read, rtol=1e-14)


def labelled(*rows):
    return parsed("k,y\n" + "".join(f"{label},{y}\n" for label, y in rows), wanted=["y"])


ONES = [("a", 1)] * 12


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ([("Total", 12), *ONES], 2),
        ([("a", 2), ("b", 3), ("Subtotal", 5), *ONES], 4),
        ([("Total", 17), ("Sum:", 5), ("a", 2), ("b", 3), ("total", 12), *ONES], 2),
    ],
)
def test_totals_far_from_the_end_are_named_if_they_add_up(rows, line):
    with pytest.raises(InputError, match=f"line {line} is a row of totals"):
        labelled(*rows).column("y")


def test_a_level_called_total_may_add_up_by_chance():
    rows = [("a", 2), ("b", 3), ("total", 5), ("a", 2), ("b", 2), ("total", 7), *ONES]
    assert labelled(*rows).column("y").tolist() == [y for _, y in rows]
