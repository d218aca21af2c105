"""The page, in a real browser."""

import io
import urllib.error
import urllib.request

import pandas as pd
import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from benchmarks.browser import playground, settle
from port import grad_desc
from tests.helpers import agree, design

pytestmark = pytest.mark.xdist_group("browser")


class Page:
    def __init__(self, browser):
        self.browser = browser

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def text(self, name):
        return self.find(f"#{name}").text

    def value(self, name):
        return self.find(f"[name={name}]").get_property("value")

    def click(self, selector):
        self.find(selector).click()
        settle(self.browser)

    def type(self, **values):
        for name, text in values.items():
            self.find(f"[name={name}]").send_keys(Keys.CONTROL, "a")
            self.find(f"[name={name}]").send_keys(text or Keys.DELETE)
        settle(self.browser)

    def choose(self, name, value):
        Select(self.find(f"[name={name}]")).select_by_value(value)
        settle(self.browser)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()
        settle(self.browser)

    def upload(self, path):
        self.find("#upload").send_keys(str(path))
        settle(self.browser)


@pytest.fixture(scope="module")
def browser():
    with playground() as browser:
        yield browser


@pytest.fixture
def page(browser):
    browser.get(browser.current_url)
    settle(browser)
    return Page(browser)


def test_type_three_points_and_step(page):
    page.type(data="1, 1\n2, 2\n3, 2", step="0.05", tolerance="0.001", intercept="0", slope="0")
    trace = grad_desc(design([1, 2, 3]), [1, 2, 2], 0.05, 0.001, [0, 0])
    for row in trace[:3].itertuples():
        page.click("#forward")
        assert page.text("epoch") == f"{row.epoch} of {len(trace)}"
        assert [page.text(name) for name in ("w0", "w1", "error")] == [
            f"{each:.7g}" for each in (row.x_new, row.y_new, row.error_new)
        ]
    page.click("#back")
    page.click("#back")
    assert "w1 = 0 − 0.05 × (-11) = 0.55" in page.text("arithmetic")
    with urllib.request.urlopen(
        page.find("[data-export='trace.csv']").get_property("href")
    ) as download:
        agree(trace, pd.read_csv(io.BytesIO(download.read())), ulps=0)
    page.click("[data-code='descent.py'] summary")
    WebDriverWait(page.browser, 30).until(
        lambda _: "port.grad_desc(A, y, 0.05, 0.001, start)" in page.find("details pre").text
    )


def test_the_posts_run_and_the_views_move_together(page):
    before = [
        page.find(f"#{name}-marks").get_property("innerHTML")
        for name in ("data", "surface", "loss")
    ]
    page.click("#end")
    assert [page.text(name) for name in ("epoch", "w0", "w1")] == [
        "526 of 526",
        "10.17829",
        "2.021819",
    ]
    assert all(
        page.find(f"#{name}-marks").get_property("innerHTML") not in before
        for name in ("data", "surface", "loss")
    )
    page.click("#reset")
    page.click("#play")
    WebDriverWait(page.browser, 30).until(lambda _: int(page.text("epoch").split()[0]) > 2)
    page.click("#play")
    assert page.text("play") == "Play"


def test_diverge_and_recover(page):
    page.type(step="0.0012")
    assert "flies apart" in page.text("verdict") and "0.001098" in page.text("verdict")
    assert float(page.text("loss")) > 1e5
    page.click("#remedy")
    assert "Meets the tolerance" in page.text("verdict")
    assert float(page.text("w1")) == pytest.approx(2.02, abs=0.01)


def test_bad_text_names_its_line_and_is_kept(page):
    page.type(data="1 1\n2 two\n3 2")
    assert "line 2: 'two'" in page.text("problem")
    assert page.value("data") == "1 1\n2 two\n3 2"
    page.click("#forward")
    assert page.text("epoch").startswith("0 of") and "line 2" in page.text("problem")
    assert page.value("step") == ""
    page.type(data="(1, 1)\n(2, 2)\n(3, 2)", step="fast")
    assert "step 'fast'" in page.text("problem")
    page.type(step="")
    assert (page.text("problem"), page.text("rows")) == ("", "3 points.")


