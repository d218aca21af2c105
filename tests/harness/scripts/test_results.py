"""A script agrees only if every result of R's is accounted for."""

import re
import shutil
import tomllib
from pathlib import Path

import pytest

from port.harness import check_script
from tests.helpers import ROOT, write_all

pytestmark = pytest.mark.r_live

CASES = tomllib.loads(Path(__file__).with_name("results.toml").read_text())


@pytest.fixture(autouse=True)
def cars(cli):
    shutil.copy(ROOT / "docs/cars.csv", ".")


@pytest.mark.parametrize("name", CASES)
def test_a_pair_that_is_easy_to_misjudge(name, cli, monkeypatch):
    write_all(CASES[name]["files"])
    if name == "tz_local":
        monkeypatch.setenv("TZ", "America/New_York")
    for line, expected, words in CASES[name]["checks"]:
        status, out, error = cli("compare", *line.split())
        assert status == expected and words in out, out + error


X_R = "x <- c(1.37, 2.91, 4.13, 9.72)\n"
X = "import statistics as st\nx = [1.37, 2.91, 4.13, 9.72]\nm, s = st.mean(x), st.stdev(x)\n"
LOOP_R = 'for (v in x) cat("root:", sqrt(v), "\\n")'
MAIN_R = "main <- function() { s <- sd(x); print(s) }\nif (sys.nframe() == 0) main()"

RULES = {
    "digits shown": ('cat(sprintf("%.2f", sd(x)))', "print(s)", "print(s + 0.01)"),
    "the port's digits": ("sd(x)", "print(f'{s:.2f}')", "print(f'{s + 0.01:.2f}')"),
    "a short number is exact": ("cat(5 / 2)", "print(2.5)", "print(2.54)"),
    "a rounded value": ("round(x / 7, 2)", "print([v / 7 for v in x])", "print([v / 7.1 for v in x])"),
    "every pass": (LOOP_R, "for v in x: print('root', v**0.5)", "for v in x[1:]: print('root', v**0.5)"),
    "at any depth": (MAIN_R, "def go():\n    print(s)\ngo()", "def go():\n    print(m)\ngo()\ndel s"),
    "a message": ('message("sd ", sd(x))', "print(s)", "print(m); del s"),
    "shown must be shown": ("print(sd(x))", "print(s)", "print(m + 0 * s)"),
    "left may be anywhere": ("spread <- sd(x^2)", "w = st.stdev([v * v for v in x])\nprint(2 * w)", "print(2 * s)"),
    "even in a function": ("z <- sum(x^3)", "def f():\n    t = sum(v**3 for v in x)\nf()", "def f():\n    t = sum(x)\nf()"),
    "swapped names": ("m <- mean(x); s <- sd(x)", "", "m, s = s, m"),
    "swapped labels": ('cat("mean:", mean(x), "sd:", sd(x))', "print('sd', s, 'mean', m)", "print('mean', s, 'sd', m)"),
    "numbered labels": ('cat("Group 1:", mean(x), "\\n"); cat("Group 2:", sd(x))', "print(f'Group 2: {s}'); print('Group 1:', m)", "print(f'Group 1: {s}'); print('Group 2:', m)"),
    "order": ("cat(sqrt(x))", "print(*[v**0.5 for v in x])", "print(*[v**0.5 for v in x[::-1]])"),
    "chance": ("n.big <- sum(x > 2)", "n_big = 3", "k = 3\nprint(k * s)"),
    "data are not results": ("max(x * 1)", "print(max(x))", "print(x * 5)"),
    "a logical value": ('cat("wide:", sd(x) > 1)', "print('wide:', s > 1)", "print('wide:', s < 1)"),
    "worked-out words": ('cat("best:", letters[which.max(x)])', "print('best is d')", "print('best is c')"),
    "chosen words": ('if (sd(x) > 1) cat("wide") else cat("narrow")', "print('wide')", "print('narrow')"),
    "spelt-out numbers": ('cat("Table 1: 95% of", sd(x))', "print(s)", "print(95, 1); del s"),
    "a reused name": ("r <- sum(x^3); r <- sd(x)", "r = sum(v**3 for v in x)\nr = s", "r = s"),
    "a function's name": ("t <- sum(x^2); u <- t(x)[1] * 0", "t = sum(v * v for v in x); u = 0", "u = 0"),
    "lambda": ("f <- function() { lambda <- 3; print(lambda) }\nf()", "def f():\n    lambda_ = 3\n    print(lambda_)\nf()", "def f():\n    lambda_ = 4\n    print(lambda_)\nf()"),
    "a rival": ("print(sd(x))", "print(s)", "print(st.pstdev(x))"),
    "a bare expression": ("print(sd(x))", "s + 0", "s + 0\nprint(s - 0.1)"),
    "a count of what is written": ("print(length(x) - 1)", "print(len(x) - 1)", "import sys\nsys.stderr.write('ab\\n')\nprint(len(x))"),
    "a rival by name": ("g <- sd(x); print(g)", "g = s; print(f'g is {s}')", "g = s; print(f'g is {x[0]}')"),
    "a log": ('message("sd ", sd(x))', "import logging\nlogging.warning('sd %s', s)", "import logging\nlogging.info('sd %s', s)"),
    "glue": ('glue::glue("Type 1: {sd(x)}")', "print(f'Type 1: {s}')", "print(f'Type 1: {m}'); del s"),
    "a tuple": ("k <- sum(x > 2); k; n <- length(x); n", "k = 3; n = 4; print((k, n))", "k = 2; n = 4; print((k, n))"),
    "in pieces": ("c(mean(x), sqrt(x[1:2]))", "print(m, [v**0.5 for v in x[:2]])", "print(m, [v**0.5 for v in x[1::-1]])"),
    "a percentage": ('cat("share:", mean(x) / 7)', "print(f'share: {m / 7:.2%}')", "print(f'share: {m / 8:.2%}')"),
    "a negation": ('cat(if (sd(x) > 1) "significant" else "not significant")', "print('significant')", "print('not significant')"),
    "housekeeping": ('file.create("t"); file.remove("t"); sd(x)', "print(s)", "print(m); del s"),
    "the clock": ('t0 <- Sys.time(); sd(x); cat("took", Sys.time() - t0)', "print(s)", "print(m); del s"),
    "a tiny p-value": ("p <- pnorm(-x[4])", "import math\np = math.erfc(x[3] / 2**0.5) / 2", "p = 1e-30"),
    "text in a file": ('cat("sd is", sd(x), file = "o.txt")', "open('o.txt', 'w').write(f'sd is {s}')", "open('o.txt', 'w').write(f'sd is {m}')"),
    "JSON": ('jsonlite::write_json(list(sd = sd(x)), "o.json")', "import json; open('o.json', 'w').write(json.dumps({'sd': s}))", "open('o.json', 'w').write('{\"sd\": 3.6}')"),
}  # fmt: skip


