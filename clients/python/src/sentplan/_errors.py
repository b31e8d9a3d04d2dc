"""Failed calls as exceptions."""

import re
from collections.abc import Mapping
from typing import Any

import grpc
from google.rpc import error_details_pb2, status_pb2

from sentplan.v1.error_pb2 import Error


class SentplanError(Exception):
    """A call, or one item of a batch, failed.

    Attributes:
        code: The gRPC status code.
        reason: A constant to branch on, such as `UNKNOWN_LABEL`. Empty if the failure did not come from sentplan.
        metadata: The particulars, such as `label`, `nearest`, `line` and `column`.
        violations: What is wrong with each of the first bad items, by where it is.
    """

    def __init__(
        self,
        message: str,
        code: grpc.StatusCode = grpc.StatusCode.UNKNOWN,
        reason: str = "",
        metadata: Mapping[str, str] | None = None,
        violations: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.reason = reason
        self.metadata = dict(metadata or {})
        self.violations = dict(violations or {})


class InvalidArgumentError(SentplanError):
    """A plan, an example, a file or an option is wrong or too large."""


class NotFoundError(SentplanError):
    """There is no such model, run or grammar."""


class AlreadyExistsError(SentplanError):
    """The model's name is taken."""


class FailedPreconditionError(SentplanError):
    """The model or the server is in no state for this call."""


class AbortedError(SentplanError):
    """The model is no longer at the expected revision, or a realizer lost its worker."""


class UnauthenticatedError(SentplanError):
    """The token is missing or wrong."""


class PermissionDeniedError(SentplanError):
    """The token is read-only."""


class ResourceExhaustedError(SentplanError):
    """The server is out of room or time."""


class UnavailableError(SentplanError):
    """The server could not be reached, even after retries."""


class DeadlineExceededError(SentplanError):
    """The timeout passed. A change may still have taken effect."""


_TYPES = {
    grpc.StatusCode.INVALID_ARGUMENT: InvalidArgumentError,
    grpc.StatusCode.OUT_OF_RANGE: InvalidArgumentError,
    grpc.StatusCode.NOT_FOUND: NotFoundError,
    grpc.StatusCode.ALREADY_EXISTS: AlreadyExistsError,
    grpc.StatusCode.FAILED_PRECONDITION: FailedPreconditionError,
    grpc.StatusCode.ABORTED: AbortedError,
    grpc.StatusCode.UNAUTHENTICATED: UnauthenticatedError,
    grpc.StatusCode.PERMISSION_DENIED: PermissionDeniedError,
    grpc.StatusCode.RESOURCE_EXHAUSTED: ResourceExhaustedError,
    grpc.StatusCode.UNAVAILABLE: UnavailableError,
    grpc.StatusCode.DEADLINE_EXCEEDED: DeadlineExceededError,
}
_CODES = {code.value[0]: code for code in grpc.StatusCode}


def from_item(error: Error) -> SentplanError:
    code = _CODES.get(error.code, grpc.StatusCode.UNKNOWN)
    return _TYPES.get(code, SentplanError)(error.message, code, error.reason, error.metadata)


def from_call(error: grpc.RpcError) -> SentplanError:
    info, bad_request = error_details_pb2.ErrorInfo(), error_details_pb2.BadRequest()
    trailers: Any = error.trailing_metadata() or ()
    for key, value in trailers:
        if key == "grpc-status-details-bin":
            for detail in status_pb2.Status.FromString(value).details:
                # Each takes only a detail of its own type.
                detail.Unpack(info)
                detail.Unpack(bad_request)
    violations = {violation.field: violation.description for violation in bad_request.field_violations}
    code = error.code()
    return _TYPES.get(code, SentplanError)(error.details() or code.name, code, info.reason, info.metadata, violations)


def renumbered(error: SentplanError, start: int) -> SentplanError:
    """The error of a batch of examples, with its indices counted from the first of all batches."""

    def shift(text: str) -> str:
        return re.sub(r"examples\[(\d+)]", lambda match: f"examples[{int(match[1]) + start}]", text, count=1)

    violations = {shift(field): description for field, description in error.violations.items()}
    return type(error)(shift(str(error)), error.code, error.reason, error.metadata, violations)
