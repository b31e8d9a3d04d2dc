package io.github.sentplan;

import static io.github.sentplan.Server.PRICES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(120)
class ConnectionTest {
    @RegisterExtension
    static final Server SERVER = new Server();

    @Test
    void lostAnswersAreAskedForAgainAndNothingIsDoneTwice() {
        ConnectionOptions options = new ConnectionOptions().channel(builder -> builder.intercept(new Lossy()));
        try (PlannerClient client = PlannerClient.connect(SERVER.address, options)) {
            ModelClient model = client.createModel("lossy");
            assertEquals(List.of(1L, 2L, 3L), model.addExamples(PRICES));
            List<Integer> epochs = new ArrayList<>();
            assertEquals(1, model.train(3, progress -> epochs.add(progress.getEpoch())).getId());
            assertEquals(List.of(1, 2, 3), epochs);
            assertEquals(3, model.copy("lossy-copy").describe().getExampleCount());
            model.delete(false);
            assertThrows(SentplanException.NotFound.class, () -> SERVER.client.model("lossy").delete(false));
        }
    }

    @Test
    void aSilentServerMeetsTheDeadline() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
                PlannerClient client = PlannerClient.connect("127.0.0.1:" + silent.getLocalPort())) {
            ModelClient model = client.model("m").withTimeout(Duration.ofMillis(200));
            assertThrows(SentplanException.DeadlineExceeded.class, model::describe);
        }
    }

    @Test
    void theTimeoutEndsTheRetries() throws IOException {
        ConnectionOptions options = new ConnectionOptions().retryFor(Duration.ofHours(1));
        try (Socket unheard = new Socket()) {
            unheard.bind(new InetSocketAddress("127.0.0.1", 0));
            try (PlannerClient client = PlannerClient.connect("127.0.0.1:" + unheard.getLocalPort(), options)) {
                ModelClient model = client.model("m").withTimeout(Duration.ofMillis(300));
                assertThrows(SentplanException.DeadlineExceeded.class, model::describe);
            }
        }
    }

    /** Of every two calls, the first reaches the server and seems to fail at its first answer. */
    private static final class Lossy implements ClientInterceptor {
        private final AtomicInteger calls = new AtomicInteger();

        @Override
        public <Q, R> ClientCall<Q, R> interceptCall(MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
            ClientCall<Q, R> call = next.newCall(method, options);
            return calls.getAndIncrement() % 2 == 1 ? call : new SimpleForwardingClientCall<>(call) {
                @Override
                public void start(Listener<R> listener, Metadata headers) {
                    super.start(new SimpleForwardingClientCallListener<>(listener) {
                        @Override
                        public void onMessage(R lost) {
                            call.cancel("lost", null);
                        }

                        @Override
                        public void onClose(Status status, Metadata trailers) {
                            super.onClose(Status.UNAVAILABLE, new Metadata());
                        }
                    }, headers);
                }
            };
        }
    }
}
