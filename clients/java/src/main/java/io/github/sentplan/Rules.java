package io.github.sentplan;

import io.github.sentplan.v1.AddCorrectionRequest;
import io.github.sentplan.v1.AddCorrectionResponse;
import io.github.sentplan.v1.ApplyRuleFileRequest;
import io.github.sentplan.v1.ApplyRuleFileResponse;
import io.github.sentplan.v1.Correction;
import io.github.sentplan.v1.DeleteCorrectionsRequest;
import io.github.sentplan.v1.DeleteCorrectionsResponse;
import io.github.sentplan.v1.ExplainRequest;
import io.github.sentplan.v1.ExplainResponse;
import io.github.sentplan.v1.ExportGrammarRequest;
import io.github.sentplan.v1.ExportGrammarResponse;
import io.github.sentplan.v1.FindGapsRequest;
import io.github.sentplan.v1.FindGapsResponse;
import io.github.sentplan.v1.GenerateOptions;
import io.github.sentplan.v1.GetRuleFileRequest;
import io.github.sentplan.v1.GetRuleFileResponse;
import io.github.sentplan.v1.GetRuleRequest;
import io.github.sentplan.v1.GetRuleResponse;
import io.github.sentplan.v1.GrammarFormat;
import io.github.sentplan.v1.JudgeSentencesRequest;
import io.github.sentplan.v1.JudgeSentencesResponse;
import io.github.sentplan.v1.ListCorrectionsRequest;
import io.github.sentplan.v1.ListCorrectionsResponse;
import io.github.sentplan.v1.ListRulesRequest;
import io.github.sentplan.v1.ListRulesResponse;
import io.github.sentplan.v1.ListSentencesRequest;
import io.github.sentplan.v1.ListSentencesResponse;
import io.github.sentplan.v1.PlannerServiceGrpc;
import io.github.sentplan.v1.PreviewRequest;
import io.github.sentplan.v1.PreviewResponse;
import io.github.sentplan.v1.Rule;
import io.github.sentplan.v1.RulePart;
import io.github.sentplan.v1.Sentence;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The rules of one model, and the corrections to them. */
final class Rules {
    private final Transport transport;
    private final String model;

    Rules(Transport transport, String model) {
        this.transport = transport;
        this.model = model;
    }

    CompletableFuture<ExplainResponse> explain(TextPlan plan, GenerateOptions options) {
        ExplainRequest request = ExplainRequest.newBuilder()
                .setModel(model)
                .setPlan(plan.input.getPlan())
                .putAllContext(plan.input.getContextMap())
                .setOptions(options)
                .build();
        return transport.call(PlannerServiceGrpc.getExplainMethod(), request, Function.identity());
    }

    CompletableFuture<List<Rule>> list(String label, String words) {
        ListRulesRequest.Builder request =
                ListRulesRequest.newBuilder().setModel(model).setLabel(label).setWords(words);
        return transport.pages(
                PlannerServiceGrpc.getListRulesMethod(),
                token -> request.setPageSize(Batches.MAX_ITEMS).setPageToken(token).build(),
                ListRulesResponse::getRulesList,
                ListRulesResponse::getNextPageToken);
    }

    CompletableFuture<GetRuleResponse> get(String id) {
        GetRuleRequest request = GetRuleRequest.newBuilder().setModel(model).setRuleId(id).build();
        return transport.call(PlannerServiceGrpc.getGetRuleMethod(), request, Function.identity());
    }

    CompletableFuture<GetRuleFileResponse> getFile(RulePart part, String addTo) {
        GetRuleFileRequest.Builder request = GetRuleFileRequest.newBuilder().setModel(model).setPart(part);
        Optional.ofNullable(addTo).ifPresent(request::setAddTo);
        return transport.call(PlannerServiceGrpc.getGetRuleFileMethod(), request.build(), Function.identity());
    }

