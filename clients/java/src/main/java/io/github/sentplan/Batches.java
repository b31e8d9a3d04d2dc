package io.github.sentplan;

import com.google.protobuf.MessageLite;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** Splits things into parts that each fit one request. */
final class Batches {
    static final int MAX_ITEMS = 1000;
    private static final int MAX_OUTPUTS = 10_000;
    private static final int MAX_BYTES = 2 << 20;

    private Batches() {}

    static <T extends MessageLite> List<List<T>> of(Iterable<T> messages) {
        return of(messages, 1);
    }

    /** For requests that ask for {@code nBest} outputs for each message. */
    static <T extends MessageLite> List<List<T>> of(Iterable<T> messages, int nBest) {
        return split(messages, Math.min(MAX_ITEMS, MAX_OUTPUTS / Math.max(nBest, 1)), MessageLite::getSerializedSize);
    }

    /** There is always one batch, so that even an empty call is checked. */
    static <T> List<List<T>> split(Iterable<T> items, int most, ToIntFunction<T> bytes) {
        List<List<T>> batches = new ArrayList<>();
        List<T> batch = new ArrayList<>();
        long size = 0;
        for (T item : items) {
            if (!batch.isEmpty() && (batch.size() >= most || size + bytes.applyAsInt(item) > MAX_BYTES)) {
                batches.add(batch);
                batch = new ArrayList<>();
                size = 0;
            }
            batch.add(item);
            size += bytes.applyAsInt(item);
        }
        batches.add(batch);
        return batches;
    }

    static <A, B> List<B> map(List<A> items, Function<A, B> function) {
        return items.stream().map(function).collect(Collectors.toList());
    }
}
