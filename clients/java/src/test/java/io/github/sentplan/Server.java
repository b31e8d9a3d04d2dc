package io.github.sentplan;

import io.github.sentplan.v1.Example;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A real planner, for the tests of one class. */
final class Server implements BeforeAllCallback, AfterAllCallback {
    static final List<Example> PRICES = List.of(example("Komodo", 29), example("Dojo", 12), example("Lark", 40));

    private Process process;
    String address;
    PlannerClient client;

    static TextPlan price(String place, Object dollars) {
        return TextPlan.of(PlanNode.node("price").with("place", place).with("dollars", dollars));
    }

    static Example example(String place, int dollars) {
        return price(place, dollars).toExample(place + " costs " + dollars + " dollars.");
    }

    ModelClient emptyModel() {
        return client.createModel(UUID.randomUUID().toString());
    }

    ModelClient pricesModel() {
        ModelClient model = emptyModel();
        model.addExamples(PRICES);
        return model;
    }

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        String binary = Objects.requireNonNullElse(System.getenv("SENTPLAN_BINARY"), "sentplan");
        ProcessBuilder builder = new ProcessBuilder(binary, "serve", "--in-memory", "--listen=127.0.0.1:0", "--log=error");
        builder.environment().keySet().removeIf(name -> name.startsWith("SENTPLAN_"));
        process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        BufferedReader output =
                new BufferedReader(new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8));
        address = output.readLine().replace("listening on ", "");
        client = PlannerClient.connect(address);
    }

    @Override
    public void afterAll(ExtensionContext context) throws InterruptedException {
        client.close();
        process.destroy();
        process.waitFor();
    }
}
