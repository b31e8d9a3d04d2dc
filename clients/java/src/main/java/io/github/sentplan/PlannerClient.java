package io.github.sentplan;

import static io.github.sentplan.Futures.await;

import com.google.protobuf.ByteString;
import io.github.sentplan.v1.CheckExamplesRequest;
import io.github.sentplan.v1.CheckRuleFileRequest;
import io.github.sentplan.v1.CheckRuleFileResponse;
import io.github.sentplan.v1.CreateModelRequest;
import io.github.sentplan.v1.Entity;
import io.github.sentplan.v1.Example;
import io.github.sentplan.v1.GenerateInput;
import io.github.sentplan.v1.ImportModelRequest;
import io.github.sentplan.v1.ListModelsRequest;
import io.github.sentplan.v1.ListModelsResponse;
import io.github.sentplan.v1.Model;
import io.github.sentplan.v1.PlannerServiceGrpc;
import io.github.sentplan.v1.ReadCorpusRequest;
import io.github.sentplan.v1.Report;
import io.github.sentplan.v1.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** A connection to a planner. It is thread-safe, so share one. */
public final class PlannerClient implements AutoCloseable {
    private final Transport transport;

    private PlannerClient(Transport transport) {
        this.transport = transport;
    }

    /** A client of the planner at {@code HOST:PORT}, or with TLS at {@code https://HOST:PORT}. */
    public static PlannerClient connect(String address) {
        return connect(address, new ConnectionOptions());
    }

    /** A client with these options. The connection is made at the first call, and again after a loss. */
    public static PlannerClient connect(String address, ConnectionOptions options) {
        return new PlannerClient(new Transport(address, options));
    }

    /** The model of this name. The server is not asked whether it exists. */
    public ModelClient model(String name) {
        return new ModelClient(transport, Objects.requireNonNull(name));
    }

    /** Creates a model with no examples and the default settings. */
    public ModelClient createModel(String name) {
        return await(createModelAsync(name));
    }

    /** {@link #createModel(String)} without blocking. */
    public CompletableFuture<ModelClient> createModelAsync(String name) {
        return createModelAsync(name, Settings.getDefaultInstance());
    }

    /** Creates a model with no examples. */
    public ModelClient createModel(String name, Settings settings) {
        return await(createModelAsync(name, settings));
    }

    /** {@link #createModel(String, Settings)} without blocking. */
    public CompletableFuture<ModelClient> createModelAsync(String name, Settings settings) {
        CreateModelRequest request = CreateModelRequest.newBuilder()
                .setModel(name)
                .setSettings(settings)
                .setRequestId(Transport.requestId())
                .build();
        return transport.call(PlannerServiceGrpc.getCreateModelMethod(), request, response -> model(name));
    }

    /** Creates a model from a model file or a rule file. */
    public ModelClient importModel(String name, Path file) {
        return await(importModelAsync(name, file));
    }

    /** {@link #importModel(String, Path)} without blocking. */
    public CompletableFuture<ModelClient> importModelAsync(String name, Path file) {
        List<ImportModelRequest> requests = new ArrayList<>();
        requests.add(ImportModelRequest.newBuilder().setModel(name).setRequestId(Transport.requestId()).build());
        Chunks.read(file).forEach(chunk -> requests.add(ImportModelRequest.newBuilder().setChunk(chunk).build()));
        return transport.collect(PlannerServiceGrpc.getImportModelMethod(), requests, responses -> model(name));
    }

    /** Describes the models, in order of name. */
    public List<Model> listModels() {
        return await(listModelsAsync());
    }

    /** {@link #listModels()} without blocking. */
    public CompletableFuture<List<Model>> listModelsAsync() {
        return transport.pages(
                PlannerServiceGrpc.getListModelsMethod(),
                token -> ListModelsRequest.newBuilder().setPageToken(token).build(),
                ListModelsResponse::getModelsList,
                ListModelsResponse::getNextPageToken);
    }

    /** Reads a corpus file in any format. Nothing is stored. */
    public Corpus readCorpus(Path file) {
        return await(readCorpusAsync(file));
    }

    /** {@link #readCorpus(Path)} without blocking. */
    public CompletableFuture<Corpus> readCorpusAsync(Path file) {
        return readCorpusAsync(Objects.requireNonNull(file), null, null);
    }

    /** Reads a corpus file, its CoNLL-U parses and its entity table, of which any may be null. */
    public Corpus readCorpus(Path file, Path parses, Path entities) {
        return await(readCorpusAsync(file, parses, entities));
    }

    /** {@link #readCorpus(Path, Path, Path)} without blocking. */
    public CompletableFuture<Corpus> readCorpusAsync(Path file, Path parses, Path entities) {
        return read(file, ReadCorpusRequest.newBuilder(), parses, entities);
    }

    /** Reads a spreadsheet without a plan column, making each row's plan from these columns. Nothing is stored. */
    public Corpus readCorpus(Path file, List<String> fields) {
        return await(readCorpusAsync(file, fields));
    }

