package io.github.sentplan;

import static io.github.sentplan.Futures.await;

import io.github.sentplan.v1.ApplyRuleFileResponse;
import io.github.sentplan.v1.BatchGenerateRequest;
import io.github.sentplan.v1.CopyModelRequest;
import io.github.sentplan.v1.Correction;
import io.github.sentplan.v1.DeleteModelRequest;
import io.github.sentplan.v1.Entity;
import io.github.sentplan.v1.EvaluateRequest;
import io.github.sentplan.v1.Evaluation;
import io.github.sentplan.v1.Example;
import io.github.sentplan.v1.ExplainResponse;
import io.github.sentplan.v1.ExportModelRequest;
import io.github.sentplan.v1.ExportModelResponse;
import io.github.sentplan.v1.FindGapsResponse;
import io.github.sentplan.v1.GenerateOptions;
import io.github.sentplan.v1.GenerateRequest;
import io.github.sentplan.v1.GenerateTableRequest;
import io.github.sentplan.v1.GetModelRequest;
import io.github.sentplan.v1.GetModelResponse;
import io.github.sentplan.v1.GetReportRequest;
import io.github.sentplan.v1.GetReportResponse;
import io.github.sentplan.v1.GetRuleFileResponse;
import io.github.sentplan.v1.GetRuleResponse;
import io.github.sentplan.v1.GrammarFormat;
import io.github.sentplan.v1.JudgeSentencesResponse;
import io.github.sentplan.v1.ListSentencesResponse;
import io.github.sentplan.v1.Model;
import io.github.sentplan.v1.PlannerServiceGrpc;
import io.github.sentplan.v1.PreviewRequest;
import io.github.sentplan.v1.PreviewResponse;
import io.github.sentplan.v1.Report;
import io.github.sentplan.v1.Rule;
import io.github.sentplan.v1.RulePart;
import io.github.sentplan.v1.Run;
import io.github.sentplan.v1.Sentence;
import io.github.sentplan.v1.Settings;
import io.github.sentplan.v1.TrainRequest;
import io.github.sentplan.v1.UpdateModelRequest;
import io.github.sentplan.v1.UpdateModelResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A model on a server. Calls that take many items split them into requests of a size that the server accepts. */
public final class ModelClient {
    private final Transport transport;
    private final String name;
    private final Runs runs;
    private final Contents contents;
    private final Rules rules;

    ModelClient(Transport transport, String name) {
        this.transport = transport;
        this.name = name;
        this.runs = new Runs(transport, name);
        this.contents = new Contents(transport, name);
        this.rules = new Rules(transport, name);
    }

    /** The model's name. */
    public String name() {
        return name;
    }

    /** The same model, with a deadline this far ahead for each request. It does not limit a run. */
    public ModelClient withTimeout(Duration timeout) {
        return new ModelClient(transport.withTimeout(Objects.requireNonNull(timeout)), name);
    }

    /** Says one plan. */
    public Generation generate(TextPlan plan) {
        return await(generateAsync(plan));
    }

    /** {@link #generate(TextPlan)} without blocking. */
    public CompletableFuture<Generation> generateAsync(TextPlan plan) {
        return generateAsync(plan, GenerateOptions.getDefaultInstance());
    }

    /** Says one plan, with options. */
    public Generation generate(TextPlan plan, GenerateOptions options) {
        return await(generateAsync(plan, options));
    }

    /** {@link #generate(TextPlan, GenerateOptions)} without blocking. */
    public CompletableFuture<Generation> generateAsync(TextPlan plan, GenerateOptions options) {
        GenerateRequest request = GenerateRequest.newBuilder()
                .setModel(name)
                .setPlan(plan.input.getPlan())
                .putAllContext(plan.input.getContextMap())
                .setOptions(options)
                .build();
        return transport.call(PlannerServiceGrpc.getGenerateMethod(), request, response ->
                new Generation(response.getOutputsList(), response.getRevision()));
    }

