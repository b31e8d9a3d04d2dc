"""Python and Java against one planner."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import pytest
import trustme

import sentplan
from sentplan.v1.training_pb2 import RUN_STATE_CANCELLED, RUN_STATE_RUNNING

ENDLESS = 100_000
PLAN = "justify(best(place=Azuri), price(place=Azuri, dollars=14))"


@pytest.fixture
def model(python, restaurants):
    model = python.create_model("r", learn_from="text")
    model.add_examples(python.read_corpus(restaurants / "train.jsonl").examples[:200])
    return model


def test_java_generates_while_python_trains_and_then_both_agree(model, java, restaurants):
    for progress in model.train(epochs=ENDLESS):
        [text] = java("generate", "r", PLAN)
        assert "Azuri" in text and "14" in text
        assert model.describe().run.state == RUN_STATE_RUNNING
        if progress.epoch == 5:
            break
    plans = (restaurants / "unseen.txt").read_text("utf-8").splitlines()
    assert [java("generate", "r", plan) for plan in plans] == [[it.text] for it in model.batch_generate(plans)]


def test_each_sees_what_the_other_adds_in_any_script(python, model, java):
    assert java("generate", "r", "greet(name=Zoë)")[1] == "UNKNOWN_LABEL"
    model.add_examples([{"plan": {"greet": {"name": "Jürgen"}}, "text": "Grüß dich, Jürgen."}])
    assert java("generate", "r", "greet(name=Zoë 𠮷田)") == ["Grüß dich, Zoë 𠮷田."]
    japanese = python.create_model("j")
    java("add", "j", "閉店(店=さくら)", "さくらは閉店しました。")
    assert japanese.generate("閉店(店=𠮷野)").text == "𠮷野は閉店しました。"


@pytest.mark.parametrize("name, plan", [("r", "price(place=Noé"), ("r", "prïce(place=Azuri)"), ("absent", PLAN)])
def test_both_get_the_same_error(python, model, java, name, plan):
    with pytest.raises(sentplan.SentplanError) as caught:
        python.model(name).generate(plan)
    error = caught.value
    metadata = ", ".join(f"{key}={value}" for key, value in sorted(error.metadata.items()))
    assert error.reason and java("generate", name, plan) == [
        error.code.name,
        error.reason,
        str(error),
        f"{{{metadata}}}",
    ]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_both_carry_on_when_the_planner_restarts(planner, model, java, ending):
    training, heard = model.train(epochs=ENDLESS), SimpleQueue()
    with ThreadPoolExecutor() as pool:
        following = pool.submit(lambda: [heard.put(progress.epoch) or progress.epoch for progress in training])
        try:
            java("watch", "r")
            before = model.describe().run.progress.epoch
            with planner.process:
                planner.process.send_signal(ending)
            answers = [pool.submit(java, "generate", "r", PLAN), pool.submit(lambda: [model.generate(PLAN).text])]
            planner.start()
            assert all("Azuri" in answer.result()[0] for answer in answers)
            resumed = max(before, model.describe().run.progress.epoch)
            while heard.get(timeout=60) < resumed + 20:
                pass
        finally:
            model.cancel_run()
    state, java_epochs = java("watched")
    assert (state, training.run.state) == ("RUN_STATE_CANCELLED", RUN_STATE_CANCELLED)
    for epochs in [following.result(), json.loads(java_epochs)]:
        assert epochs == sorted(set(epochs)) and epochs[0] == 1 and epochs[-1] == model.describe().epoch


def test_java_with_tls_and_tokens(start, start_java, tmp_path):
    authority, ca, other, pem = trustme.CA(), tmp_path / "ca.pem", tmp_path / "other.pem", tmp_path / "server.pem"
    authority.cert_pem.write_to_path(ca)
    trustme.CA().cert_pem.write_to_path(other)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    planner = start("serve", f"--tls-cert={pem}", f"--tls-key={pem}", "--read-write-token=secret")
    for trusted, token, code in [
        (ca, "secret", "NOT_FOUND"),
        (ca, "x", "UNAUTHENTICATED"),
        (other, "secret", "UNAVAILABLE"),
    ]:
        assert start_java(planner.address, trusted, token)("generate", "absent", PLAN)[0] == code
