package io.github.sentplan;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.github.sentplan.v1.CancelRunRequest;
import io.github.sentplan.v1.CancelRunResponse;
import io.github.sentplan.v1.PlannerServiceGrpc;
import io.github.sentplan.v1.Run;
import io.github.sentplan.v1.TrainRequest;
import io.github.sentplan.v1.TrainResponse;
import io.github.sentplan.v1.WatchRunRequest;
import io.github.sentplan.v1.WatchRunResponse;
import io.grpc.CallOptions;
import io.grpc.Context;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/** Starts, follows and cancels the runs of one model. */
final class Runs {
    private final Transport transport;
    private final String model;

    Runs(Transport transport, String model) {
        this.transport = transport;
        this.model = model;
    }

    CompletableFuture<Run> train(TrainRequest.Builder request, ProgressListener listener) {
        // Starting is not cancellable, since the run could not then be stopped by its id.
        CompletableFuture<Long> id = start(request.setModel(model).setRequestId(Transport.requestId()).build());
        CompletableFuture<Run> end = Futures.cancellable(() -> {
            Context context = Context.current();
            return id.thenComposeAsync(new Watch(listener, true)::follow, context::run);
        });
        end.whenComplete((run, failure) -> {
            if (end.isCancelled() || failure instanceof TimeoutException) {
                id.thenAcceptAsync(this::cancel, Context.ROOT::run);
            }
        });
        return end;
    }

    CompletableFuture<Run> watch(ProgressListener listener) {
        return Futures.cancellable(() -> new Watch(listener, false).follow(0));
    }

    CompletableFuture<Run> cancel(long id) {
        CancelRunRequest request = CancelRunRequest.newBuilder().setModel(model).setRunId(id).build();
        return transport.call(PlannerServiceGrpc.getCancelRunMethod(), request, CancelRunResponse::getRun);
    }

    private CompletableFuture<Long> start(TrainRequest request) {
        CallOptions options = transport.options();
        Run.Builder first = Run.newBuilder();
        Predicate<TrainResponse> takeFirst = response -> {
            first.mergeFrom(response.getRun());
            return false;
        };
        return transport.new Retries(options.getDeadline())
                .of(() -> transport.stream(PlannerServiceGrpc.getTrainMethod(), List.of(request), options, takeFirst))
                .thenApply(end -> first.getId());
    }

    /** Follows a run to its end, and attaches again where its stream drops. */
    private final class Watch {
        private final WatchRunRequest.Builder rest = WatchRunRequest.newBuilder().setModel(model);
        private final Transport.Retries retries = transport.new Retries(null);
        private final ProgressListener listener;
        private final boolean ownsRun;
        private Run latest;
        private Throwable listenerFailure;

        Watch(ProgressListener listener, boolean ownsRun) {
            this.listener = listener;
            this.ownsRun = ownsRun;
        }

        CompletableFuture<Run> follow(long id) {
            rest.setRunId(id);
            return retries.of(this::attach).thenCompose(end -> outcome());
        }

        private CompletableFuture<Run> outcome() {
            if (listenerFailure != null) {
                CompletableFuture<?> stopped = ownsRun ? cancel(latest.getId()) : completedFuture(null);
                return stopped.handle((run, failure) -> listenerFailure).thenCompose(CompletableFuture::failedFuture);
            }
            return latest.hasError() ? failedFuture(SentplanException.of(latest.getError())) : completedFuture(latest);
        }

        private CompletableFuture<Void> attach() {
            List<WatchRunRequest> request = List.of(rest.build());
            return transport.stream(PlannerServiceGrpc.getWatchRunMethod(), request, CallOptions.DEFAULT, this::hear);
        }

        private boolean hear(WatchRunResponse response) {
            retries.reset();
            latest = response.getRun();
            rest.setRunId(latest.getId());
            if (latest.getProgress().getEpoch() > rest.getAfterEpoch()) {
                rest.setAfterEpoch(latest.getProgress().getEpoch());
                try {
                    listener.onEpoch(latest.getProgress());
                } catch (RuntimeException | Error failure) {
                    listenerFailure = failure;
                }
            }
            return listenerFailure == null;
        }
    }
}
