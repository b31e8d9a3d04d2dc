# /// script
# requires-python = ">=3.10,<3.13"
# dependencies = ["grpcio-tools==1.62.3", "ruff==0.17.8", "setuptools"]
# ///
"""Writes `sentplan.v1` from the protos, and `sentplan._sync` from `sentplan._async`.

    uv run generate.py [--check]

The compiler is an old one on purpose: what it writes loads on protobuf 4 and later.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROTOS = HERE.parent.parent / "proto"
PACKAGE = HERE / "src" / "sentplan"

UNASYNC = {
    r"\b(async|await) ": "",
    r"\bAsync(?=[A-Z])": "",
    r"\b__a(enter|exit|iter)__\b": r"__\1__",
    r"\baclosing\b": "closing",
    r"\banext\b": "next",
    r"\bimport asyncio\n": "",
    r"\basyncio\.sleep\b": "time.sleep",
    r"\b(Generator\[\w+, None)\]": r"\1, None]",
    r"\bAwaitable\[(\w+)\]": r"\1",
}


def messages() -> dict[Path, str]:
    with tempfile.TemporaryDirectory() as folder:
        protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS}"]
        files = sorted(PROTOS.rglob("*.proto"))
        services = [file for file in files if "\nservice " in file.read_text("utf-8")]
        subprocess.run([*protoc, f"--python_out={folder}", f"--pyi_out={folder}", *files], check=True)
        subprocess.run([*protoc, f"--grpc_python_out={folder}", *services], check=True)
        written = {file.name: file.read_text("utf-8") for file in Path(folder, "sentplan", "v1").iterdir()}
    written["__init__.py"] = '"""The messages and stubs of the protos, written by generate.py."""\n'
    return {PACKAGE / "v1" / name: text for name, text in written.items()}


def blocking(source: Path) -> tuple[Path, str]:
    target = PACKAGE / "_sync" / source.name
    text = f"# Written by generate.py from _async/{source.name}. Do not edit.\n{source.read_text('utf-8')}"
    for pattern, replacement in UNASYNC.items():
        text = re.sub(pattern, replacement, text)
    for command in (["check", "--fix-only", "--unsafe-fixes"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--quiet", f"--stdin-filename={target}"]
        text = subprocess.check_output(ruff, input=text, encoding="utf-8")
    return target, text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if a file is stale")
    check = parser.parse_args().check
    wanted = messages() | dict(map(blocking, (PACKAGE / "_async").glob("*.py")))
    present = {file: file.read_text("utf-8") for name in ("v1", "_sync") for file in (PACKAGE / name).glob("*.py*")}
    stale = sorted(file for file in wanted | present if wanted.get(file) != present.get(file))
    if stale and check:
        sys.exit(f"stale: {', '.join(file.name for file in stale)}; run `uv run generate.py` in {HERE}")
    for file in stale:
        if file in wanted:
            file.write_text(wanted[file], "utf-8")
        else:
            file.unlink()


if __name__ == "__main__":
    main()
