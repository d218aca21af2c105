"""The playground in a headless Firefox, for its tests and its benchmark."""

import contextlib
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait


@contextlib.contextmanager
def playground() -> Iterator[webdriver.Firefox]:
    """Serve the page and open it. ./run sets LSQPORT_BROWSER to an environment with Firefox."""
    prefix = Path(os.environ["LSQPORT_BROWSER"])
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    options.binary_location = str(prefix / "bin/firefox")
    # Whatever the browser would fetch for itself goes to a closed local port. The page itself is
    # on loopback, which bypasses the proxy.
    options.proxy = webdriver.Proxy(
        {"proxyType": "manual", "httpProxy": "127.0.0.1:9", "sslProxy": "127.0.0.1:9"}
    )
    libraries = os.environ | {"LD_LIBRARY_PATH": str(prefix / "lib")}
    service = webdriver.FirefoxService(str(prefix / "bin/geckodriver"), env=libraries)
    with webdriver.Firefox(options, service) as browser, server() as address:
        browser.set_window_size(1440, 1100)
        browser.get(address)
        settle(browser)
        yield browser


@contextlib.contextmanager
def server(port: int = 0) -> Iterator[str]:
    """Serve the page, and give its address."""
    command = [sys.executable, "-m", "port", "playground", "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            [address] = re.findall(r"http://\S+", process.stdout.readline())
            yield address
        finally:
            process.terminate()


def settle(browser: webdriver.Firefox) -> None:
    """Wait until the page has nothing left to ask."""
    WebDriverWait(browser, 60, 0.02).until(
        lambda _: browser.execute_script("return document.body.ariaBusy") == "false"
    )
