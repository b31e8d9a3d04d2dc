package io.github.sentplan;

import static io.github.sentplan.Futures.await;

import io.github.sentplan.v1.BatchRealizeRequest;
import io.github.sentplan.v1.ListGrammarsRequest;
import io.github.sentplan.v1.ListGrammarsResponse;
import io.github.sentplan.v1.LogicalForm;
import io.github.sentplan.v1.ParseRequest;
import io.github.sentplan.v1.ParseResponse;
import io.github.sentplan.v1.ParsedSentence;
import io.github.sentplan.v1.Realization;
import io.github.sentplan.v1.RealizeInput;
import io.github.sentplan.v1.RealizeRequest;
import io.github.sentplan.v1.RealizeResponse;
import io.github.sentplan.v1.RealizerGrammar;
import io.github.sentplan.v1.RealizerServiceGrpc;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A connection to a realizer. It is thread-safe. A grammar's name may be empty if the server has only one. */
public final class RealizerClient implements AutoCloseable {
    private final Transport transport;

    private RealizerClient(Transport transport) {
        this.transport = transport;
    }

    /** A client of the realizer at {@code HOST:PORT}, or with TLS at {@code https://HOST:PORT}. */
    public static RealizerClient connect(String address) {
        return connect(address, new ConnectionOptions());
    }

    /** A client with these options. The connection is made at the first call, and again after a loss. */
    public static RealizerClient connect(String address, ConnectionOptions options) {
        return new RealizerClient(new Transport(address, options));
    }

    /** The server's grammars, in order of name. */
    public List<RealizerGrammar> listGrammars() {
        return await(listGrammarsAsync());
    }

    /** {@link #listGrammars()} without blocking. */
    public CompletableFuture<List<RealizerGrammar>> listGrammarsAsync() {
        ListGrammarsRequest request = ListGrammarsRequest.getDefaultInstance();
        return transport.call(
                RealizerServiceGrpc.getListGrammarsMethod(), request, ListGrammarsResponse::getGrammarsList);
    }

    /** At most {@code nBest} texts of a logical form, best first. */
    public List<Realization> realize(String grammar, LogicalForm form, int nBest) {
        return await(realizeAsync(grammar, form, nBest));
    }

    /** {@link #realize(String, LogicalForm, int)} without blocking. */
    public CompletableFuture<List<Realization>> realizeAsync(String grammar, LogicalForm form, int nBest) {
        return realizeAsync(grammar, input(form), nBest);
    }

    /** At most {@code nBest} texts of a logical form in XML, best first. */
    public List<Realization> realize(String grammar, String xml, int nBest) {
        return await(realizeAsync(grammar, xml, nBest));
    }

    /** {@link #realize(String, String, int)} without blocking. */
    public CompletableFuture<List<Realization>> realizeAsync(String grammar, String xml, int nBest) {
        return realizeAsync(grammar, RealizeInput.newBuilder().setWritten(xml).build(), nBest);
    }

    /** The texts of each of many logical forms. One that fails does not fail the others. */
    public List<Result<List<Realization>>> batchRealize(String grammar, List<LogicalForm> forms, int nBest) {
        return await(batchRealizeAsync(grammar, forms, nBest));
    }

    /** {@link #batchRealize(String, List, int)} without blocking. */
    public CompletableFuture<List<Result<List<Realization>>>> batchRealizeAsync(
            String grammar, List<LogicalForm> forms, int nBest) {
        List<BatchRealizeRequest> requests = Batches.map(
                Batches.of(Batches.map(forms, RealizerClient::input), nBest),
                batch -> BatchRealizeRequest.newBuilder()
                        .setGrammar(grammar)
                        .addAllInputs(batch)
                        .setNBest(nBest)
                        .build());
        return transport.inTurn(RealizerServiceGrpc.getBatchRealizeMethod(), requests, response ->
                Batches.map(response.getResultsList(), it -> new Result<>(it.getRealizationsList(), it.getError())));
    }

    /** The readings of each sentence of a text. {@code names} are phrases in it that the grammar may lack. */
    public List<ParsedSentence> parse(String grammar, String text, List<String> names, int nBest) {
        return await(parseAsync(grammar, text, names, nBest));
    }

    /** {@link #parse(String, String, List, int)} without blocking. */
    public CompletableFuture<List<ParsedSentence>> parseAsync(
            String grammar, String text, List<String> names, int nBest) {
        ParseRequest request =
                ParseRequest.newBuilder().setGrammar(grammar).setText(text).addAllNames(names).setNBest(nBest).build();
        return transport.call(RealizerServiceGrpc.getParseMethod(), request, ParseResponse::getSentencesList);
    }

    /** Closes the connection. Calls in flight have five seconds to finish. */
    @Override
    public void close() {
        transport.close();
    }

    private CompletableFuture<List<Realization>> realizeAsync(String grammar, RealizeInput input, int nBest) {
        RealizeRequest request =
                RealizeRequest.newBuilder().setGrammar(grammar).setInput(input).setNBest(nBest).build();
        return transport.call(RealizerServiceGrpc.getRealizeMethod(), request, RealizeResponse::getRealizationsList);
    }

    private static RealizeInput input(LogicalForm form) {
        return RealizeInput.newBuilder().setLogicalForm(form).build();
    }
}
