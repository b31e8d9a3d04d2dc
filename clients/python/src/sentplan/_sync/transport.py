# Written by generate.py from _async/transport.py. Do not edit.
"""Sends requests, with the deadline and retries."""

import itertools
import math
import random
import time
import uuid
from collections.abc import Callable, Generator, Iterator
from typing import Any, TypeVar

import grpc
from google.protobuf.message import Message

from sentplan._channel import Channel, Request, StubType
from sentplan._errors import DeadlineExceededError, UnavailableError
from sentplan._options import ConnectionOptions

R = TypeVar("R", bound=Message)
T = TypeVar("T")


def request_id() -> str:
    return str(uuid.uuid4())


class Backoff:
    """Growing pauses, for so many seconds from the first failure."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self.reset()

    def reset(self) -> None:
        self._end: float | None = None
        self._pause = 0.05

    def pause_or_raise(self, error: UnavailableError, deadline: float = math.inf) -> None:
        self._end = self._end or time.monotonic() + self._seconds
        left = self._end - time.monotonic()
        if left <= 0:
            raise error
        time.sleep(max(0, min(left, deadline - time.monotonic(), self._pause * random.uniform(0.5, 1))))
        self._pause = min(2 * self._pause, 1)


class Transport:
    """A call is named by its response: `GenerateResponse` is Generate's.

    Every call may be repeated, so one that is not idempotent must have a `request_id`.
    """

    def __init__(self, stub_type: StubType, address: str, options: ConnectionOptions) -> None:
        self._channel = Channel(stub_type, address, options)
        self._timeout = options.get("timeout")
        self.retry_seconds = options.get("retry_seconds", 10)
        self.before_close: set[Callable[[], None]] = set()

    def close(self) -> None:
        for action in list(self.before_close):
            action()
        self._channel.close()

    def call(self, request: Request, response_type: type[R], repeat: Request | None = None) -> R:
        """The one response of a call. Attempts after the first send `repeat`, if there is one."""
        requests = itertools.chain([request], itertools.repeat(request if repeat is None else repeat))
        response: R = self.retry(lambda left: self._channel.call(_method(response_type), next(requests), left))
        return response

    def collect(self, request: Request, response_type: type[R]) -> list[R]:
        """All the responses of a call that streams them."""
        return self.retry(lambda left: self._channel.collect(_method(response_type), request, left))

    def stream(self, request: Message, response_type: type[R], timeout: float | None) -> Generator[R, None, None]:
        """The responses of a call as they come, without retries."""
        return self._channel.stream(_method(response_type), request, timeout)

    def pages(self, request: Any, response_type: type[R]) -> Iterator[R]:
        """Each page of a list."""
        request.page_size = 1000
        while True:
            page: Any = self.call(request, response_type)
            yield page
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def retry(self, attempt: Callable[[float | None], T]) -> T:
        """Makes attempts, each with the seconds that are left, until one is answered."""
        backoff = Backoff(self.retry_seconds)
        deadline = math.inf if self._timeout is None else time.monotonic() + self._timeout
        while True:
            try:
                return attempt(None if self._timeout is None else deadline - time.monotonic())
            except UnavailableError as error:
                backoff.pause_or_raise(error, deadline)
                # gRPC fails at once while it has no connection, however long ago the deadline passed.
                if time.monotonic() >= deadline:
                    message = f"the timeout passed while the server was unavailable: {error}"
                    raise DeadlineExceededError(message, grpc.StatusCode.DEADLINE_EXCEEDED) from None


def _method(response_type: type[Message]) -> str:
    return response_type.__name__.removesuffix("Response")