def assert_right_and_wrong(r_code, right, wrong):
    write_all({"a.R": r_code, "right.py": right, "wrong.py": wrong})
    result = check_script("a.R", "right.py", locate=False)
    assert result.ok, result
    result = check_script("a.R", "wrong.py", locate=False)
    assert result.status in ("differ", "incomplete") and not result.summary, result


@pytest.mark.parametrize("name", RULES)
def test_a_rule(name):
    r_code, right, wrong = RULES[name]
    assert_right_and_wrong(X_R + r_code, X + right, X + wrong)


D_R = 'd <- read.csv("cars.csv")\n'
D = 'import pandas as pd\nd = pd.read_csv("cars.csv")\n'
OLS = "import statsmodels.formula.api as smf\n"
MPL = "import matplotlib.pyplot as plt\n"
GG = "library(ggplot2)\n"

TABLES = {
    "a summary": ("summary(lm(mpg ~ wt, d))", OLS + "print(smf.ols('mpg ~ wt', d).fit().summary())", "fit()", "fit(cov_type='HC1')"),
    "a test": ("t.test(d$mpg, mu = 20)", "from scipy import stats\nprint(stats.ttest_1samp(d.mpg, 20))", "20", "21"),
    "an anova": ("summary(aov(mpg ~ factor(cyl), d))", OLS + "from statsmodels.stats.anova import anova_lm\nprint(anova_lm(smf.ols('mpg ~ C(cyl)', d).fit()))", "C(cyl)", "cyl"),
    "keys in the index": ("aggregate(d$mpg, list(factor(d$cyl)), mean)", "print(d.groupby('cyl').mpg.mean())", "mean", "median"),
    "a helper column": ("e <- d[d$wt > 3, 2:3]", "d['heavy'] = d.wt > 3\ne = d[d.heavy]", "> 3", "> 2"),
    "a glance's rows": ("head(d); sum(d$wt)", "d['k'] = 1\nprint(d.head(), d.describe())\nprint(d.head())\nprint(d.wt.sum())", "d['k'] = 1", "d['hp'] = 1"),
    "another summary": ("summary(lm(mpg ~ wt, d))", OLS + "print(smf.ols('mpg ~ wt', d).fit().summary2())", "wt'", "hp'"),
    "a summary's names": ("summary(lm(mpg ~ wt + hp, d))", OLS + "print(smf.ols('mpg ~ wt + hp', d).fit().summary(xname=['Intercept', 'wt', 'hp']))", "'wt', 'hp'", "'hp', 'wt'"),
    "a summary with NA": ("summary(c(d$mpg, NA))", "print(d.mpg.describe(), 1)", "mpg", "hp"),
    "an interval": ("t.test(d$mpg, conf.level = 0.99)", "from scipy import stats\nt = stats.ttest_1samp(d.mpg, 0)\nprint(t, t.confidence_interval(0.99))", "0.99", ""),
    "only a glance": ("worst <- d[order(-d$qsec), 2:8]; head(worst, 3)", "print(d.nlargest(3, 'qsec').iloc[:, 1:8])", "largest", "smallest"),
    "a smooth of whole numbers": (GG + "ggplot(d, aes(hp, mpg)) + geom_smooth(method = 'lm', se = FALSE)", "from plotnine import *\nggplot(d, aes('hp', 'mpg')) + geom_smooth(method='lm', se=False)", "'mpg'", "'mpg * 1.05'"),
    "a legend of boxes": (GG + "ggplot(d, aes(factor(vs), qsec, fill = factor(am))) + geom_boxplot()", MPL + "import seaborn\naxes = seaborn.boxplot(d, x='vs', y='qsec', hue='am')\nplt.legend(axes.get_legend_handles_labels()[0], [0, 1])", "[0, 1]", "[1, 0]"),
    "a legend of bars": (GG + "ggplot(d, aes(factor(vs), fill = factor(am))) + geom_bar(position = 'dodge')", MPL + "pd.crosstab(d.vs, d.am).plot.bar()\nplt.legend([0, 1])", "[0, 1]", "[1, 0]"),
    "kable": ("m <- aggregate(mpg ~ cyl, d, mean); knitr::kable(m)", "print(d.groupby('cyl').mpg.mean())", "mean", "median"),
    "a rival beside a summary": ("r2 <- summary(lm(mpg ~ wt, d))$adj.r.squared", OLS + "fit = smf.ols('mpg ~ wt', d).fit()\nprint(fit.summary())\nprint(f'{fit.rsquared_adj:.4f}')", "_adj", ""),
    "a glance's end": ("tail(d); sum(d$wt)", "print(d.tail())\nprint(d.wt.sum())", "tail", "head"),
    "a shown rival": ("lm(mpg ~ wt, d)", OLS + "fit = smf.ols('mpg ~ wt', d).fit()\nprint(smf.ols('mpg~wt', d).fit().summary())", "mpg~wt", "mpg~hp"),
    "a written rival": ('write.csv(d[d$wt > 3, 2:3], "o.csv")', "o = d[d.wt > 3].iloc[:, 1:3]\nd.iloc[:, 1:3][d.wt>3].to_csv('out.csv')", "wt>3", "wt>2"),
    "a vector's summary": ("summary(d$mpg)", "print(d.mpg.describe())", "mpg", "hp"),
    "a table's summary": ("summary(d[c(2, 7)])", "print(d[['mpg', 'wt']].describe())", "'wt'", "'hp'"),
    "base boxes": ("png('f.png'); boxplot(d$qsec[1:9]); dev.off()", MPL + "plt.boxplot(d.qsec[:9])\nplt.savefig('f.png')", ":9", ":7"),
    "a legend": ("plot(d$wt, type = 'l', col = 2); lines(d$drat, col = 4); legend('top', c('a', 'b'), col = c(2, 4), lty = 1)", MPL + "plt.plot(range(1, 33), d.wt)\nplt.plot(range(1, 33), d.drat)\nplt.legend(['a', 'b'])", "'a', 'b'", "'b', 'a'"),
    "a ggplot's legend": (GG + "ggplot(d, aes(wt, mpg, colour = factor(am))) + geom_point()", MPL + "for am, e in d.groupby('am'):\n    plt.scatter(e.wt, e.mpg, label=str(am))\nplt.legend()", "str(am)", "str(1 - am)"),
    "colours": ("plot(d$wt, d$mpg, col = factor(d$am))", "import seaborn\nseaborn.scatterplot(d, x='wt', y='mpg', hue='am')", "'am'", "'vs'"),
    "axis titles": ("plot(d$wt, d$mpg, xlab = 'a', ylab = 'b')", MPL + "plt.scatter(d.wt, d.mpg)\nplt.xlabel('a')", "'a'", "'b'"),
    "a range": ("plot(d$wt, d$mpg)", MPL + "plt.scatter(d.wt, d.mpg)\nplt.xlim(0, 6)", "0, 6", "0, 4"),
    "a direction": (GG + "ggplot(d, aes(wt, mpg)) + geom_point()", MPL + "plt.scatter(d.wt, d.mpg)\nplt.xlim(0, 6)", "0, 6", "6, 0"),
    "labels": ("plot(d$wt, d$mpg); text(d$wt, d$mpg, d$X)", MPL + "plt.scatter(d.wt, d.mpg)\nfor x, y, t in zip(d.wt, d.mpg, d.iloc[::1, 0]):\n    plt.annotate(t, (x, y))", "::1", "::-1"),
    "panels' titles": (GG + "ggplot(d, aes(wt, mpg)) + geom_point() + facet_wrap(~am)", MPL + "for am, axes in enumerate(plt.subplots(1, 2)[1]):\n    axes.scatter(d.wt[d.am == am], d.mpg[d.am == am])\n    axes.set_title(f'am = {am}')", "{am}", "{1 - am}"),
    "a glance": ("d$k <- d$wt / 3; str(d); head(d); sum(d$k)", "d['k'] = d.wt / 3\nprint(d.k.sum())", "/ 3", "/ 4"),
    "another format": ('saveRDS(d[2:4], "t.rds")', "d.iloc[:, 1:4].to_parquet('t.parquet')", "1:4]", "1:4].mul(2)"),
    "base and Matplotlib": ("plot(d$wt, d$mpg); abline(lm(mpg ~ wt, d)); legend('top', legend = 'a', pch = 1)", MPL + "import numpy as np\nplt.scatter(d.wt, d.mpg)\nplt.plot(d.wt, np.polyval(np.polyfit(d.wt, d.mpg, 1), d.wt))", "d.mpg, 1", "d.mpg, 2"),
    "a log axis": ("plot(d$wt, d$mpg, log = 'y')", MPL + "plt.plot(d.wt, d.mpg, 'o')\nplt.yscale('log')", "'log'", "'linear'"),
    "a title": ("plot(d$wt, main = sprintf('Figure 1: r = %.2f', cor(d$wt, d$mpg)))", MPL + "plt.scatter(range(1, 33), d.wt)\nplt.title(f'r = {d.wt.corr(d.mpg):.3f}')", "corr(d.mpg)", "corr(d.hp)"),
    "a histogram": ("hist(d$mpg, breaks = seq(10, 35, 5), right = FALSE)", MPL + "plt.hist(d.mpg, bins=range(10, 36, 5))", "36, 5", "36, 4"),
    "a bar plot": ("barplot(table(d$cyl))", "d.cyl.value_counts().sort_index().plot.bar()", "cyl", "gear"),
    "base and plotnine": ("plot(d$wt, d$mpg)", "from plotnine import *\nggplot(d, aes('wt', 'mpg')) + geom_point()", "'mpg'", "'hp'"),
    "seaborn's boxes": (GG + "ggplot(d, aes(factor(cyl), mpg)) + geom_boxplot()", "import seaborn\nseaborn.boxplot(d, x='cyl', y='mpg')", "'mpg'", "'qsec'"),
    "bars by name": (GG + "ggplot(d[1:3, ], aes(X, hp)) + geom_col()", MPL + "plt.bar(d.iloc[:3, 0], d.hp[:3])", "hp[:3]", "hp[2::-1]"),
    "a line": (GG + "ggplot(d, aes(qsec, mpg)) + geom_line()", MPL + "d = d.sort_values('qsec', kind='stable')\nplt.plot(d.qsec, d.mpg)", "'qsec', k", "'wt', k"),
    "facets": (GG + "ggplot(d, aes(wt, mpg)) + geom_point() + facet_wrap(~am)", "import seaborn\nseaborn.relplot(d, x='wt', y='mpg', col='am')", "'am'", "'vs'"),
}  # fmt: skip


