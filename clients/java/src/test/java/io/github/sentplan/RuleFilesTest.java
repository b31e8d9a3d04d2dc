package io.github.sentplan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.sentplan.v1.GenerateOptions;
import io.github.sentplan.v1.GetRuleFileResponse;
import io.github.sentplan.v1.Replay;
import io.github.sentplan.v1.RulePart;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(120)
class RuleFilesTest {
    @RegisterExtension
    static final Server SERVER = new Server();

    @Test
    void aRuleFileIsGotTriedAndApplied() {
        ModelClient model = SERVER.pricesModel();
        List<TextPlan> plans = List.of(Server.price("Azuri", 14));
        GenerateOptions options = GenerateOptions.getDefaultInstance();
        GetRuleFileResponse learned = model.getRuleFile();
        String edited = learned.getRuleFile().replace(" costs ", " charges ");
        assertEquals("Azuri charges 14 dollars.", model.batchGenerate(plans, options, edited).get(0).get().text());
        assertEquals(1, model.previewRuleFile(edited, plans, options).getChangesCount());
        assertEquals("Azuri costs 14 dollars.", model.generate(plans.get(0)).text());

        model.applyRuleFile(edited, learned.getRevision());
        assertEquals("Azuri charges 14 dollars.", model.generate(plans.get(0)).text());
        assertFalse(model.getRuleFile(RulePart.RULE_PART_LEARNED, null).getRuleFile().contains(" charges "));
        assertThrows(
                SentplanException.Aborted.class, () -> model.applyRuleFile(learned.getRuleFile(), learned.getRevision()));
    }

    @Test
    void aRuleFileIsChecked() {
        String rules = "[columns]\ntown = { kind = 'text' }\n[rules]\nText = ['Hello, {town}.']\n";
        String misspelt = rules.replace("{town}", "{twon}");
        assertEquals(4, SERVER.client.checkRuleFile(misspelt, List.of(), List.of()).getFaults(0).getLine());

        Replay replay = SERVER.client
                .checkRuleFile(
                        rules,
                        List.of(TextPlan.row(Map.of("town", "Ulm")).toExample("Hello, Ulm.")),
                        List.of(TextPlan.notation("city=Ulm")))
                .getReplay();
        assertEquals(List.of(2L), Batches.map(replay.getUnsaidExamplesList(), unsaid -> unsaid.getExampleId()));
    }
}
