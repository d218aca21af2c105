"""The line, the cause and the edit that a failed check of scripts gives."""

import pytest

from port.harness import check_script
from port.harness.python.watched import WatchedPort
from tests.helpers import ROOT

pytestmark = pytest.mark.r_live

CARS = (ROOT / "docs/cars.csv").read_text()


@pytest.mark.parametrize("delta", ["0.01", "0.2"])
def test_a_wrong_argument_is_blamed_and_not_the_loop_that_it_ends(tmp_path, delta):
    code = (ROOT / "docs/examples/post.py").read_text()
    (tmp_path / "post.py").write_text(code.replace("(0.001, 0.1,", f"(0.001, {delta},"))
    departure = check_script(ROOT / "docs/examples/post.R", tmp_path / "post.py").departure
    assert departure.is_certain
    assert departure.python.code.startswith("trace = grad_desc(")
    assert departure.advice[0].endswith("trace = grad_desc(0.001, 0.1, np.array([8, 0.5]))")


def test_a_line_in_a_function_that_only_writes_a_file(scripts, tmp_path):
    (tmp_path / "cars.csv").write_text(CARS)
    r_code = """
    d <- read.csv("cars.csv")
    out <- aggregate(mpg ~ cyl, d, mean)
    write.csv(out, "o.csv", row.names = FALSE)
    """
    code = """
    import pandas as pd
    d = pd.read_csv("cars.csv")
    def save():
        res = d.groupby("cyl").mpg.median()
        res.to_csv("o.csv")
    save()
    """
    departure = scripts(r_code, code).departure
    assert (departure.python.line, departure.is_certain) == (4, True)
    assert not (tmp_path / "o.csv").exists()


@pytest.mark.parametrize("ending", ["os.remove('old.txt')", "os.mkdir('out'); open('out/a', 'x')"])
def test_each_edit_is_run_whole_in_a_fresh_copy(scripts, tmp_path, monkeypatch, ending):
    whole = WatchedPort.whole
    monkeypatch.setattr(WatchedPort, "whole", lambda *both: whole(*both) and whole(*both))
    (tmp_path / "old.txt").write_text("old")
    r_code = "x <- c(1.3, 2.9, 4.7); total <- 3 * sum(x^1.5); a <- total * 2; b <- total + 1"
    code = f"""
    import os
    import numpy as np
    x = np.array([1.3, 2.9, 4.7])
    total = 3 * np.sum(x**1.5)
    a = total * 3
    b = total + 1
    {ending}
    """
    assert scripts(r_code, code).departure.advice[0].endswith("a = total * 2")


def test_a_line_in_a_main_that_only_prints(scripts):
    r_code = 'x <- c(1.3, 2.9, 4.7); s <- sd(x); cat(sprintf("cv %.5f", s / mean(x)))'
    code = """
    import numpy as np
    def main():
        values = np.array([1.3, 2.9, 4.7])
        spread = values.std()
        print(f"cv {spread / values.mean():.5f}")
    main()
    """
    departure = scripts(r_code, code).departure
    assert (departure.python.line, departure.is_certain) == (4, True)
    assert "ddof" in departure.cause


def test_an_edit_that_mends_one_result_and_breaks_another_is_not_advised(scripts):
    r_code = "x <- c(1.3, 2.9, 4.7); a <- 2 * sum(x^1.5); b <- 3 * sum(x^1.5) + 1"
    code = """
    import numpy as np
    x = np.array([1.3, 2.9, 4.7])
    total = 3 * np.sum(x**1.5)
    a = float(total)
    b = total + 1
    """
    departure = scripts(r_code, code).departure
    assert "total = 2" not in str(departure)
    assert not departure.is_certain or departure.python.line == 4


def test_with_two_faults_the_cause_of_the_first_is_given_and_no_edit(scripts):
    r_code = "x <- c(1.3, 2.9, 4.7); s <- sd(x); m <- median(x) / 7"
    code = "import numpy as np\nx = np.array([1.3, 2.9, 4.7])\ns = np.std(x)\nm = x.mean() / 7"
    departure = scripts(r_code, code).departure
    assert (departure.python.line, departure.advice) == (3, [])
    assert "ddof" in departure.cause


def test_a_row_that_matches_is_no_cause_unless_its_edit_mends(scripts):
    r_code = """
    d <- data.frame(g = c("a", "b", "a", "a"), x = c(1.3, 2.9, 4.7, 9.1))
    out <- dplyr::summarise(dplyr::group_by(d, g), x = mean(x))
    """
    code = """
    import pandas as pd
    d = pd.DataFrame({"g": list("abaa"), "x": [1.3, 2.9, 4.7, 9.1]})
    out = d.groupby("g", as_index=False).x.median()
    """
    departure = scripts(r_code, code).departure
    assert departure.cause is None
    assert departure.advice[0].endswith(".x.mean()")


