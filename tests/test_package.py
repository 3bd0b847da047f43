import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import engine
from kb.concepts.wordnet import FILE

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("engine", "graphs", "kb", "nn")


def python(code, cwd=ROOT):
    return subprocess.run([sys.executable, "-c", code], cwd=cwd, capture_output=True, text=True)


def test_the_wheel_holds_every_file_of_the_four_packages_and_no_other(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build")
    )
    wanted = {
        str(f.relative_to(source)) for p in PACKAGES for f in (source / p).rglob("*") if f.is_file()
    }
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "-o", tmp_path, source],
        check=True,
        capture_output=True,
    )
    [wheel] = tmp_path.glob("*.whl")
    assert {
        name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name
    } == wanted


def test_the_shipped_weights_keep_to_their_budgets():
    sizes = {
        file.stem: file.stat().st_size for file in (ROOT / "nn" / "weights").glob("*.safetensors")
    }
    assert sizes["retriever"] + sizes["reader"] + sizes["system2"] <= 25e6
    assert sizes["parser"] <= 10e6
    assert sizes["knowledge"] + sizes["wordnet"] + FILE.stat().st_size <= 12e6


def test_help_info_show_and_adding_without_vectors_do_not_import_torch(tmp_path):
    (tmp_path / "a.txt").write_text("Hello.")
    commands = [
        ["--help"],
        ["add", str(tmp_path / "a.txt"), "--index", str(tmp_path / "i"), "--no-vectors"],
        ["info"],
        ["show"],
    ]
    code = f"""
import sys
from engine.cli import app
for arguments in {commands}:
    app(arguments, standalone_mode=False)
print("torch" in sys.modules)"""
    assert python(code).stdout.splitlines()[-1] == "False"


def test_a_users_own_graphs_module_is_pointed_out(tmp_path):
    (tmp_path / "graphs.py").write_text("")
    failure = python(
        f"import sys; sys.path.insert(1, {str(ROOT)!r}); import engine", tmp_path
    ).stderr
    assert "graphs.py shadows hopgraph's own `graphs` package" in failure


def test_a_question_imports_no_library_that_it_does_not_need_and_they_still_load():
    code = """
import sys, engine
engine.Engine().warm_up()
print(*{"transformers", "peft", "onnx", "torch._dynamo"} & sys.modules.keys(), end=".")
import torch, torch_geometric
print(torch_geometric.datasets.KarateClub()[0].num_nodes, torch._dynamo.__file__ is not None)"""
    engine.Engine().warm_up()  # converts
    assert python(code).stdout == ".34 True\n"