    CompletableFuture<ApplyRuleFileResponse> applyFile(String ruleFile, long expectedRevision) {
        ApplyRuleFileRequest request = ApplyRuleFileRequest.newBuilder()
                .setModel(model)
                .setRuleFile(ruleFile)
                .setExpectedRevision(expectedRevision)
                .build();
        return transport.call(PlannerServiceGrpc.getApplyRuleFileMethod(), request, Function.identity());
    }

    CompletableFuture<Void> export(Path file, GrammarFormat format) {
        ExportGrammarRequest request = ExportGrammarRequest.newBuilder().setModel(model).setFormat(format).build();
        return transport.collect(PlannerServiceGrpc.getExportGrammarMethod(), List.of(request), parts -> {
            Chunks.write(file, Batches.map(parts, ExportGrammarResponse::getChunk));
            return null;
        });
    }

    CompletableFuture<FindGapsResponse> findGaps(List<TextPlan> plans, int pickCount) {
        List<FindGapsRequest> requests = Batches.map(
                Batches.of(Batches.map(plans, plan -> plan.input)),
                it -> FindGapsRequest.newBuilder().setModel(model).setPickCount(pickCount).addAllInputs(it).build());
        return transport.collect(PlannerServiceGrpc.getFindGapsMethod(), requests, only -> only.get(0));
    }

    CompletableFuture<PreviewResponse> preview(PreviewRequest.Builder request, List<TextPlan> plans) {
        request.setModel(model).addAllInputs(Batches.map(plans, plan -> plan.input));
        return transport.call(PlannerServiceGrpc.getPreviewMethod(), request.build(), Function.identity());
    }

    CompletableFuture<Correction> addCorrection(Correction correction, long expectedRevision) {
        AddCorrectionRequest request = AddCorrectionRequest.newBuilder()
                .setModel(model)
                .setCorrection(correction)
                .setExpectedRevision(expectedRevision)
                .build();
        return transport.call(
                PlannerServiceGrpc.getAddCorrectionMethod(), request, AddCorrectionResponse::getCorrection);
    }

    CompletableFuture<ListSentencesResponse> listSentences(List<TextPlan> plans) {
        List<ListSentencesRequest> requests = new ArrayList<>();
        requests.add(ListSentencesRequest.newBuilder().setModel(model).build());
        requests.addAll(Batches.map(
                Batches.of(Batches.map(plans, plan -> plan.input)),
                it -> ListSentencesRequest.newBuilder().addAllInputs(it).build()));
        return transport.collect(PlannerServiceGrpc.getListSentencesMethod(), requests, only -> only.get(0));
    }

    CompletableFuture<JudgeSentencesResponse> judgeSentences(Iterable<Sentence> sentences, long expectedRevision) {
        JudgeSentencesRequest request = JudgeSentencesRequest.newBuilder()
                .setModel(model)
                .addAllSentences(sentences)
                .setExpectedRevision(expectedRevision)
                .build();
        return transport.call(PlannerServiceGrpc.getJudgeSentencesMethod(), request, Function.identity());
    }

    CompletableFuture<List<Correction>> listCorrections() {
        return transport.pages(
                PlannerServiceGrpc.getListCorrectionsMethod(),
                token -> ListCorrectionsRequest.newBuilder().setModel(model).setPageToken(token).build(),
                ListCorrectionsResponse::getCorrectionsList,
                ListCorrectionsResponse::getNextPageToken);
    }

    CompletableFuture<List<Long>> deleteCorrections(Iterable<Long> ids) {
        return transport.inTurn(
                PlannerServiceGrpc.getDeleteCorrectionsMethod(),
                Batches.map(
                        Batches.split(ids, Batches.MAX_ITEMS, id -> Long.BYTES),
                        batch -> DeleteCorrectionsRequest.newBuilder().setModel(model).addAllIds(batch).build()),
                DeleteCorrectionsResponse::getDeletedIdsList);
    }
}