    /** Says many plans. One that fails does not fail the others. */
    public List<Result<Generation>> batchGenerate(List<TextPlan> plans, GenerateOptions options) {
        return await(batchGenerateAsync(plans, options));
    }

    /** {@link #batchGenerate(List, GenerateOptions)} without blocking. */
    public CompletableFuture<List<Result<Generation>>> batchGenerateAsync(
            List<TextPlan> plans, GenerateOptions options) {
        return batchGenerateAsync(plans, options, null);
    }

    /** Says many plans as if the text of this rule file had been applied, unless it is null. Nothing is changed. */
    public List<Result<Generation>> batchGenerate(List<TextPlan> plans, GenerateOptions options, String draftRuleFile) {
        return await(batchGenerateAsync(plans, options, draftRuleFile));
    }

    /** {@link #batchGenerate(List, GenerateOptions, String)} without blocking. */
    public CompletableFuture<List<Result<Generation>>> batchGenerateAsync(
            List<TextPlan> plans, GenerateOptions options, String draftRuleFile) {
        BatchGenerateRequest.Builder shared = BatchGenerateRequest.newBuilder().setModel(name).setOptions(options);
        Optional.ofNullable(draftRuleFile).ifPresent(shared::setDraftRuleFile);
        List<BatchGenerateRequest> requests = Batches.map(
                Batches.of(Batches.map(plans, plan -> plan.input), options.getNBest()),
                batch -> shared.clone().addAllInputs(batch).build());
        return transport.inTurn(PlannerServiceGrpc.getBatchGenerateMethod(), requests, response -> Batches.map(
                response.getResultsList(),
                it -> new Result<>(new Generation(it.getOutputsList(), response.getRevision()), it.getError())));
    }

    /**
     * Gives the best text for each row, whose cells are as in {@link TextPlan#row}. This is the fast way to say rows. One
     * that fails does not fail the others, but the call fails if one of the model's fields is a key of no row.
     */
    public List<Result<RowText>> generateTable(List<? extends Map<String, ?>> rows, GenerateOptions options) {
        return await(generateTableAsync(rows, options));
    }

    /** {@link #generateTable(List, GenerateOptions)} without blocking. */
    public CompletableFuture<List<Result<RowText>>> generateTableAsync(
            List<? extends Map<String, ?>> rows, GenerateOptions options) {
        GenerateTableRequest shared = GenerateTableRequest.newBuilder().setModel(name).setOptions(options).build();
        List<GenerateTableRequest> requests = Tables.requests(shared, rows);
        return transport.inTurn(PlannerServiceGrpc.getGenerateTableMethod(), requests, Tables::results, Tables.AT_ONCE);
    }

    /** Scores the model against examples that it has not learned from, and gives so many of the worst outputs. */
    public Evaluation evaluate(Iterable<Example> examples, GenerateOptions options, int worstCount) {
        return await(evaluateAsync(examples, options, worstCount));
    }

    /** {@link #evaluate(Iterable, GenerateOptions, int)} without blocking. */
    public CompletableFuture<Evaluation> evaluateAsync(
            Iterable<Example> examples, GenerateOptions options, int worstCount) {
        List<EvaluateRequest> requests = new ArrayList<>();
        requests.add(EvaluateRequest.newBuilder().setModel(name).setOptions(options).setWorstCount(worstCount).build());
        Batches.of(examples).forEach(batch -> requests.add(EvaluateRequest.newBuilder().addAllExamples(batch).build()));
        return transport.collect(PlannerServiceGrpc.getEvaluateMethod(), requests, only -> only.get(0).getEvaluation());
    }

    /**
     * Stores examples, learns from them at once, and gives their ids. If any is bad, none is kept. If the server is
     * lost part of the way through, the batches that it had acknowledged stay.
     */
    public List<Long> addExamples(Iterable<Example> examples) {
        return await(addExamplesAsync(examples));
    }

