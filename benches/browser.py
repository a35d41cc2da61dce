"""Headless Chromium, for the benchmarks of the pages."""

import os
import shutil

from selenium import webdriver

FLAGS = [
    "headless",
    "disable-quic",
    "no-first-run",
    "disable-background-networking",
    "disable-component-update",
    "disable-sync",
    "disable-dev-shm-usage",
    "no-proxy-server",
    "window-size=1360,1000",
]


def chromium(*more_flags: str) -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    flags = [*FLAGS, *more_flags]
    if os.geteuid() == 0:
        flags.append("no-sandbox")
    for flag in flags:
        options.add_argument(f"--{flag}")
    browser = webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))
    browser.implicitly_wait(30)
    browser.set_script_timeout(300)
    return browser
