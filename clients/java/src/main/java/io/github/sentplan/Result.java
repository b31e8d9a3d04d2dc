package io.github.sentplan;

import io.github.sentplan.v1.Error;
import java.util.Optional;

/**
 * What became of one item of a batch.
 *
 * @param <T> what the item gives if it succeeds
 */
public final class Result<T> {
    private final T value;
    private final SentplanException error;

    /** A success unless the wire's {@code error} is set. */
    Result(T value, Error error) {
        this.value = value;
        this.error = error.getCode() == 0 ? null : SentplanException.of(error);
    }

    /** The value. Throws the item's error if it failed. */
    public T get() {
        if (error != null) {
            throw error;
        }
        return value;
    }

    /** Why the item failed, if it did. */
    public Optional<SentplanException> error() {
        return Optional.ofNullable(error);
    }

    @Override
    public String toString() {
        return String.valueOf(error == null ? value : error);
    }
}