    /** {@link #addExamples(Iterable)} without blocking. */
    public CompletableFuture<List<Long>> addExamplesAsync(Iterable<Example> examples) {
        return contents.addExamples(examples);
    }

    /** Stores the good examples, and gives an id or an error for each. */
    public List<Result<Long>> addValidExamples(Iterable<Example> examples) {
        return await(addValidExamplesAsync(examples));
    }

    /** {@link #addValidExamples(Iterable)} without blocking. */
    public CompletableFuture<List<Result<Long>>> addValidExamplesAsync(Iterable<Example> examples) {
        return contents.addValidExamples(examples);
    }

    /** The examples, oldest first. */
    public List<Example> listExamples(boolean includeDerivations) {
        return await(listExamplesAsync(includeDerivations));
    }

    /** {@link #listExamples(boolean)} without blocking. */
    public CompletableFuture<List<Example>> listExamplesAsync(boolean includeDerivations) {
        return contents.listExamples(includeDerivations);
    }

    /** Deletes examples, and whatever only they taught. Gives the ids of those that the model had. */
    public List<Long> deleteExamples(Iterable<Long> ids) {
        return await(deleteExamplesAsync(ids));
    }

    /** {@link #deleteExamples(Iterable)} without blocking. */
    public CompletableFuture<List<Long>> deleteExamplesAsync(Iterable<Long> ids) {
        return contents.deleteExamples(ids);
    }

    /** Adds entities, or replaces those of the same value. If the examples mention any, train again afterwards. */
    public void putEntities(Iterable<Entity> entities) {
        await(putEntitiesAsync(entities));
    }

    /** {@link #putEntities(Iterable)} without blocking. */
    public CompletableFuture<Void> putEntitiesAsync(Iterable<Entity> entities) {
        return contents.putEntities(entities, false);
    }

    /** As {@link #putEntities(Iterable)}, but a value keeps those of its fields that are not given here. */
    public void mergeEntities(Iterable<Entity> entities) {
        await(mergeEntitiesAsync(entities));
    }

    /** {@link #mergeEntities(Iterable)} without blocking. */
    public CompletableFuture<Void> mergeEntitiesAsync(Iterable<Entity> entities) {
        return contents.putEntities(entities, true);
    }

    /** The entities, in order of value. */
    public List<Entity> listEntities() {
        return await(listEntitiesAsync());
    }

    /** {@link #listEntities()} without blocking. */
    public CompletableFuture<List<Entity>> listEntitiesAsync() {
        return contents.listEntities();
    }

    /** Deletes entities. Gives the values of those that the model had. */
    public List<String> deleteEntities(Iterable<String> values) {
        return await(deleteEntitiesAsync(values));
    }

    /** {@link #deleteEntities(Iterable)} without blocking. */
    public CompletableFuture<List<String>> deleteEntitiesAsync(Iterable<String> values) {
        return contents.deleteEntities(values);
    }

    /**
     * Trains until the log-likelihood has levelled off. A stream that drops attaches again. Interrupting the thread or
     * cancelling the future cancels the run, and the model keeps what it has learned.
     */
    public Run train(ProgressListener listener) {
        return await(trainAsync(listener));
    }

    /** {@link #train(ProgressListener)} without blocking. */
    public CompletableFuture<Run> trainAsync(ProgressListener listener) {
        return runs.train(TrainRequest.newBuilder(), listener);
    }

    /** Trains for so many more epochs, and otherwise as {@link #train(ProgressListener)} does. */
    public Run train(int epochs, ProgressListener listener) {
        return await(trainAsync(epochs, listener));
    }

    /** {@link #train(int, ProgressListener)} without blocking. */
    public CompletableFuture<Run> trainAsync(int epochs, ProgressListener listener) {
        return runs.train(TrainRequest.newBuilder().setEpochs(epochs), listener);
    }