def with_data(reading, code):
    """The libraries stay first, as people write them."""
    libraries = re.match(r"((import |from |library).*\n)*", code)[0]
    return libraries + reading + code.removeprefix(libraries)


@pytest.mark.parametrize("name", TABLES)
def test_an_object_a_file_or_a_plot(name):
    r_code, code, right, wrong = TABLES[name]
    assert code.count(right) == 1
    r_code = with_data(D_R, r_code)
    assert_right_and_wrong(r_code, with_data(D, code), with_data(D, code.replace(right, wrong)))


def test_what_is_not_accounted_for_is_listed_with_the_option_that_accepts_it(cli):
    write_all({"a.R": X_R + "sd(x)\ncat(sum(x^3))\nimage(volcano)", "a.py": X + "print(s)"})
    assert cli("compare", "a.R", "a.py")[:2] == (
        1,
        """1 of 3 results agree. The check is incomplete.

cat(sum(x^3)) is not accounted for, at a.R:3.
  R shows 1015.989, and nothing in the port was found to match.
  To accept that: --ignore a.R:3

plot 1 is not accounted for, at a.R:4.
  It cannot be compared, since it is drawn by image().
  To accept that: --ignore 'plot 1'

Agree: sd(x).
Only in Python: m.
""",
    )
    assert cli("compare", "a.R", "a.py", "--ignore", "a.R:3", "--ignore", "plot 1")[0] == 0