def test_an_upload_with_html_in_a_name_stays_text(page, tmp_path):
    name = "<img src=x onerror=alert(1)></text>"
    (tmp_path / "t.csv").write_text(
        f"Title\nid;{name};y;z\na;1,5;2;1\nb;2;4;0\nc;NA;1;1\nd;3;5;1\n"
    )
    page.upload(tmp_path / "t.csv")
    assert page.value("x") == name and name in page.find("#data-view").get_property("textContent")
    assert "1 with a missing value left out, first on line 5" in page.text("rows")
    page.choose("y", "id")
    assert "not a number" in page.text("problem")
    assert not page.browser.find_elements("tag name", "img")
    (tmp_path / "t.csv").write_bytes("größe,y\n1,2".encode("cp1252"))
    page.upload(tmp_path / "t.csv")
    assert "Save it as CSV UTF-8." in page.text("problem") and name in page.value("data")


def test_a_million_epochs_then_standardise_then_other_methods(page):
    page.click("[data-preset=scaled]")
    page.click("#end")
    assert page.text("epoch") == "1,000,000 of 1,000,000" and "standardise" in page.text("verdict")
    assert len(page.find("#surface-marks").get_property("innerHTML")) < 100_000
    page.click("[name=standardise]")
    slope = float(page.text("control").split()[-1].removesuffix("·x"))
    for method, closeness in (("batch", 1e-4), ("newton", 1e-5), ("minibatch", 0.1)):
        page.choose("method", method)
        assert float(page.text("w1")) == pytest.approx(slope, rel=closeness)
    assert "rows " in page.text("arithmetic")


def test_clicking_the_surface_moves_the_start_there(page):
    optimum = page.find("#surface-view .optimum")
    ActionChains(page.browser).move_to_element(optimum).click().perform()
    settle(page.browser)
    agree([10.19, 2.02], [float(page.text("w0")), float(page.text("w1"))], atol=0.05)


def test_the_keyboard_alone(page):
    reached = []
    while "scrubber" not in reached and len(reached) < 40:
        page.press(Keys.TAB)
        focused = page.browser.switch_to.active_element
        reached.append(focused.get_attribute("id") or focused.get_attribute("name"))
        if reached[-1] == "dial":
            page.press(*[Keys.LEFT] * 3)
        if reached[-1] == "forward":
            page.press(Keys.ENTER, Keys.SPACE)
    assert {
        "data",
        "upload",
        "method",
        "step",
        "intercept",
        "standardise",
        "reset",
        "play",
        "end",
    } <= set(reached)
    page.press(Keys.RIGHT)
    assert page.text("epoch").startswith("3 of") and 0.0009 < float(page.value("step")) < 0.001


def test_the_width_of_a_phone(page):
    """Firefox has no window this narrow, so the page is framed."""
    page.browser.execute_script(
        "document.body.innerHTML = '<iframe src=/ width=360 height=800></iframe>'"
    )
    page.browser.switch_to.frame(0)
    WebDriverWait(page.browser, 30).until(
        lambda browser: browser.find_elements("css selector", "#surface-marks path")
    )
    page.click("#forward")
    assert page.text("epoch") == "1 of 526"
    assert page.browser.execute_script("return document.documentElement.scrollWidth") <= 360
    assert page.find("#surface-view").size["width"] > 300
    page.browser.switch_to.default_content()


@pytest.mark.parametrize(
    ("headers", "status"), [({"Host": "example.org"}, 400), ({"Content-Type": "text/plain"}, 415)]
)
def test_other_sites_cannot_use_the_server(browser, headers, status):
    request = urllib.request.Request(
        browser.current_url + "runs", b"{}", {"Content-Type": "application/json"} | headers
    )
    with pytest.raises(urllib.error.HTTPError) as caught:
        urllib.request.urlopen(request)
    assert caught.value.code == status
