import contextlib
import socket
import threading
import uuid

import pytest

import sentplan

PRICES = [
    {"plan": f"price(place={place}, dollars={dollars})", "text": f"{place} costs {dollars} dollars."}
    for place, dollars in [("Komodo", 29), ("Dojo", 12), ("Lark", 40), ("Osprey", 33)]
]


@pytest.fixture(scope="session")
def server():
    with sentplan.start_server() as server:
        yield server


@pytest.fixture
def client(server):
    with server.connect() as client:
        yield client


@pytest.fixture
def name():
    return str(uuid.uuid4())


@pytest.fixture
def prices():
    return list(PRICES)


@pytest.fixture
def model(client, name):
    model = client.create_model(name)
    model.add_examples(PRICES)
    yield model
    model.delete(allow_missing=True)


class Relay:
    """Passes connections on to a server, until it is told to break them."""

    def __init__(self, address):
        host, port = address.rsplit(":", 1)
        self._target = (host, int(port))
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.lose_answers = False
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        sockets, self._sockets = self._sockets, []
        self.lose_answers = False
        for connection in sockets:
            with contextlib.suppress(OSError), connection:
                connection.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        while True:
            near, _ = self._listener.accept()
            far = socket.create_connection(self._target)
            self._sockets += [near, far]
            for ends in [(near, far, False), (far, near, True)]:
                threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, sink, are_answers):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                if not (are_answers and self.lose_answers):
                    sink.sendall(data)


@pytest.fixture
def relay(server):
    relay = Relay(server.address)
    yield relay
    relay.cut()
