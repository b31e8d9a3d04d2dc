package io.github.sentplan;

import static io.github.sentplan.Server.price;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.sentplan.v1.Correction;
import io.github.sentplan.v1.Explanation;
import io.github.sentplan.v1.GenerateOptions;
import io.github.sentplan.v1.GrammarFormat;
import io.github.sentplan.v1.Sentence;
import io.github.sentplan.v1.Span;
import io.github.sentplan.v1.Trust;
import io.github.sentplan.v1.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class CorrectionsTest {
    @RegisterExtension
    static final Server SERVER = new Server();

    private static final GenerateOptions DEFAULTS = GenerateOptions.getDefaultInstance();
    private static final TextPlan PLAN = price("Azuri", 14);

    private final ModelClient model = SERVER.pricesModel();

    @Test
    void rulesExplanationsAndGaps(@TempDir Path folder) throws IOException {
        String id = model.listRules("", "costs").get(0).getId();
        assertEquals("Komodo costs 29 dollars.", model.getRule(id).getExamples(0).getText());
        assertEquals("Azuri costs 14 dollars.", model.explain(PLAN, DEFAULTS).getExplanations(0).getOutput().getText());
        model.exportGrammar(folder.resolve("g"), GrammarFormat.GRAMMAR_FORMAT_JSON);
        assertTrue(Files.readString(folder.resolve("g")).contains(id));
        assertEquals(List.of(1), model.findGaps(List.of(PLAN, TextPlan.notation("prize()")), 1).getPicksList());
    }

    @Test
    void spansAreConvertedPastACharacterOfTwoChars() {
        Explanation explanation = model.explain(price("𠮷田", 7), DEFAULTS).getExplanations(0);
        assertEquals(
                List.of("𠮷田", "costs", "7", "dollars", "."),
                Batches.map(explanation.getSpansList(), span -> Spans.text(explanation, span)));
        assertEquals(4, Spans.start(explanation, explanation.getSpans(1)));
        Span costs = Spans.of("price", explanation.getOutput().getText(), 4, 9);
        assertEquals(List.of(3, 8), List.of(costs.getStart(), costs.getEnd()));
    }

    @Test
    void sentencesAreListedRewordedAndApproved() {
        Sentence listed = model.listSentences(List.of(PLAN)).getSentences(0);
        assertEquals("{place} costs {dollars} {DollarOrDollars}.", listed.getPattern());
        assertEquals(listed.getId(), model.listSentences(List.of()).getSentences(0).getId());
        Sentence.Builder edited = listed.toBuilder().setVerdict(Verdict.VERDICT_APPROVE);
        edited.setPattern("{place} is cheap.");
        assertThrows(SentplanException.InvalidArgument.class, () -> model.judgeSentences(List.of(edited.build())));
        edited.setPattern("{place} asks {dollars} dollars.");
        assertEquals(1, model.judgeSentences(List.of(edited.build())).getApprovedCount());
        GenerateOptions approved = GenerateOptions.newBuilder().setTrust(Trust.TRUST_APPROVED).build();
        assertEquals("Azuri asks 14 dollars.", model.generate(PLAN, approved).text());
    }

    @Test
    void aCorrectionIsPreviewedAppliedAndUndone() {
        model.addExamples(List.of(price("Fig", 8).toExample("Fig charges 8 dollars.")));
        ModelClient before = model.copy("before");
        Correction ban = Correction.newBuilder().setBanPhrase("costs").build();
        long revision = model.preview(ban, List.of(PLAN), DEFAULTS).getRevision();
        assertThrows(SentplanException.Aborted.class, () -> model.addCorrection(ban, revision + 1));
        Correction stored = model.addCorrection(ban, revision);
        assertEquals("Azuri charges 14 dollars.", model.generate(PLAN).text());
        assertEquals(1, before.preview(model, List.of(PLAN), DEFAULTS).getChangesCount());
        assertEquals(List.of(stored), model.listCorrections());
        assertEquals(List.of(stored.getId()), model.deleteCorrections(List.of(stored.getId())));
    }
}
