"""A real JupyterLab on loopback, and Chromium to drive it."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    assert program, "Install Chromium, or set CHROMIUM to the browser's path."
    # Emulating a graphics card is slower than drawing without one.
    options = ["--disable-quic", "--disable-gpu", "--disable-software-rasterizer"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=options)


@pytest.fixture(scope="session")
def window(browser):
    """Its tabs share a cache, so JupyterLab's code is fetched and compiled once."""
    return browser.new_context(viewport={"width": 1100, "height": 1000})


@pytest.fixture(scope="session")
def work(tmp_path_factory):
    """The student's folder, which `lab` serves."""
    folder = tmp_path_factory.mktemp("lab") / "work"
    folder.mkdir()
    return folder


@pytest.fixture(scope="session")
def lab(work):
    """Runs `mc-tutorial start` with fresh settings, and gives the address of a notebook in it."""
    home = work.parent
    config = {
        "ServerApp": {"ip": "127.0.0.1", "open_browser": False},
        "LabApp": {"open_browser": False, "news_url": None, "extension_manager": "readonly"},
    }
    config["LabApp"]["check_for_updates_class"] = "jupyterlab.NeverCheckForUpdate"
    (home / "jupyter_lab_config.json").write_text(json.dumps(config))
    # Every other setting is the default, as it is for a student.
    settings = home / "lab" / "user-settings" / "@jupyterlab" / "apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text(json.dumps({"fetchNews": "false"}))

    folders = dict.fromkeys(
        ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"], str(home)
    )
    command = [Path(sys.executable).with_name("mc-tutorial"), "start", work]
    with (home / "log").open("w") as log:
        server = subprocess.Popen(command, env=os.environ | folders, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 90
        while "is running at" not in (home / "log").read_text():
            assert server.poll() is None and time.monotonic() < deadline, (home / "log").read_text()
            time.sleep(0.2)
        info = json.loads(next(home.glob("jpserver-*.json")).read_text())
        yield lambda name: f"{info['url']}doc/tree/{name}?token={info['token']}&reset"
    finally:
        server.terminate()
        server.wait()