    /** Follows the model's latest run to its end, whoever started it. Giving up leaves the run going. */
    public Run watchRun(ProgressListener listener) {
        return await(watchRunAsync(listener));
    }

    /** {@link #watchRun(ProgressListener)} without blocking. */
    public CompletableFuture<Run> watchRunAsync(ProgressListener listener) {
        return runs.watch(listener);
    }

    /** Stops the model's latest run. The model keeps what it has learned. */
    public Run cancelRun() {
        return await(cancelRunAsync());
    }

    /** {@link #cancelRun()} without blocking. */
    public CompletableFuture<Run> cancelRunAsync() {
        // With the run's id, a late retry cannot stop a newer run.
        return Futures.cancellable(() -> describeAsync().thenCompose(model -> runs.cancel(model.getRun().getId())));
    }

    /** Says one plan, and traces each word to its rule and its examples. {@link Spans} finds the words. */
    public ExplainResponse explain(TextPlan plan, GenerateOptions options) {
        return await(explainAsync(plan, options));
    }

    /** {@link #explain(TextPlan, GenerateOptions)} without blocking. */
    public CompletableFuture<ExplainResponse> explainAsync(TextPlan plan, GenerateOptions options) {
        return rules.explain(plan, options);
    }

    /** The rules with this label and these words, of which either may be empty. The best attested come first. */
    public List<Rule> listRules(String label, String words) {
        return await(listRulesAsync(label, words));
    }

    /** {@link #listRules(String, String)} without blocking. */
    public CompletableFuture<List<Rule>> listRulesAsync(String label, String words) {
        return rules.list(label, words);
    }

    /** One rule, with examples that teach it. */
    public GetRuleResponse getRule(String id) {
        return await(getRuleAsync(id));
    }

    /** {@link #getRule(String)} without blocking. */
    public CompletableFuture<GetRuleResponse> getRuleAsync(String id) {
        return rules.get(id);
    }

    /** The model's rules as one rule file, with the revision that has them. */
    public GetRuleFileResponse getRuleFile() {
        return await(getRuleFileAsync());
    }

    /** {@link #getRuleFile()} without blocking. */
    public CompletableFuture<GetRuleFileResponse> getRuleFileAsync() {
        return getRuleFileAsync(RulePart.RULE_PART_UNSPECIFIED, null);
    }

    /** A part of the rules. Unless {@code addTo} is null, it is that earlier file, edits and all, and what it lacks. */
    public GetRuleFileResponse getRuleFile(RulePart part, String addTo) {
        return await(getRuleFileAsync(part, addTo));
    }

    /** {@link #getRuleFile(RulePart, String)} without blocking. */
    public CompletableFuture<GetRuleFileResponse> getRuleFileAsync(RulePart part, String addTo) {
        return rules.getFile(part, addTo);
    }

    /** Approves the text of a rule file as the user's rules. The model must be at the revision, unless that is 0. */
    public ApplyRuleFileResponse applyRuleFile(String ruleFile, long expectedRevision) {
        return await(applyRuleFileAsync(ruleFile, expectedRevision));
    }

    /** {@link #applyRuleFile(String, long)} without blocking. */
    public CompletableFuture<ApplyRuleFileResponse> applyRuleFileAsync(String ruleFile, long expectedRevision) {
        return rules.applyFile(ruleFile, expectedRevision);
    }

    /** Writes the grammar for other tools. A file that is already there is replaced only by a whole one. */
    public void exportGrammar(Path file, GrammarFormat format) {
        await(exportGrammarAsync(file, format));
    }

    /** {@link #exportGrammar(Path, GrammarFormat)} without blocking. */
    public CompletableFuture<Void> exportGrammarAsync(Path file, GrammarFormat format) {
        return rules.export(file, format);
    }

    /** Which plans cannot be said or need back-off, and so many whose texts would help most. */
    public FindGapsResponse findGaps(List<TextPlan> plans, int pickCount) {
        return await(findGapsAsync(plans, pickCount));
    }

