"""Runs the code in the README and the clients' pages, with the default address replaced by that of a test's server."""

import re
import subprocess
import sys

import pytest

PAGES = {"python": ["README.md", "clients/python/README.md"], "java": ["README.md", "clients/java/README.md"]}


def samples(root, language):
    for page in PAGES[language]:
        if (root / page).exists():
            yield re.findall(rf"^```{language}\n(.*?)^```", (root / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)


def as_program(sample):
    """A Java sample is its imports and the body of `main`."""
    imports, body = [], []
    for line in sample.splitlines():
        (imports if line.startswith("import ") else body).append(line)
    return "\n".join([*imports, "class Sample { public static void main(String[] a) throws Exception {", *body, "}}"])


@pytest.mark.parametrize("language", PAGES)
def test_samples(language, root, start, classpath, tmp_path):
    printed = ""
    for page in samples(root, language):
        planner = start("serve")
        for sample in page:
            sample = sample.replace("localhost:50051", planner.address)
            if language == "java":
                (tmp_path / "Sample.java").write_text(as_program(sample), "utf-8")
                command = ["java", "-Dfile.encoding=UTF-8", "-cp", classpath, tmp_path / "Sample.java"]
            else:
                command = [sys.executable, "-c", sample]
            printed += subprocess.check_output(command, cwd=root, encoding="utf-8")
    assert "Azuri costs 14 dollars.\n" in printed
    assert 'UNKNOWN_LABEL ["price"' in printed
