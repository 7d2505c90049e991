"""The project as a whole: its generated docs, the direction of its imports, and its wheel."""

import ast
import os
import re
import runpy
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from servers import BIN

ROOT = Path(__file__).parents[1]
FOLDERS = {"src/paperlode": "paperlode"} | {
    name: f"paperlode/{name}" for name in ("flows", "tasks", "schemas", "expectations")
}
LAYERS = {"cli": 4, "flows": 3, "tasks": 2, "schemas": 0}  # the engine is 1
ONLY_IN = {
    **dict.fromkeys(("prefect", "prefect_dask", "dask", "distributed"), ("cli", "flows", "tasks")),
    **dict.fromkeys(("torch", "transformers", "sklearn"), ("training",)),
    **dict.fromkeys(("s3fs", "botocore"), ("lake",)),
    "great_expectations": ("expectations",),
    "pickle": (),
    "schemas": (),  # from the repository root, this would load a second copy of paperlode.schemas
}


def package_files():
    """Each file of the package, by its path in the wheel."""
    return {
        f"{installed}/{path.relative_to(ROOT / folder).as_posix()}": path
        for folder, installed in FOLDERS.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path}: fingerprints follow absolute imports only"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    faults = []
    for name, path in package_files().items():
        package = name.split("/")[1]
        for imported in imports_of(path) if path.suffix == ".py" else ():
            top, second, *_ = [*imported.split("."), ""]
            is_upward = top == "paperlode" and LAYERS.get(second, 1) > LAYERS.get(package, 1)
            if is_upward or package not in ONLY_IN.get(top, [package]):
                faults.append(f"{name} imports {imported}")
    assert not faults


def test_generated_pages_are_current():
    for page, text in runpy.run_path(str(ROOT / "docs" / "generate.py"))["PAGES"].items():
        assert page.read_text("utf-8") == text, f"{page.name} is stale: run `make docs`"


def test_links_between_pages_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("src/**/*.md")]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page}: {target}"


def test_help_loads_no_heavy_library():
    program = (
        "import sys, paperlode.cli; print({'numpy', 'polars', 'prefect', 'pyarrow', 'pydantic'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.skipif(not (BIN / "uv").exists(), reason="needs uv, which `make test` installs")
def test_the_wheel_is_whole_and_runs_the_demo_outside_the_checkout(tmp_path, prefect_api):
    checkout = shutil.copytree(ROOT, tmp_path / "checkout", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    subprocess.run(
        [BIN / "uv", "build", "--quiet", "--python", sys.executable, "--out-dir", tmp_path, checkout], check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if name.startswith("paperlode/")} == package_files().keys()
        wheel.extractall(tmp_path / "site")
    program = "import paperlode.cli; assert '/site/' in paperlode.__file__; paperlode.cli.main()"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    demo = subprocess.run(
        [sys.executable, "-c", program, "demo"], env=environment, cwd=tmp_path, capture_output=True, text=True
    )
    assert demo.returncode == 0, demo.stderr
    assert (tmp_path / "demo-report.html").exists()
    assert demo.stdout.strip() in (ROOT / "README.md").read_text("utf-8"), "the README must show the demo's real output"