    /** {@link #findGaps(List, int)} without blocking. */
    public CompletableFuture<FindGapsResponse> findGapsAsync(List<TextPlan> plans, int pickCount) {
        return rules.findGaps(plans, pickCount);
    }

    /** Which of up to 1,000 plans a correction would change. Without any, the model's examples give them. */
    public PreviewResponse preview(Correction correction, List<TextPlan> plans, GenerateOptions options) {
        return await(previewAsync(correction, plans, options));
    }

    /** {@link #preview(Correction, List, GenerateOptions)} without blocking. */
    public CompletableFuture<PreviewResponse> previewAsync(
            Correction correction, List<TextPlan> plans, GenerateOptions options) {
        return rules.preview(PreviewRequest.newBuilder().setCorrection(correction).setOptions(options), plans);
    }

    /** Which of up to 1,000 plans another model of the same server says differently. */
    public PreviewResponse preview(ModelClient other, List<TextPlan> plans, GenerateOptions options) {
        return await(previewAsync(other, plans, options));
    }

    /** {@link #preview(ModelClient, List, GenerateOptions)} without blocking. */
    public CompletableFuture<PreviewResponse> previewAsync(
            ModelClient other, List<TextPlan> plans, GenerateOptions options) {
        return rules.preview(PreviewRequest.newBuilder().setOtherModel(other.name).setOptions(options), plans);
    }

    /** Which of up to 1,000 plans applying the text of a rule file would change. */
    public PreviewResponse previewRuleFile(String ruleFile, List<TextPlan> plans, GenerateOptions options) {
        return await(previewRuleFileAsync(ruleFile, plans, options));
    }

    /** {@link #previewRuleFile(String, List, GenerateOptions)} without blocking. */
    public CompletableFuture<PreviewResponse> previewRuleFileAsync(
            String ruleFile, List<TextPlan> plans, GenerateOptions options) {
        return rules.preview(PreviewRequest.newBuilder().setDraftRuleFile(ruleFile).setOptions(options), plans);
    }

    /** Applies a correction, and gives it an id. The model must be at the expected revision, unless that is 0. */
    public Correction addCorrection(Correction correction, long expectedRevision) {
        return await(addCorrectionAsync(correction, expectedRevision));
    }

    /** {@link #addCorrection(Correction, long)} without blocking. */
    public CompletableFuture<Correction> addCorrectionAsync(Correction correction, long expectedRevision) {
        return rules.addCorrection(correction, expectedRevision);
    }

    /** Sentences to review, most used first: few that say these plans or, without any, all that the examples have. */
    public ListSentencesResponse listSentences(List<TextPlan> plans) {
        return await(listSentencesAsync(plans));
    }

    /** {@link #listSentences(List)} without blocking. */
    public CompletableFuture<ListSentencesResponse> listSentencesAsync(List<TextPlan> plans) {
        return rules.listSentences(plans);
    }

    /** Stores the verdicts of listed sentences, with any edits of their patterns and conditions: all, or none. */
    public JudgeSentencesResponse judgeSentences(Iterable<Sentence> sentences) {
        return await(judgeSentencesAsync(sentences));
    }

    /** {@link #judgeSentences(Iterable)} without blocking. */
    public CompletableFuture<JudgeSentencesResponse> judgeSentencesAsync(Iterable<Sentence> sentences) {
        return judgeSentencesAsync(sentences, 0);
    }

    /** Stores verdicts only if the model is still at the revision that listed the sentences. */
    public JudgeSentencesResponse judgeSentences(Iterable<Sentence> sentences, long expectedRevision) {
        return await(judgeSentencesAsync(sentences, expectedRevision));
    }

    /** {@link #judgeSentences(Iterable, long)} without blocking. */
    public CompletableFuture<JudgeSentencesResponse> judgeSentencesAsync(
            Iterable<Sentence> sentences, long expectedRevision) {
        return rules.judgeSentences(sentences, expectedRevision);
    }

