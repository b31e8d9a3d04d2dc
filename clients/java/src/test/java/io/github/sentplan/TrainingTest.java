package io.github.sentplan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.sentplan.v1.Progress;
import io.github.sentplan.v1.Run;
import io.github.sentplan.v1.RunState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(120)
class TrainingTest {
    @RegisterExtension
    static final Server SERVER = new Server();

    private static final int ENDLESS = 100_000;

    private final ModelClient model = SERVER.pricesModel();

    @Test
    void theListenerHearsOfEachEpoch() {
        List<Integer> epochs = new ArrayList<>();
        assertEquals(RunState.RUN_STATE_SUCCEEDED, model.train(3, it -> epochs.add(it.getEpoch())).getState());
        assertEquals(List.of(1, 2, 3), epochs);
    }

    @Test
    void cancellingTheFutureCancelsTheRun() {
        CompletableFuture<Progress> first = new CompletableFuture<>();
        CompletableFuture<Run> run = model.trainAsync(ENDLESS, first::complete);
        first.join();
        run.cancel(true);
        assertEquals(RunState.RUN_STATE_CANCELLED, model.watchRun(progress -> {}).getState());
    }

    @Test
    void anInterruptCancelsTheRunThoughTheClientThenCloses() {
        Thread caller = Thread.currentThread();
        ProgressListener interrupt = progress -> {
            if (progress.getEpoch() == 1) {
                caller.interrupt();
            }
        };
        try (PlannerClient client = PlannerClient.connect(SERVER.address)) {
            assertThrows(SentplanException.Cancelled.class, () -> client.model(model.name()).train(ENDLESS, interrupt));
        }
        assertTrue(Thread.interrupted());
        assertEquals(RunState.RUN_STATE_CANCELLED, model.watchRun(progress -> {}).getState());
    }

    @Test
    void aListenerThatThrowsCancelsOnlyItsOwnRun() {
        ProgressListener failing = progress -> {
            throw new IllegalStateException();
        };
        assertThrows(IllegalStateException.class, () -> model.train(ENDLESS, failing));
        assertEquals(RunState.RUN_STATE_CANCELLED, model.describe().getRun().getState());

        CompletableFuture<Progress> first = new CompletableFuture<>();
        CompletableFuture<Run> run = model.trainAsync(ENDLESS, first::complete);
        first.join();
        assertThrows(IllegalStateException.class, () -> model.watchRun(failing));
        assertEquals(RunState.RUN_STATE_RUNNING, model.describe().getRun().getState());
        model.cancelRun();
        assertEquals(RunState.RUN_STATE_CANCELLED, run.join().getState());
    }
}
