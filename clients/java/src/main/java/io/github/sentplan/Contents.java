package io.github.sentplan;

import com.google.protobuf.ByteString;
import io.github.sentplan.v1.AddExampleResult;
import io.github.sentplan.v1.AddExamplesRequest;
import io.github.sentplan.v1.AddExamplesResponse;
import io.github.sentplan.v1.DeleteEntitiesRequest;
import io.github.sentplan.v1.DeleteEntitiesResponse;
import io.github.sentplan.v1.DeleteExamplesRequest;
import io.github.sentplan.v1.DeleteExamplesResponse;
import io.github.sentplan.v1.Entity;
import io.github.sentplan.v1.Example;
import io.github.sentplan.v1.ListEntitiesRequest;
import io.github.sentplan.v1.ListEntitiesResponse;
import io.github.sentplan.v1.ListExamplesRequest;
import io.github.sentplan.v1.ListExamplesResponse;
import io.github.sentplan.v1.PlannerServiceGrpc;
import io.github.sentplan.v1.PutEntitiesRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The examples and entities of one model, in batches and pages. */
final class Contents {
    private final Transport transport;
    private final String model;

    Contents(Transport transport, String model) {
        this.transport = transport;
        this.model = model;
    }

    CompletableFuture<List<Long>> addExamples(Iterable<Example> examples) {
        List<Long> ids = new ArrayList<>();
        Function<AddExamplesResponse, List<Long>> keep = response -> {
            List<Long> added = Batches.map(response.getResultsList(), AddExampleResult::getId);
            ids.addAll(added);
            return added;
        };
        List<AddExamplesRequest> requests = addRequests(examples, false);
        return Futures.cancellable(() -> Futures.recover(
                transport.inTurn(PlannerServiceGrpc.getAddExamplesMethod(), requests, keep),
                SentplanException.InvalidArgument.class,
                refusal -> deleteExamples(ids).thenApply(deleted -> {
                    throw refusal.renumbered(ids.size());
                })));
    }

    CompletableFuture<List<Result<Long>>> addValidExamples(Iterable<Example> examples) {
        return transport.inTurn(PlannerServiceGrpc.getAddExamplesMethod(), addRequests(examples, true), response ->
                Batches.map(response.getResultsList(), result -> new Result<>(result.getId(), result.getError())));
    }

    CompletableFuture<List<Example>> listExamples(boolean includeDerivations) {
        ListExamplesRequest.Builder request =
                ListExamplesRequest.newBuilder().setModel(model).setIncludeDerivations(includeDerivations);
        return transport.pages(
                PlannerServiceGrpc.getListExamplesMethod(),
                token -> request.setPageSize(Batches.MAX_ITEMS).setPageToken(token).build(),
                ListExamplesResponse::getExamplesList,
                ListExamplesResponse::getNextPageToken);
    }

    CompletableFuture<List<Long>> deleteExamples(Iterable<Long> ids) {
        List<DeleteExamplesRequest> requests = Batches.map(
                Batches.split(ids, Batches.MAX_ITEMS, id -> Long.BYTES),
                batch -> DeleteExamplesRequest.newBuilder().setModel(model).addAllIds(batch).build());
        return transport.inTurn(
                PlannerServiceGrpc.getDeleteExamplesMethod(), requests, DeleteExamplesResponse::getDeletedIdsList);
    }

    CompletableFuture<Void> putEntities(Iterable<Entity> entities, boolean mergeFields) {
        List<PutEntitiesRequest> requests = Batches.map(
                Batches.of(entities),
                batch -> PutEntitiesRequest.newBuilder()
                        .setModel(model)
                        .addAllEntities(batch)
                        .setMergeFields(mergeFields)
                        .build());
        return Futures.cancellable(() -> transport
                .inTurn(PlannerServiceGrpc.getPutEntitiesMethod(), requests, response -> List.of())
                .thenApply(nothing -> null));
    }

    CompletableFuture<List<Entity>> listEntities() {
        ListEntitiesRequest.Builder request = ListEntitiesRequest.newBuilder().setModel(model);
        return transport.pages(
                PlannerServiceGrpc.getListEntitiesMethod(),
                token -> request.setPageSize(Batches.MAX_ITEMS).setPageToken(token).build(),
                ListEntitiesResponse::getEntitiesList,
                ListEntitiesResponse::getNextPageToken);
    }

    CompletableFuture<List<String>> deleteEntities(Iterable<String> values) {
        List<DeleteEntitiesRequest> requests = Batches.map(
                Batches.split(values, Batches.MAX_ITEMS, value -> ByteString.copyFromUtf8(value).size()),
                batch -> DeleteEntitiesRequest.newBuilder().setModel(model).addAllValues(batch).build());
        return transport.inTurn(
                PlannerServiceGrpc.getDeleteEntitiesMethod(), requests, DeleteEntitiesResponse::getDeletedValuesList);
    }

    private List<AddExamplesRequest> addRequests(Iterable<Example> examples, boolean skipInvalid) {
        return Batches.map(Batches.of(examples), batch -> AddExamplesRequest.newBuilder()
                .setModel(model)
                .addAllExamples(batch)
                .setSkipInvalid(skipInvalid)
                .setRequestId(Transport.requestId())
                .build());
    }
}
