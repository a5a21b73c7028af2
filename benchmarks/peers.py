"""The servers to compare with. Shiny needs R and its shiny package."""

import shutil
import subprocess
import sys
from pathlib import Path

from tests.harness import Server

BASELINES = Path(__file__).with_name("baselines")


def plain_dash():
    options = ["--no-control-socket", "--workers", "2", "--threads", "4", "--bind", "127.0.0.1:{port}"]
    return Server([sys.executable, "-m", "gunicorn", *options, "plain_dash:server"], BASELINES)


def shiny():
    """None if it is not installed."""
    if (
        shutil.which("Rscript")
        and not subprocess.run(["Rscript", "-e", "library(shiny)"], capture_output=True).returncode
    ):
        return Server(["Rscript", "shiny_app.R", "{port}"], BASELINES)
    return None
