"""The folders' rules: imports run one way, with no circle."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from tests.harness import ROOT

FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for folder in ("core", "pages")
    for path in (ROOT / folder).rglob("*.py")
}


def imported_by(name):
    package = name if FILES[name].stem == "__init__" else name.rpartition(".")[0]
    for node in ast.walk(ast.parse(FILES[name].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (part if (part := f"{module}.{each.name}") in FILES else module for each in node.names)


IMPORTS = {name: set(imported_by(name)) for name in FILES}


def test_there_is_no_circle():
    assert set(TopologicalSorter(IMPORTS).static_order()) >= FILES.keys()


def test_core_knows_no_page_and_no_page_knows_another():
    for name, imported in IMPORTS.items():
        if name.startswith("core"):
            assert not [each for each in imported if each.startswith(("pages", "streamlit"))], name
        else:
            own = ".".join(name.split(".")[:2])
            others = [each for each in imported if each.startswith("pages.")]
            assert not [
                each
                for each in others
                if not each.startswith((own, "pages.ui", "pages.text", "pages.storage", "pages.work", "pages.serving"))
            ], name