    /** {@link #readCorpus(Path, List)} without blocking. */
    public CompletableFuture<Corpus> readCorpusAsync(Path file, List<String> fields) {
        return read(Objects.requireNonNull(file), ReadCorpusRequest.newBuilder().addAllFields(fields), null, null);
    }

    /** Reads a corpus file as a model with these settings would: by its fields, and in its language. */
    public Corpus readCorpusFor(Settings settings, Path file) {
        return await(readCorpusForAsync(settings, file));
    }

    /** {@link #readCorpusFor(Settings, Path)} without blocking. */
    public CompletableFuture<Corpus> readCorpusForAsync(Settings settings, Path file) {
        return read(Objects.requireNonNull(file), ReadCorpusRequest.newBuilder().setSettings(settings), null, null);
    }

    /** Reads a file as the request says: its {@code sheet}, {@code text_column}, {@code fields} and so on. */
    public Corpus readCorpusAs(ReadCorpusRequest how, Path file) {
        return await(readCorpusAsAsync(how, file));
    }

    /** {@link #readCorpusAs(ReadCorpusRequest, Path)} without blocking. */
    public CompletableFuture<Corpus> readCorpusAsAsync(ReadCorpusRequest how, Path file) {
        return read(Objects.requireNonNull(file), how.toBuilder(), null, null);
    }

    private CompletableFuture<Corpus> read(Path file, ReadCorpusRequest.Builder first, Path parses, Path entities) {
        List<ReadCorpusRequest> requests = new ArrayList<>();
        String name = file == null ? "" : file.getFileName().toString();
        requests.add(first.setFileName(name).build());
        chunks(file).forEach(chunk -> requests.add(ReadCorpusRequest.newBuilder().setChunk(chunk).build()));
        chunks(parses).forEach(chunk -> requests.add(ReadCorpusRequest.newBuilder().setParsesChunk(chunk).build()));
        chunks(entities).forEach(chunk -> requests.add(ReadCorpusRequest.newBuilder().setEntitiesChunk(chunk).build()));
        return transport.collect(PlannerServiceGrpc.getReadCorpusMethod(), requests, Corpus::new);
    }

    /** Says what a new model would understand of some examples. Nothing is stored. */
    public Report checkExamples(Iterable<Example> examples, Iterable<Entity> entities, Settings settings) {
        return await(checkExamplesAsync(examples, entities, settings));
    }

    /** {@link #checkExamples(Iterable, Iterable, Settings)} without blocking. */
    public CompletableFuture<Report> checkExamplesAsync(
            Iterable<Example> examples, Iterable<Entity> entities, Settings settings) {
        List<CheckExamplesRequest> requests = new ArrayList<>();
        requests.add(CheckExamplesRequest.newBuilder().setSettings(settings).build());
        for (List<Entity> batch : Batches.of(entities)) {
            requests.add(CheckExamplesRequest.newBuilder().addAllEntities(batch).build());
        }
        for (List<Example> batch : Batches.of(examples)) {
            requests.add(CheckExamplesRequest.newBuilder().addAllExamples(batch).build());
        }
        return transport.collect(
                PlannerServiceGrpc.getCheckExamplesMethod(), requests, only -> only.get(0).getReport());
    }

    /** The faults of a rule file's text, or else the examples that it contradicts and the plans that it cannot say. */
    public CheckRuleFileResponse checkRuleFile(String ruleFile, Iterable<Example> examples, List<TextPlan> plans) {
        return await(checkRuleFileAsync(ruleFile, examples, plans));
    }

    /** {@link #checkRuleFile(String, Iterable, List)} without blocking. */
    public CompletableFuture<CheckRuleFileResponse> checkRuleFileAsync(
            String ruleFile, Iterable<Example> examples, List<TextPlan> plans) {
        List<CheckRuleFileRequest> requests = new ArrayList<>();
        requests.add(CheckRuleFileRequest.newBuilder().setRuleFile(ruleFile).build());
        for (List<Example> batch : Batches.of(examples)) {
            requests.add(CheckRuleFileRequest.newBuilder().addAllExamples(batch).build());
        }
        for (List<GenerateInput> batch : Batches.of(Batches.map(plans, plan -> plan.input))) {
            requests.add(CheckRuleFileRequest.newBuilder().addAllInputs(batch).build());
        }
        return transport.collect(PlannerServiceGrpc.getCheckRuleFileMethod(), requests, only -> only.get(0));
    }

    /** Closes the connection. Calls in flight have five seconds to finish. */
    @Override
    public void close() {
        transport.close();
    }

    private static List<ByteString> chunks(Path file) {
        if (file == null) {
            return List.of();
        }
        List<ByteString> chunks = Chunks.read(file);
        // The server would take an empty file for none.
        return chunks.isEmpty() ? List.of(ByteString.copyFromUtf8("\n")) : chunks;
    }
}