def test_an_edit_that_makes_a_column_constant_is_no_remedy(scripts):
    r_code = """
    stamp <- 1.75e9 + 30 * c(0, 1, 3, 4, 7, 9, 10)
    load <- c(2.2, 2.9, 4.1, 5.3, 7.7, 9.1, 10.4)
    beta <- coef(lm(load ~ stamp))
    """
    code = """
    import numpy as np
    from port import lm
    stamp = 1.75e9 + 30 * np.array([0, 1, 3, 4, 7, 9, 10])
    load = np.array([2.2, 2.9, 4.1, 5.3, 7.7, 9.1, 10.4])
    beta = lm("load ~ stamp", {"load": load, "stamp": stamp}).coefficients
    """
    departure = scripts(r_code, code).departure
    assert (departure.python.line, departure.advice) == (5, [])


def test_working_that_differs_harmlessly_gets_no_advice(scripts, tmp_path):
    (tmp_path / "cars.csv").write_text(CARS)
    r_code = """
    d <- read.csv("cars.csv")
    set.seed(1)
    train <- sample(32, 20)
    m <- mean(d[train, ]$mpg)
    n <- nrow(merge(data.frame(a = 1:2), data.frame(b = 3:5)))
    """
    code = """
    import pandas as pd
    from port import RRandom
    d = pd.read_csv("cars.csv")
    train = RRandom(1).sample(32, 20) - 1
    m = d.take(train).mpg.mean()
    n = len(pd.DataFrame({"a": [1, 2], "key": 1}).merge(pd.DataFrame({"b": [3, 4, 5], "key": 1})))
    """
    result = scripts(r_code, code)
    assert result.ok
    assert result.departure is None


def test_a_data_table_that_is_changed_in_place(scripts):
    r_code = """
    library(data.table)
    dt <- data.table(x = c(1.3, 2.9, 4.7))
    dt[, y := x / 7]
    dt[, `:=`(z = y^2)]
    print(dt[, .(total = sum(z))])
    """
    code = """
    import pandas as pd
    dt = pd.DataFrame({"x": [1.3, 2.9, 4.7]})
    dt["y"] = dt.x / 7
    dt["z"] = dt.y**2
    print(pd.DataFrame({"total": [dt.z.sum()]}))
    """
    assert str(scripts(r_code, code)).startswith("1 of 1 result agrees.")
    departure = scripts(r_code, code.replace("/ 7", "/ 6")).departure
    assert (departure.r.line, departure.python.line) == (3, 3)


@pytest.mark.parametrize(
    ("r_line", "line", "word"),
    [
        ("sum(price * qty) * 1.2", "price.sum() * 1.2", "qty"),
        ("2 * pnorm(-abs(price / 9))", "2 * stats.norm.cdf(price / 9)", "abs"),
    ],
)
def test_an_edit_with_rs_own_words_comes_before_one_that_only_fits_the_data(
    scripts, r_line, line, word
):
    r_code = f"price <- c(10.5, 20.25, 7.75); qty <- c(2, 2, 2)\nout <- {r_line}"
    code = "import numpy as np\nfrom scipy import stats\n"
    code += f"price = np.array([10.5, 20.25, 7.75])\nqty = np.array([2, 2, 2])\nout = {line}"
    assert word in scripts(r_code, code).departure.advice[0]


def test_no_right_line_is_blamed_for_a_column_that_is_missing(scripts, tmp_path):
    (tmp_path / "d.csv").write_text("x,y\n1,2.1\n2,3.9\n4,8.5\n7,13.2\n9,19")
    r_code = """
    library(ggplot2)
    d <- read.csv("d.csv") |> transform(x = x - mean(x))
    d <- transform(d, r = resid(lm(x ~ y)))
    ggplot(d, aes(r, y)) + geom_point()
    """
    code = """
    import pandas as pd
    import plotnine as p
    d = pd.read_csv("d.csv")
    d["x"] = d["x"] - d["x"].mean()
    p.ggplot(d, p.aes("x", "y")) + p.geom_point()
    """
    departure = scripts(r_code, code).departure
    assert departure.python.line == 5 or not departure.is_certain, departure


def test_a_line_in_a_method_of_the_scripts_own_class(scripts):
    r_code = """
    level <- 0.3
    for (x in c(1.3, 2.9, 4.7)) level <- 0.7 * level + sqrt(x)
    print(level)
    """
    code = """
    class Smoother:
        level = 0.3
        def add(self, x):
            self.level = 0.8 * self.level + x**0.5
    smoother = Smoother()
    for x in [1.3, 2.9, 4.7]:
        smoother.add(x)
    print(smoother.level)
    """
    departure = scripts(r_code, code).departure
    assert (departure.python.line, departure.is_certain) == (4, True)
