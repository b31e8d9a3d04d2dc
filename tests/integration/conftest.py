"""Real processes: the planner, the realizer, and the Java client as a peer of the Python one."""

import os
import re
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

import sentplan

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ["SENTPLAN_BINARY"]


class Service:
    """`sentplan serve` or `sentplan realizer`, on a loopback port that it keeps when it restarts."""

    def __init__(self, *arguments, address="127.0.0.1:0"):
        self._arguments = arguments
        self.address = address
        self.start()

    def start(self):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("SENTPLAN_")}
        command = [BINARY, *self._arguments, f"--listen={self.address}", "--log=warn"]
        self.process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().removeprefix("listening on ").strip()
        assert self.address, f"{command} did not start"

    def stop(self):
        with self.process:
            self.process.terminate()


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start(cleanup):
    def start(*arguments, **options):
        if arguments[0] == "serve" and not any(re.match("--(data|models)-dir", flag) for flag in arguments):
            arguments += ("--in-memory",)
        service = Service(*arguments, **options)
        cleanup.callback(service.stop)
        return service

    return start


@pytest.fixture
def planner(start, tmp_path):
    return start("serve", f"--data-dir={tmp_path / 'data'}", "--checkpoint-seconds=0.2")


@pytest.fixture
def python(planner):
    with sentplan.connect(planner.address, retry_seconds=60) as client:
        yield client


@pytest.fixture(scope="session")
def classpath(tmp_path_factory):
    """The Java client, its dependencies and the peer."""
    folder = tmp_path_factory.mktemp("java")
    maven = ["mvn", "--batch-mode", "--quiet", "compile", "dependency:build-classpath"]
    subprocess.run([*maven, f"-Dmdep.outputFile={folder / 'jars'}"], cwd=ROOT / "clients/java", check=True)
    path = os.pathsep.join([str(folder), str(ROOT / "clients/java/target/classes"), (folder / "jars").read_text()])
    javac = ["javac", "-Xlint:all,-options", "-Werror", "--release=11", "-cp", path, "-d", folder]
    subprocess.run([*javac, Path(__file__).with_name("Peer.java")], check=True)
    return path


@pytest.fixture
def start_java(classpath, cleanup):
    """Starts a peer, and returns a function that gives it a command and returns the cells of its answer."""

    def start_java(*arguments, jars=()):
        command = ["java", "-cp", os.pathsep.join([classpath, *map(str, jars)]), "Peer", *arguments]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        cleanup.enter_context(process)
        cleanup.callback(process.kill)

        def ask(*cells):
            print(*cells, sep="\t", file=process.stdin, flush=True)
            return process.stdout.readline().removesuffix("\n").split("\t")

        return ask

    return start_java


@pytest.fixture
def java(start_java, planner):
    return start_java(planner.address)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def restaurants():
    return ROOT / "examples/restaurants"
