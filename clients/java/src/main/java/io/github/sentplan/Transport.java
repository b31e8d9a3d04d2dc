package io.github.sentplan;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Sends requests, with the deadline and retries. A request that is not idempotent must have a request id. */
final class Transport {
    private final ManagedChannel channel;
    private final Duration timeout;
    private final Duration retryFor;

    Transport(String address, ConnectionOptions options) {
        this(options.open(address), options.timeout, options.retryFor);
    }

    private Transport(ManagedChannel channel, Duration timeout, Duration retryFor) {
        this.channel = channel;
        this.timeout = timeout;
        this.retryFor = retryFor;
    }

    static String requestId() {
        return UUID.randomUUID().toString();
    }

    Transport withTimeout(Duration timeout) {
        return new Transport(channel, timeout, retryFor);
    }

    /** The options of a request that starts now. */
    CallOptions options() {
        return CallOptions.DEFAULT.withDeadline(timeout == null ? null : after(timeout));
    }

    /** What {@code result} makes of the one response to a request. */
    <Q, R, T> CompletableFuture<T> call(MethodDescriptor<Q, R> method, Q request, Function<R, T> result) {
        return collect(method, List.of(request), responses -> result.apply(responses.get(0)));
    }

    /** A call whose response is of no use, and whose attempts after the first send {@code repeat}. */
    <Q, R> CompletableFuture<Void> callRepeating(MethodDescriptor<Q, R> method, Q request, Q repeat) {
        CallOptions options = options();
        AtomicReference<Q> next = new AtomicReference<>(request);
        return Futures.cancellable(() -> new Retries(options.getDeadline())
                .of(() -> stream(method, List.of(next.getAndSet(repeat)), options, response -> true)));
    }

    /** What {@code result} makes of all the responses to a stream of requests. */
    <Q, R, T> CompletableFuture<T> collect(
            MethodDescriptor<Q, R> method, List<Q> requests, Function<List<R>, T> result) {
        CallOptions options = options();
        Supplier<CompletableFuture<List<R>>> attempt = () -> {
            List<R> responses = new ArrayList<>();
            return stream(method, requests, options, responses::add).thenApply(end -> responses);
        };
        return Futures.cancellable(() -> new Retries(options.getDeadline()).of(attempt).thenApply(result));
    }

    /** The items of the response to each request. The requests are sent one after another. */
    <Q, R, T> CompletableFuture<List<T>> inTurn(
            MethodDescriptor<Q, R> method, List<Q> requests, Function<R, List<T>> items) {
        return inTurn(method, requests, items, 1);
    }

    /** The same, with so many calls under way at once. */
    <Q, R, T> CompletableFuture<List<T>> inTurn(
            MethodDescriptor<Q, R> method, List<Q> requests, Function<R, List<T>> items, int atOnce) {
        return Futures.cancellable(() -> {
            List<T> all = new ArrayList<>();
            CompletableFuture<?> done = CompletableFuture.completedFuture(null);
            Deque<CompletableFuture<?>> turns = new ArrayDeque<>(Collections.nCopies(atOnce, done));
            for (Q request : requests) {
                CompletableFuture<List<T>> answer = turns.remove().thenCompose(free -> call(method, request, items));
                done = done.thenCompose(previous -> answer).thenAccept(all::addAll);
                turns.add(done);
            }
            return done.thenApply(last -> all);
        });
    }

    /** The items of every page of a list. {@code request} is given the page's token. */
    <Q, R, T> CompletableFuture<List<T>> pages(
            MethodDescriptor<Q, R> method,
            Function<String, Q> request,
            Function<R, List<T>> items,
            Function<R, String> nextToken) {
        class Pages {
            private final List<T> all = new ArrayList<>();

            CompletableFuture<List<T>> from(String token) {
                return call(method, request.apply(token), Function.identity()).thenCompose(page -> {
                    all.addAll(items.apply(page));
                    String next = nextToken.apply(page);
                    return next.isEmpty() ? CompletableFuture.completedFuture(all) : from(next);
                });
            }
        }
        return Futures.cancellable(() -> new Pages().from(""));
    }

    /** One attempt at a call, which goes on for as long as {@code onResponse} returns true. */
    <Q, R> CompletableFuture<Void> stream(
            MethodDescriptor<Q, R> method, List<Q> requests, CallOptions options, Predicate<R> onResponse) {
        CompletableFuture<Void> end = new CompletableFuture<>();
        ClientCall<Q, R> call = channel.newCall(method, options);
        ClientCall.Listener<R> listener = new ClientCall.Listener<>() {
            @Override
            public void onMessage(R response) {
                if (onResponse.test(response)) {
                    call.request(1);
                } else {
                    call.cancel("no more is wanted", null);
                    end.complete(null);
                }
            }

            @Override
            public void onClose(Status status, Metadata trailers) {
                if (status.isOk()) {
                    end.complete(null);
                } else {
                    end.completeExceptionally(SentplanException.of(status, trailers));
                }
            }
        };
        call.start(listener, new Metadata());
        requests.forEach(call::sendMessage);
        call.halfClose();
        // Asked for last, so that the listener cannot use the call while this thread does.
        call.request(1);
        return end;
    }

    /** Lets calls in flight finish for a few seconds, and then ends them. */
    void close() {
        // An interrupted caller waits too: the request that cancels its run may be in flight.
        boolean interrupted = Thread.interrupted();
        try {
            channel.shutdown().awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException interruption) {
            interrupted = true;
        }
        channel.shutdownNow();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static Deadline after(Duration duration) {
        return Deadline.after(TimeUnit.NANOSECONDS.convert(duration), TimeUnit.NANOSECONDS);
    }

    /** Repeats an attempt, with growing pauses, for as long as is allowed from its first failure. */
    final class Retries {
        private static final long FIRST_PAUSE_MILLIS = 50;
        private static final long LONGEST_PAUSE_MILLIS = 1000;

        private final Deadline deadline;
        private Deadline end;
        private long pauseMillis = FIRST_PAUSE_MILLIS;

        /** No pause goes past the attempts' own deadline, if they have one. */
        Retries(Deadline deadline) {
            this.deadline = deadline;
        }

        /** The server has answered, so a later failure is a new one. */
        void reset() {
            end = null;
            pauseMillis = FIRST_PAUSE_MILLIS;
        }

        <T> CompletableFuture<T> of(Supplier<CompletableFuture<T>> attempt) {
            Context context = Context.current();
            return Futures.recover(attempt.get(), SentplanException.Unavailable.class, failure -> {
                end = end == null ? after(retryFor) : end;
                if (end.isExpired() || channel.isShutdown()) {
                    throw failure;
                }
                long pause = ThreadLocalRandom.current().nextLong(pauseMillis / 2, pauseMillis);
                if (deadline != null) {
                    pause = Math.min(pause, deadline.timeRemaining(TimeUnit.MILLISECONDS) + 1);
                }
                pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
                // The channel's own pauses grow to two minutes, which would hide a server that is back.
                channel.resetConnectBackoff();
                Executor later = CompletableFuture.delayedExecutor(pause, TimeUnit.MILLISECONDS);
                return CompletableFuture.completedFuture(attempt)
                        .thenComposeAsync(this::of, context.fixedContextExecutor(later));
            });
        }
    }
}
