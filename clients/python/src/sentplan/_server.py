"""A private server for notebooks and tests."""

import atexit
import os
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Sequence

from typing_extensions import Self

from sentplan._inputs import FilePath
from sentplan._sync.planner import PlannerClient, connect

_ANNOUNCEMENT = "listening on "


class LocalServer:
    """A planner that `start_server` started. It stops at `close`, at the end of a `with` block, or when Python exits.

    Attributes:
        address: Where it listens, on loopback.
        token: The random token without which it answers no call.
    """

    def __init__(self, process: subprocess.Popen[str], address: str, token: str) -> None:
        self._process = process
        self.address = address
        self.token = token
        atexit.register(self.close)

    def connect(self) -> PlannerClient:
        """A blocking client of this server."""
        return connect(self.address, token=self.token, channel_options={"grpc.enable_http_proxy": 0})

    def close(self) -> None:
        """Stops the server, and waits for it."""
        atexit.unregister(self.close)
        with self._process:
            self._process.terminate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def start_server(
    *, data_dir: FilePath | None = None, binary: FilePath | None = None, arguments: Sequence[str] = ()
) -> LocalServer:
    """Starts a planner on a free loopback port.

    Args:
        data_dir: Where to keep the models. Without it, they end with the server.
        binary: The program. The default is `SENTPLAN_BINARY`, or else `sentplan` on the PATH.
        arguments: More flags for `sentplan serve`.
    """
    wanted = os.fspath(binary or os.environ.get("SENTPLAN_BINARY", "sentplan"))
    program = shutil.which(wanted)
    if program is None:
        raise FileNotFoundError(
            f"cannot find the program {wanted!r}; install it with `cargo install`, or pass `binary`"
        )
    command = [program, "serve", "--listen=127.0.0.1:0", "--log=warn", *arguments]
    if data_dir is not None:
        command.append(f"--data-dir={os.fspath(data_dir)}")
    elif not any(argument.startswith(("--data-dir", "--models-dir", "--in-memory")) for argument in arguments):
        command.append("--in-memory")
    token = secrets.token_hex()
    # Settings that are meant for another server, such as its data directory, must not reach this one.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SENTPLAN_")}
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            command,
            env=environment | {"SENTPLAN_READ_WRITE_TOKEN": token},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            # Ctrl-C is to cancel a run, not to stop the server.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert process.stdout is not None
        try:
            line = process.stdout.readline()
            if not line.startswith(_ANNOUNCEMENT):
                log.seek(0)
                raise RuntimeError(f"the server did not start: {log.read().decode(errors='replace').strip()}")
        except BaseException:
            with process:
                process.kill()
            raise
    return LocalServer(process, line.removeprefix(_ANNOUNCEMENT).strip(), token)