def test_a_comment_changes_nothing():
    write_all({"a.py": X + "def f():\n    total = sum(x)\nf()"})
    reports = set()
    for comment in ("", " # total is used, and total again"):
        write_all({"a.R": f"{X_R}total <- sum(x) + 1{comment}\nm <- mean(x)"})
        reports.add(check_script("a.R", "a.py", locate=False).status)
    assert len(reports) == 1 and "agree" not in reports


def report(r_code, code):
    write_all({"a.R": r_code, "a.py": code})
    return check_script("a.R", "a.py", keep_variables=False)


def test_the_use_of_a_wrong_variable_is_not_blamed_on_that_variable():
    both = "x = {0}1.2, 3.4{1}\ny = {0}2.5, 6.1{1}\n"
    result = report(
        both.format("c(", ")") + 'cat("m", mean(x))',
        both.format("[", "]") + "print('m', sum(y) / 2)",
    )
    assert result.departure.python.line == 3, result


def test_a_step_taken_in_two_lines_is_not_blamed_for_an_error():
    r_code = 'd <- read.csv("cars.csv")[-1] |> transform(wt = wt - 1)\nmax(d$wt)'
    code = D.replace('csv")', 'csv").iloc[:, 1:]') + "d['wt'] = d.wt - 1\nprint({}[0])"
    result = report(r_code, code)
    assert result.status == "differ" and "already departed" not in str(result), result


