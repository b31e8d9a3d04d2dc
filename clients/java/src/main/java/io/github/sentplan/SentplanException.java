package io.github.sentplan;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.BadRequest;
import com.google.rpc.ErrorInfo;
import io.github.sentplan.v1.Error;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** A call, or one item of a batch, failed. The common status codes each have a subclass. */
@SuppressWarnings("serial")
public class SentplanException extends RuntimeException {
    private static final Pattern INDEX = Pattern.compile("(?<=examples\\[)\\d+");

    private final Error error;
    private final Map<String, String> violations = new LinkedHashMap<>();

    private SentplanException(Error error) {
        super(error.getMessage());
        this.error = error;
    }

    /** The gRPC status code. */
    public Status.Code code() {
        return Status.fromCodeValue(error.getCode()).getCode();
    }

    /** A constant to branch on, such as {@code UNKNOWN_LABEL}. Empty if the failure did not come from sentplan. */
    public String reason() {
        return error.getReason();
    }

    /** The particulars, such as {@code label}, {@code nearest}, {@code line} and {@code column}. */
    public Map<String, String> metadata() {
        return error.getMetadataMap();
    }

    /** What is wrong with each of the first bad items, by where it is. */
    public Map<String, String> violations() {
        return Collections.unmodifiableMap(violations);
    }

    static SentplanException of(Error error) {
        switch (Status.fromCodeValue(error.getCode()).getCode()) {
            case INVALID_ARGUMENT:
            case OUT_OF_RANGE:
                return new InvalidArgument(error);
            case NOT_FOUND:
                return new NotFound(error);
            case ALREADY_EXISTS:
                return new AlreadyExists(error);
            case FAILED_PRECONDITION:
                return new FailedPrecondition(error);
            case ABORTED:
                return new Aborted(error);
            case UNAUTHENTICATED:
                return new Unauthenticated(error);
            case PERMISSION_DENIED:
                return new PermissionDenied(error);
            case RESOURCE_EXHAUSTED:
                return new ResourceExhausted(error);
            case UNAVAILABLE:
                return new Unavailable(error);
            case DEADLINE_EXCEEDED:
                return new DeadlineExceeded(error);
            case CANCELLED:
                return new Cancelled(error);
            default:
                return new SentplanException(error);
        }
    }

    static SentplanException of(Error error, Map<String, String> violations) {
        SentplanException exception = of(error);
        exception.violations.putAll(violations);
        return exception;
    }

    static SentplanException of(Status status, Metadata trailers) {
        String message = status.getDescription() == null ? status.getCode().name() : status.getDescription();
        Error.Builder error = Error.newBuilder().setCode(status.getCode().value()).setMessage(message);
        Map<String, String> violations = new LinkedHashMap<>();
        Throwable cause = status.getCause();
        try {
            for (Any detail : StatusProto.fromStatusAndTrailers(status, trailers).getDetailsList()) {
                if (detail.is(ErrorInfo.class)) {
                    ErrorInfo info = detail.unpack(ErrorInfo.class);
                    error.setReason(info.getReason()).putAllMetadata(info.getMetadataMap());
                } else if (detail.is(BadRequest.class)) {
                    for (BadRequest.FieldViolation it : detail.unpack(BadRequest.class).getFieldViolationsList()) {
                        violations.put(it.getField(), it.getDescription());
                    }
                }
            }
        } catch (InvalidProtocolBufferException | IllegalArgumentException malformedDetails) {
            cause = malformedDetails;
        }
        SentplanException exception = of(error.build(), violations);
        exception.initCause(cause);
        return exception;
    }

    /** This refusal of a batch of examples, with its indices counted from the first of all batches. */
    SentplanException renumbered(int start) {
        Map<String, String> shifted = new LinkedHashMap<>();
        violations.forEach((field, description) -> shifted.put(shift(field, start), description));
        return of(error.toBuilder().setMessage(shift(getMessage(), start)).build(), shifted);
    }

    private static String shift(String text, int start) {
        return INDEX.matcher(text).replaceFirst(index -> String.valueOf(Integer.parseInt(index.group()) + start));
    }

    /** A plan, an example, a file or an option is wrong or too large. */
    public static final class InvalidArgument extends SentplanException {
        private InvalidArgument(Error error) {
            super(error);
        }
    }

    /** There is no such model, run or grammar. */
    public static final class NotFound extends SentplanException {
        private NotFound(Error error) {
            super(error);
        }
    }

    /** The model's name is taken. */
    public static final class AlreadyExists extends SentplanException {
        private AlreadyExists(Error error) {
            super(error);
        }
    }

    /** The model or the server is in no state for this call. */
    public static final class FailedPrecondition extends SentplanException {
        private FailedPrecondition(Error error) {
            super(error);
        }
    }

    /** The model is no longer at the expected revision, or a realizer lost its worker. */
    public static final class Aborted extends SentplanException {
        private Aborted(Error error) {
            super(error);
        }
    }

    /** The token is missing or wrong. */
    public static final class Unauthenticated extends SentplanException {
        private Unauthenticated(Error error) {
            super(error);
        }
    }

    /** The token is read-only. */
    public static final class PermissionDenied extends SentplanException {
        private PermissionDenied(Error error) {
            super(error);
        }
    }

    /** The server is out of room or time. */
    public static final class ResourceExhausted extends SentplanException {
        private ResourceExhausted(Error error) {
            super(error);
        }
    }

    /** The server could not be reached, even after retries. */
    public static final class Unavailable extends SentplanException {
        private Unavailable(Error error) {
            super(error);
        }
    }

    /** The timeout passed. A change may still have taken effect. */
    public static final class DeadlineExceeded extends SentplanException {
        private DeadlineExceeded(Error error) {
            super(error);
        }
    }

    /** The call was cancelled, or its thread was interrupted and still has its interrupt status. */
    public static final class Cancelled extends SentplanException {
        private Cancelled(Error error) {
            super(error);
        }
    }
}
