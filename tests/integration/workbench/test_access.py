"""Tokens, and other sites."""

import http.client
import json
from urllib.parse import urlsplit

from playwright.sync_api import expect

from .steps import button, photograph, prices, upload


def test_the_page_asks_for_the_token_that_a_call_needs_and_says_what_was_wrong(page, serve, tmp_path):
    def give(token):
        page.get_by_label("Token", exact=True).fill(token)
        page.keyboard.press("Enter")

    page.goto(serve("--read-only-token=reader", "--read-write-token=writer").url)
    expect(page.get_by_role("dialog", name="needs a valid token")).to_be_visible()
    expect(page.locator("#sign-in-fault")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(button(page, "Give a token…")).to_be_focused()
    page.keyboard.press("Enter")
    give("wrong")
    expect(page.locator("#sign-in-fault")).to_contain_text("did not accept")
    photograph(page, "token")
    give("reader")
    expect(page.locator("#locked")).to_be_hidden()

    # More than the sockets' buffers hold, so the browser is still sending when the server has made up its mind.
    (large := tmp_path / "large.jsonl").write_bytes(b" " * (32 << 20) + json.dumps(prices()[0]).encode())
    page.get_by_label("Examples", exact=True).set_input_files(large)
    button(page, "Train").click()
    expect(page.get_by_role("dialog", name="needs a read-write token")).to_contain_text("may only read")
    page.keyboard.press("Escape")
    expect(page.locator("#problem")).to_contain_text("read-write token")
    upload(page, "prices.jsonl", prices())
    give("writer")
    expect(page.locator("#run-state")).to_contain_text("Trained for")


def test_only_its_own_page_may_call_it(planner):
    own = urlsplit(planner.url).netloc

    def send(method, path, body=None, **headers):
        connection = http.client.HTTPConnection(own)
        connection.request(method, path, body, headers)
        with connection.getresponse() as response:
            return response.status, response.read().decode(), response.headers

    create = ("POST", "/api/CreateModel", '{"model": "m"}')
    for headers in [
        {},
        {"Origin": "null"},
        {"Origin": "http://site.example"},
        {"Origin": "http://127.0.0.1"},
        {"Origin": "http://site.example", "Host": "site.example"},
    ]:
        for path in [create[1], "/uploads/1", "/rows", "/describe", "/outline"]:
            assert send("POST", path, create[2], **headers)[0] == 403, headers
    assert send("GET", "/", Host="localhost.site.example")[0] == 403
    assert "default-src 'none'" in send("GET", "/", Host="localhost:8000")[2]["Content-Security-Policy"]

    # The name is still free, so none of the calls above got through.
    assert json.loads(send(*create, Origin=f"http://{own}")[1])["message"]["model"]["name"] == "m"
    for path, body, code in [
        ("/api/GetModel", "{", 3),
        ("/api/GetModel", '{"x": 1}', 3),
        ("/api/Nothing", "{}", 12),
        ("/uploads/1", "{}\n", 3),
        ("/uploads/unknown/watch", "", 10),
        ("/rows", "", 3),
        ("/describe", "", 3),
        ("/outline", "{}", 3),
    ]:
        last_line = send("POST", path, body, Origin=f"http://{own}")[1].splitlines()[-1]
        assert json.loads(last_line)["error"]["code"] == code
