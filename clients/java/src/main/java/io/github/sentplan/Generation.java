package io.github.sentplan;

import io.github.sentplan.v1.Discourse;
import io.github.sentplan.v1.LogicalForm;
import io.github.sentplan.v1.Output;
import java.util.List;

/** The ways to say one plan. */
public final class Generation {
    private final List<Output> outputs;
    private final long revision;

    Generation(List<Output> outputs, long revision) {
        this.outputs = outputs;
        this.revision = revision;
    }

    /** The best text. Empty if only a logical form was asked for. */
    public String text() {
        return outputs.get(0).getText();
    }

    /** The best logical form. Empty if only a text was asked for. */
    public LogicalForm logicalForm() {
        return outputs.get(0).getLogicalForm();
    }

    /** What to set in the next plan's options, if its text goes on from the best one. */
    public Discourse discourse() {
        return outputs.get(0).getDiscourse();
    }

    /** All the outputs, best first. There is at least one. */
    public List<Output> outputs() {
        return outputs;
    }

    /** The revision of the model that wrote them. */
    public long revision() {
        return revision;
    }

    @Override
    public String toString() {
        return "Generation[" + text() + "]";
    }
}
