"""run.py in a project of its own, whose one requirement is a stand-in on disk; and where PyTorch is asked for."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from packaging.requirements import Requirement

from tests.harness import ROOT

OFFLINE = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")} | {
    "PIP_CONFIG_FILE": os.devnull,
    "PIP_NO_INDEX": "1",
    "PIP_FIND_LINKS": ".",
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
}
ECHO = "import sys; print(__package__, *sys.argv[1:])"
STAND_IN = {
    "streamlit/__main__.py": ECHO,
    "pytest/__main__.py": ECHO,
    "stand_in-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: stand-in\nVersion: 1\n",
    "stand_in-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "stand_in-1.dist-info/RECORD": "",
}
STARTED = "streamlit run app.py"
posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows copies the interpreter")


def run(project, *arguments, **environment):
    """The last line that run.py printed."""
    command = [sys.executable, "run.py", *arguments]
    finished = subprocess.run(
        command, cwd=project, env=OFFLINE | environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    return finished.stdout.splitlines()[-1]


@pytest.fixture(scope="module")
def started_once(tmp_path_factory):
    project = tmp_path_factory.mktemp("started")
    shutil.copy(ROOT / "run.py", project)
    (project / "requirements.txt").write_text("stand-in")
    (project / "pyproject.toml").write_text('dependency-groups.dev = ["stand-in"]')
    with zipfile.ZipFile(project / "stand_in-1-py3-none-any.whl", "w") as wheel:
        for name, text in STAND_IN.items():
            wheel.writestr(name, text)
    assert run(project) == STARTED
    return project


@pytest.fixture
def project(started_once, tmp_path):
    return shutil.copytree(started_once, tmp_path / "project", symlinks=True)


def site_packages(project):
    return next(project.glob(".venv/**/site-packages"))


@posix_only
def test_the_interpreter_is_linked_and_not_copied(started_once):
    assert (started_once / ".venv/bin/python").is_symlink()


def test_a_later_start_installs_nothing_and_passes_flags_on(project):
    shutil.rmtree(next(site_packages(project).glob("stand_in-*")))
    next(project.glob("*.whl")).unlink()
    assert run(project, "--server.port", "8600") == f"{STARTED} --server.port 8600"


def test_it_recovers_from_an_environment_without_pip(project):
    shutil.rmtree(site_packages(project))
    assert run(project) == STARTED


@posix_only
def test_it_recovers_from_a_link_to_a_python_that_is_gone(project):
    for link in project.glob(".venv/bin/python*"):
        link.unlink()
        link.symlink_to(project / "uninstalled/python")
    assert run(project) == STARTED


def test_it_recovers_from_a_package_that_was_half_unpacked(project):
    (project / ".venv/app.installed").unlink()
    (site_packages(project) / "stand_in-1.dist-info/INSTALLER").unlink()
    shutil.rmtree(site_packages(project) / "streamlit")
    assert run(project) == STARTED


def test_it_recovers_from_a_failed_upgrade_that_was_then_called_off(project):
    (project / "requirements.txt").write_text("stand-in==2")
    assert "No matching distribution" in run(project)
    for removed_before_the_failure in ("streamlit", "stand_in-1.dist-info"):
        shutil.rmtree(site_packages(project) / removed_before_the_failure)
    (project / "requirements.txt").write_text("stand-in")
    assert run(project) == STARTED


def test_the_tests_run_in_parallel_and_the_quick_ones_need_no_browser(project):
    everything = run(project, "test", "-q", CHROMIUM=sys.executable)
    assert everything.startswith("pytest --numprocesses=auto")
    assert run(project, "test-quick", "-q", PATH="") == everything.replace(" -q", " --ignore=tests/browser -q")


def test_check_goes_to_the_launcher_and_its_status_comes_back(project):
    (project / "launch.py").write_text("import os, sys; print(os.getcwd(), *sys.argv[1:]); sys.exit(1)")
    command = [sys.executable, project / "run.py", "check", "a.csv"]
    finished = subprocess.run(command, cwd=project.parent, env=OFFLINE, capture_output=True, text=True)
    assert (finished.returncode, finished.stdout) == (1, f"{project.parent} check a.csv\n")


def linux(machine, release="6.1.0-18-amd64"):
    return "linux", machine, release, "#1 SMP PREEMPT_DYNAMIC Debian 6.1.76-1 (2024-02-01)"


def mac(machine, darwin):
    return "darwin", machine, darwin, f"Darwin Kernel Version {darwin}: Mon Apr 22 20:51:27 PDT 2024; root:xnu"


def windows(machine):
    return "win32", machine, "11", "10.0.26100"


# From PyPI's list of files for torch 2.13.0.
HAS_A_WHEEL = {
    linux("x86_64"): True,
    linux("x86_64", "5.15.153.1-microsoft-standard-WSL2"): True,
    linux("aarch64", "6.6.31+rpt-rpi-2712"): True,
    linux("armv7l"): False,
    linux("ppc64le"): False,
    mac("arm64", "20.6.0"): False,
    mac("arm64", "21.6.0"): False,
    mac("arm64", "22.6.0"): False,  # macOS 13
    mac("arm64", "23.0.0"): True,
    mac("arm64", "25.1.0"): True,
    mac("x86_64", "24.6.0"): False,
    windows("AMD64"): True,
    windows("ARM64"): False,
    ("freebsd14", "amd64", "14.1-RELEASE", "FreeBSD 14.1-RELEASE"): False,
}
TORCH = [
    Requirement(line)
    for line in (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    if line.startswith("torch")
]


@pytest.mark.parametrize("platform", HAS_A_WHEEL, ids=lambda platform: "-".join(platform[:3]))
@pytest.mark.parametrize("python", ["3.11", "3.14", "3.15"])
def test_pytorch_is_asked_for_exactly_where_it_has_a_wheel(platform, python):
    names = ("sys_platform", "platform_machine", "platform_release", "platform_version")
    environment = dict(zip(names, platform, strict=True), python_version=python)
    asked = [str(each.specifier) for each in TORCH if not each.marker or each.marker.evaluate(environment)]
    assert asked == (["==2.13.0"] if HAS_A_WHEEL[platform] and python != "3.15" else [])


def test_no_marker_reads_the_kernels_release_which_some_pips_cannot_parse():
    assert [each for each in TORCH if "platform_release" in str(each.marker)] == []