def test_a_draw_is_not_blamed_for_a_result_that_has_none():
    result = report("print(mean(c(0.1, 0.6)))\nprint(runif(1) > 2)", "print(0.36)\nprint(False)")
    assert result.status == "differ" and "seed" not in str(result), result


def test_a_field_that_two_of_rs_tests_have_pairs_with_neither():
    result = report(D_R + "t.test(d$wt)\nt.test(d$hp)", "print('p-value:', 0.0312)")
    assert result.status == "incomplete", result


def test_a_function_that_could_draw_but_did_not_is_not_blamed_for_a_draw():
    r_code = "f <- function(draws) if (draws) runif(1) else 0.3517\nf(FALSE)\nf(TRUE) > 2"
    result = report(r_code, "print(0.3519)\nprint(False)")
    assert result.status == "differ" and "random" not in str(result), result


def test_other_draws_are_named_even_if_nothing_pairs():
    result = report("set.seed(1)\nx <- rnorm(9)\nsummary(x)", "import random\nrandom.random()")
    assert "At a.py:2 the port draws with Python's random.random" in str(result)


def test_a_number_pairs_with_the_test_that_its_label_names():
    r_code = 'cor.test(d$wt, d$mpg)\ncor.test(d$wt, d$qsec, method = "kendall", exact = FALSE)'
    result = report(D_R + r_code, "print('Kendall rank correlation:', -0.1381)")
    assert result.only_r == ["cor.test(d$wt, d$mpg)"], result
    assert "-0.1419881" in str(result) and len(result.differed) == 1, result