    /** The corrections, oldest first. */
    public List<Correction> listCorrections() {
        return await(listCorrectionsAsync());
    }

    /** {@link #listCorrections()} without blocking. */
    public CompletableFuture<List<Correction>> listCorrectionsAsync() {
        return rules.listCorrections();
    }

    /** Undoes corrections. Gives the ids of those that the model had. */
    public List<Long> deleteCorrections(Iterable<Long> ids) {
        return await(deleteCorrectionsAsync(ids));
    }

    /** {@link #deleteCorrections(Iterable)} without blocking. */
    public CompletableFuture<List<Long>> deleteCorrectionsAsync(Iterable<Long> ids) {
        return rules.deleteCorrections(ids);
    }

    /** The model's settings, counts, revision and latest run. */
    public Model describe() {
        return await(describeAsync());
    }

    /** {@link #describe()} without blocking. */
    public CompletableFuture<Model> describeAsync() {
        GetModelRequest request = GetModelRequest.newBuilder().setModel(name).build();
        return transport.call(PlannerServiceGrpc.getGetModelMethod(), request, GetModelResponse::getModel);
    }

    /** What the model has understood of its examples. */
    public Report report() {
        return await(reportAsync());
    }

    /** {@link #report()} without blocking. */
    public CompletableFuture<Report> reportAsync() {
        GetReportRequest request = GetReportRequest.newBuilder().setModel(name).build();
        return transport.call(PlannerServiceGrpc.getGetReportMethod(), request, GetReportResponse::getReport);
    }

    /** Changes the settings that are set here, and no others. Train again afterwards. */
    public Model update(Settings settings) {
        return await(updateAsync(settings));
    }

    /** {@link #update(Settings)} without blocking. */
    public CompletableFuture<Model> updateAsync(Settings settings) {
        UpdateModelRequest request = UpdateModelRequest.newBuilder().setModel(name).setSettings(settings).build();
        return transport.call(PlannerServiceGrpc.getUpdateModelMethod(), request, UpdateModelResponse::getModel);
    }

    /** Makes an independent copy under a new name. */
    public ModelClient copy(String newName) {
        return await(copyAsync(newName));
    }

    /** {@link #copy(String)} without blocking. */
    public CompletableFuture<ModelClient> copyAsync(String newName) {
        CopyModelRequest.Builder request = CopyModelRequest.newBuilder().setModel(name).setNewModel(newName);
        return transport.call(
                PlannerServiceGrpc.getCopyModelMethod(),
                request.setRequestId(Transport.requestId()).build(),
                response -> new ModelClient(transport, newName));
    }

    /** Writes a model file. A file that is already there is replaced only by a whole one. */
    public void export(Path file) {
        await(exportAsync(file));
    }

    /** {@link #export(Path)} without blocking. */
    public CompletableFuture<Void> exportAsync(Path file) {
        ExportModelRequest request = ExportModelRequest.newBuilder().setModel(name).build();
        return transport.collect(PlannerServiceGrpc.getExportModelMethod(), List.of(request), parts -> {
            Chunks.write(file, Batches.map(parts, ExportModelResponse::getChunk));
            return null;
        });
    }

    /** Deletes the model for good. Unless {@code allowMissing}, it must exist. */
    public void delete(boolean allowMissing) {
        await(deleteAsync(allowMissing));
    }

    /** {@link #delete(boolean)} without blocking. */
    public CompletableFuture<Void> deleteAsync(boolean allowMissing) {
        DeleteModelRequest request =
                DeleteModelRequest.newBuilder().setModel(name).setAllowMissing(allowMissing).build();
        // An attempt whose answer was lost may have deleted it.
        DeleteModelRequest repeat = request.toBuilder().setAllowMissing(true).build();
        return transport.callRepeating(PlannerServiceGrpc.getDeleteModelMethod(), request, repeat);
    }
}
