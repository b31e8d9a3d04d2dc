"""Installs each part as a user would, outside the checkout, and runs the main job with it."""

import os
import shutil
import subprocess
import sys

import pytest

pytestmark = pytest.mark.timeout(1800)

MAIN_JOB = """
import sentplan

with sentplan.start_server() as server, server.connect() as client:
    model = client.create_model("m")
    model.add_examples([{"plan": "price(place=Komodo, dollars=29)", "text": "Komodo costs 29 dollars."}])
    model.train().wait()
    print(model.generate("price(place=Azuri, dollars=14)").text)
"""


def run(*command, cwd, **options):
    return subprocess.check_output(command, cwd=cwd, encoding="utf-8", **options)


@pytest.fixture
def repository(root, tmp_path):
    """A new repository of the checkout's files as they are now, without those that git ignores."""
    copy = tmp_path / "repository"
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=root).split("\0"):
        if (root / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(root / name, copy / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in [["init"], ["add", "."], ["commit", "--message=Copy"]]:
        run("git", *identity, *command, cwd=copy)
    return copy


def test_cargo_install(root, repository, tmp_path):
    # Debug builds share their dependencies with the other tests. From the checkout's own path, nothing is compiled.
    install = ["cargo", "install", "--quiet", "--locked", "--debug", "--target-dir", os.environ["SENTPLAN_TARGET_DIR"]]
    sources = {"path": ["--path", root], "git": ["--git", repository.as_uri(), "sentplan"]}
    for name, source in sources.items():
        run(*install, *source, "--root", name, cwd=tmp_path)
    shutil.rmtree(repository)
    (tmp_path / "corpus.tsv").write_text("plan\ttext\nprice(place=Komodo, dollars=29)\tKomodo costs 29 dollars.\n")
    for name in sources:
        program, clean = tmp_path / name / "bin/sentplan", {"cwd": tmp_path, "env": {}}
        run(program, "train", "corpus.tsv", "--out", f"{name}.model", **clean)
        said = run(program, "generate", f"{name}.model", "-", input="price(place=Azuri, dollars=14)", **clean)
        assert said == "Azuri costs 14 dollars.\n"
        assert run(program, "demo", **clean).strip()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_install(source, repository, tmp_path):
    if source == "wheel":
        run("uv", "build", "--quiet", "--out-dir", tmp_path, cwd=repository / "clients/python")
        [requirement] = tmp_path.glob("*.whl")
    else:
        requirement = f"git+{repository.as_uri()}#subdirectory=clients/python"
    run(sys.executable, "-m", "venv", "environment", cwd=tmp_path)
    python = tmp_path / "environment/bin/python"
    run(python, "-m", "pip", "install", "--quiet", requirement, cwd=tmp_path)
    shutil.rmtree(repository)
    on_the_path = {"PATH": os.path.dirname(os.environ["SENTPLAN_BINARY"])}
    assert run(python, "-c", MAIN_JOB, cwd=tmp_path, env=on_the_path) == "Azuri costs 14 dollars.\n"
    assert list((tmp_path / "environment").rglob("sentplan/py.typed"))


def test_a_maven_project_that_depends_on_the_installed_jar(repository, planner, tmp_path):
    maven = ["mvn", "--batch-mode", "--quiet"]
    run(*maven, "--file", "clients/java", "install", "-DskipTests", cwd=repository)
    examples = shutil.move(repository / "examples", tmp_path)
    shutil.rmtree(repository)
    arguments = f"-Dexec.args={planner.address} ../restaurants/train.jsonl"
    printed = run(*maven, "compile", "exec:java", arguments, cwd=f"{examples}/java-pipeline")
    assert all(value in printed for value in ["Quince", "Georgian", "excellent", "34", "Blue Heron", "21"])
