"""Sets up .venv if need be, then starts the app or runs a task in it.

python run.py [Streamlit's flags]
python run.py check FILES                        (marks rollouts, as `pglab check` does)
python run.py test [pytest's arguments]
python run.py test-quick [pytest's arguments]    (the tests that need no browser)
python run.py lint
python run.py bench [sections]
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from typing import TextIO

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("Policy Gradient Lab needs Python 3.11 or later.")

import tomllib

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
# The same names that tests/harness.py looks for.
BROWSERS = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
# Each worker starts a server and a Chromium of its own, hence the cap.
PYTEST = (PYTHON, "-m", "pytest", "--numprocesses=auto", "--maxprocesses=8", "--dist=worksteal")


def run(*command: str, folder: Path = ROOT, output: TextIO | None = None) -> None:
    if status := subprocess.call(command, cwd=folder, stdout=output):
        sys.exit(status)


def pip_runs() -> bool:
    try:
        return subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode == 0
    except OSError:
        return False


def forget_half_installed_packages() -> None:
    """pip takes a package for installed once its metadata is there, and writes INSTALLER only after unpacking it."""
    for metadata in list(VENV.glob("**/site-packages/*.dist-info")):
        if not (metadata / "INSTALLER").exists():
            shutil.rmtree(metadata)


def install(name: str, wanted: str, *arguments: str) -> None:
    """Skipped while `wanted` is unchanged, so that a later start needs no network."""
    receipt = VENV / f"{name}.installed"
    if not receipt.exists() or receipt.read_text("utf-8") != wanted:
        receipt.unlink(missing_ok=True)  # it stops being true as soon as pip changes anything
        forget_half_installed_packages()
        run(PYTHON, "-m", "pip", "install", *arguments, output=sys.stderr)  # a mark sheet may be on its way to a file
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
    if not pip_runs():
        print(f"Setting up {VENV}", file=sys.stderr, flush=True)
        # As `python -m venv` does: a copy of uv's or Homebrew's interpreter may not find its library.
        venv.create(VENV, clear=True, symlinks=os.name != "nt", with_pip=True)
    install("app", (ROOT / "requirements.txt").read_text("utf-8"), "-r", "requirements.txt")
    task = arguments[0] if arguments else ""
    if task == "check":
        return run(PYTHON, str(ROOT / "launch.py"), *arguments, folder=Path.cwd())
    if task not in ("test", "test-quick", "lint", "bench"):
        return run(PYTHON, "-m", "streamlit", "run", "app.py", *arguments)

    tools = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["dependency-groups"]["dev"]
    install("tools", " ".join(tools), *tools)
    if task == "lint":
        run(PYTHON, "-m", "ruff", "check")
        run(PYTHON, "-m", "ruff", "format", "--check")
        return run(PYTHON, "-m", "mypy")
    if task == "test-quick":
        return run(*PYTEST, "--ignore=tests/browser", *arguments[1:])
    install_browser()
    if task == "test":
        return run(*PYTEST, *arguments[1:])
    return run(PYTHON, "-m", "tests.benchmarks", *arguments[1:])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