def test_what_answers_for_one_result_is_not_held_against_another():
    r_code = "a <- anova(lm(mpg ~ wt, d))\nprint(a)\ndata.frame(Df = a$Df, sum_sq = 1:2)"
    code = "from statsmodels.stats.anova import anova_lm\nanova_lm(smf.ols('mpg ~ wt', d).fit())"
    assert report(D_R + r_code, OLS + D + code).status == "incomplete"


def test_a_table_that_is_not_shown_is_not_taken_for_numbers_out_of_order():
    result = report(D_R + "d", OLS + D + "print(smf.ols('mpg ~ wt', d).fit().summary())")
    assert "The port has it in d, at a.py:3, but does not show it." in str(result), result


def test_the_first_difference_is_shown_however_much_is_missing_before_it():
    result = report("for (i in 1:7) print(1000 * sqrt(i + 1))\nz <- 0.25", "z = 0.5")
    assert "z differs" in str(result), result


def test_a_table_in_single_precision_is_named():
    result = report(
        D_R + "m <- mean(d$wt / 7)", D + "e = (d[['wt']] / 7).astype('f4')\nm = e.wt.mean()"
    )
    assert "The port's e holds float32s" in str(result), result


def test_a_glance_at_a_packages_table_is_no_result_if_the_port_has_that_table():
    code = "import pandas as pd\nd = pd.read_csv('cars.csv', index_col=0{})\nprint(d.wt[:3].sum())"
    r_code = "head(mtcars)\nsum(mtcars$wt[1:3])"
    assert report(r_code, code.format("")).ok
    assert "It is a glance at mtcars" in str(report(r_code, code.format(", nrows=20")))


def test_a_fit_that_only_touches_the_stream_is_not_blamed_for_a_draw():
    result = report(
        D_R + "f <- estimatr::lm_robust(mpg ~ wt, d, clusters = cyl)\nf$std.error[[2]]",
        "print(0.9544)",
    )
    assert result.status == "differ" and "random" not in str(result), result


def test_numbers_among_many_are_not_paired_by_nearness_alone():
    code = OLS + D + "print(smf.ols('mpg ~ wt + C(cyl)', d).fit().summary())"
    r_code = "f <- summary(lm(mpg ~ wt + factor(cyl), d))\nclass(f) <- 'other'\n"
    r_code += "print.other <- function(x) stats:::print.summary.lm(x)\nf"
    assert report(D_R + r_code, code).status != "differ"


def test_a_table_that_r_has_rounded_is_not_said_to_differ():
    r_code = "f <- function() data.frame(term = 'wt', F = 11.447, other = 3.25)\nf()"
    code = "import pandas as pd\nprint(pd.DataFrame({'F': [11.44677], 'a': [3.25], 'b': 9, 'c': 1}, ['wt']))"
    assert report(r_code, code).status != "differ"


def test_a_layer_is_placed_in_its_own_plot():
    plot = "p{} <- ggplot(d, aes({}, mpg)) +\n  geom_point()\n"
    r_code = GG + D_R + plot.format(1, "wt") + plot.format(2, "hp") + "p1"
    code = "from plotnine import *\np1 = ggplot(d, aes('wt', 'mpg')) + geom_line()\np1.show()"
    assert "p1 differs in layer 1 (geom_point), at a.R:4" in str(report(r_code, D + code))


@pytest.mark.parametrize(
    ("r_code", "code"),
    [
        ("chisq.test(table(d$am, d$vs))", "print([[1.5, 2.5], [3.5, 4.5]])"),
        ("drop1(lm(mpg ~ wt + hp + qsec, d), test = 'F')", "from statsmodels.stats.anova import anova_lm\nanova_lm(smf.ols('mpg ~ wt + hp + qsec', d).fit(), typ=2)"),
    ],
)  # fmt: skip
def test_values_of_other_forms_are_not_held_against_each_other(r_code, code):
    assert report(D_R + r_code, OLS + D + code).status == "incomplete"


def test_a_port_may_use_numba():
    result = report("sqrt(2)", "import numba\nprint(numba.njit(lambda x: x**0.5)(2.0))")
    assert result.ok, result
