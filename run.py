"""Sets up .venv if need be, then starts the app or runs a task in it.

python run.py [Streamlit's flags]
python run.py test [pytest's arguments]
python run.py lint
python run.py bench [sections]
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("Policy Gradient Lab needs Python 3.11 or later.")

import tomllib

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
# The same names that tests/harness.py looks for.
BROWSERS = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")


def run(*command: str) -> None:
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)


def install(name: str, wanted: str, *arguments: str) -> None:
    """Skipped while `wanted` is unchanged, so that a later start needs no network."""
    receipt = VENV / f"{name}.installed"
    if not receipt.exists() or receipt.read_text("utf-8") != wanted:
        run(PYTHON, "-m", "pip", "install", *arguments)
        receipt.write_text(wanted, "utf-8")


def install_browser() -> None:
    if any(map(shutil.which, BROWSERS)):
        return
    release = Path("/etc/os-release")
    if release.exists() and "\nID=debian" in release.read_text() and os.geteuid() == 0:
        run("apt-get", "update")
        run("apt-get", "install", "-y", "chromium", "fonts-noto-cjk")
    else:
        run(PYTHON, "-m", "playwright", "install", "--with-deps", "chromium")


def main(arguments: list[str]) -> None:
    if not Path(PYTHON).exists():
        venv.create(VENV, with_pip=True)
    install("app", (ROOT / "requirements.txt").read_text("utf-8"), "-r", "requirements.txt")
    task = arguments[0] if arguments else ""
    if task not in ("test", "lint", "bench"):
        return run(PYTHON, "-m", "streamlit", "run", "app.py", *arguments)

    tools = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["dependency-groups"]["dev"]
    install("tools", " ".join(tools), *tools)
    if task == "lint":
        run(PYTHON, "-m", "ruff", "check")
        run(PYTHON, "-m", "ruff", "format", "--check")
        return run(PYTHON, "-m", "mypy")
    install_browser()
    return run(PYTHON, "-m", "pytest" if task == "test" else "tests.benchmarks", *arguments[1:])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
