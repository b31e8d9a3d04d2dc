import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import trustme

import sentplan
import sentplan.aio


def test_a_lost_answer_is_asked_for_again_and_adds_nothing_twice(server, relay, model):
    example = next(model.list_examples())
    with sentplan.connect(relay.address, token=server.token) as client, ThreadPoolExecutor() as pool:
        client.list_models()
        relay.lose_answers = True
        adding = pool.submit(client.model(model.name).add_examples, [example])
        while model.describe().example_count == 4:
            time.sleep(0.01)
        relay.cut()
        assert adding.result().ids == [5]
    assert model.describe().example_count == 5


def test_a_deletion_whose_answer_is_lost_succeeds(server, relay, client, model):
    with sentplan.connect(relay.address, token=server.token) as relayed, ThreadPoolExecutor() as pool:
        relayed.list_models()
        relay.lose_answers = True
        deleting = pool.submit(relayed.model(model.name).delete)
        while model.name in [other.name for other in client.list_models()]:
            time.sleep(0.01)
        relay.cut()
        assert deleting.result() is None
    with pytest.raises(sentplan.NotFoundError):
        model.delete()


def test_a_silent_server_meets_the_timeout(server, relay):
    relay.lose_answers = True
    client = sentplan.connect(relay.address, token=server.token, timeout=0.2)
    with client, pytest.raises(sentplan.DeadlineExceededError):
        client.list_models()


def test_the_timeout_ends_the_retries():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        client = sentplan.connect(f"127.0.0.1:{unheard.getsockname()[1]}", timeout=0.3, retry_seconds=3600)
        with client, pytest.raises(sentplan.DeadlineExceededError):
            client.list_models()


async def test_a_refused_upload_has_the_servers_error(server, tmp_path):
    (tmp_path / "large").write_bytes(bytes(20 << 20))
    with sentplan.connect(server.address) as client, pytest.raises(sentplan.UnauthenticatedError):
        client.import_model("m", tmp_path / "large")
    async with sentplan.aio.connect(server.address) as client:
        for _ in range(10):
            with pytest.raises(sentplan.UnauthenticatedError):
                await client.import_model("m", tmp_path / "large")


def test_tls_and_tokens(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem := tmp_path / "server.pem")
    with sentplan.start_server(arguments=[f"--tls-cert={pem}", f"--tls-key={pem}", "--read-only-token=r"]) as server:
        with sentplan.connect(server.address, ca=tmp_path / "ca.pem", token="r") as client:
            assert client.list_models() == []
            with pytest.raises(sentplan.PermissionDeniedError):
                client.create_model("m")
        client = sentplan.connect(server.address, ca=tmp_path / "other.pem", token="r", retry_seconds=0.2)
        with client, pytest.raises(sentplan.UnavailableError):
            client.list_models()


def test_a_local_server_keeps_models_only_where_it_is_told_to(tmp_path, monkeypatch):
    monkeypatch.setenv("SENTPLAN_DATA_DIR", str(tmp_path))
    with sentplan.start_server(data_dir=tmp_path) as server, server.connect() as client:
        client.create_model("kept")
    for data_dir, names in [(None, []), (tmp_path, ["kept"])]:
        with sentplan.start_server(data_dir=data_dir) as server, server.connect() as client:
            assert [model.name for model in client.list_models()] == names


def test_a_local_server_that_cannot_start_says_why():
    with pytest.raises(RuntimeError, match="--no-such-flag"):
        sentplan.start_server(arguments=["--no-such-flag"])
    with pytest.raises(FileNotFoundError, match="cargo install"):
        sentplan.start_server(binary="no-such-program")
