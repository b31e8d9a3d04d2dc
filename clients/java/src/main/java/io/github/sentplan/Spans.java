package io.github.sentplan;

import io.github.sentplan.v1.Explanation;
import io.github.sentplan.v1.ExplanationSpan;
import io.github.sentplan.v1.Span;

/** Converts spans, which count code points, to and from the indexes of a {@link String}, which count chars. */
public final class Spans {
    private Spans() {}

    /** The index in the explanation's text at which one of its spans starts. */
    public static int start(Explanation explanation, ExplanationSpan span) {
        return explanation.getOutput().getText().offsetByCodePoints(0, span.getStart());
    }

    /** The index in the explanation's text after one of its spans. */
    public static int end(Explanation explanation, ExplanationSpan span) {
        return explanation.getOutput().getText().offsetByCodePoints(0, span.getEnd());
    }

    /** The words of one of the explanation's spans. */
    public static String text(Explanation explanation, ExplanationSpan span) {
        return explanation.getOutput().getText().substring(start(explanation, span), end(explanation, span));
    }

    /** A span for an example, which says that {@code text.substring(start, end)} is about the label. */
    public static Span of(String label, String text, int start, int end) {
        int first = text.codePointCount(0, start);
        return Span.newBuilder().setLabel(label).setStart(first).setEnd(first + text.codePointCount(start, end)).build();
    }
}
