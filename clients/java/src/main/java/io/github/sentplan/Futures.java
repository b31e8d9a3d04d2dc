package io.github.sentplan;

import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** What {@link CompletableFuture} lacks. */
final class Futures {
    private Futures() {}

    /**
     * A future whose cancellation reaches every call that {@code work} makes. A derived future would not pass it on,
     * but gRPC runs each callback in its call's context, so later stages inherit this one.
     */
    static <T> CompletableFuture<T> cancellable(Supplier<CompletableFuture<T>> work) {
        Context.CancellableContext context = Context.current().withCancellation();
        CompletableFuture<T> result = new CompletableFuture<>();
        // The caller's own stages must not inherit a context that is about to be cancelled.
        Context outside = Context.current();
        context.run(() -> CompletableFuture.completedFuture(null)
                .thenCompose(start -> work.get())
                .whenComplete((value, failure) -> outside.run(() -> {
                    if (failure == null) {
                        result.complete(value);
                    } else {
                        result.completeExceptionally(cause(failure));
                    }
                })));
        result.whenComplete((value, failure) -> context.close());
        return result;
    }

    /** The future's value or, if it fails with an exception of this type, that of {@code recovery}. */
    static <T, E extends Throwable> CompletableFuture<T> recover(
            CompletableFuture<T> future, Class<E> type, Function<E, CompletableFuture<T>> recovery) {
        BiFunction<T, Throwable, CompletableFuture<T>> choice = (value, failure) ->
                type.isInstance(cause(failure)) ? recovery.apply(type.cast(cause(failure))) : future;
        return future.handle(choice).thenCompose(Function.identity());
    }

    static <T> T await(CompletableFuture<T> future) {
        try {
            return future.get();
        } catch (InterruptedException interruption) {
            future.cancel(true);
            Thread.currentThread().interrupt();
            Status status = Status.CANCELLED.withDescription("the thread was interrupted").withCause(interruption);
            throw SentplanException.of(status, new Metadata());
        } catch (ExecutionException failure) {
            Throwable cause = failure.getCause();
            if (cause instanceof SentplanException) {
                // Its own trace shows only gRPC's threads.
                cause.fillInStackTrace();
            }
            if (cause instanceof Error) {
                throw (Error) cause;
            }
            throw cause instanceof RuntimeException ? (RuntimeException) cause : new CompletionException(cause);
        }
    }

    private static Throwable cause(Throwable failure) {
        return failure instanceof CompletionException ? failure.getCause() : failure;
    }
}
