package io.github.sentplan;

import io.github.sentplan.v1.GenerateInput;
import io.github.sentplan.v1.Example;
import io.github.sentplan.v1.Plan;
import io.github.sentplan.v1.Row;
import io.github.sentplan.v1.Tree;
import java.util.Map;

/** What to say, and in which circumstances. It is immutable, and the server checks it. */
public final class TextPlan {
    final GenerateInput input;

    private TextPlan(GenerateInput.Builder input) {
        this.input = input.build();
    }

    /** A plan of these top-level parts, which are said in order. */
    public static TextPlan of(PlanNode... parts) {
        return of(Plan.newBuilder().setTree(PlanNode.list((Object[]) parts).appendTo(Tree.newBuilder())).build());
    }

    /** The plan of a message, such as an example's. */
    public static TextPlan of(Plan plan) {
        return new TextPlan(GenerateInput.newBuilder().setPlan(plan));
    }

    /** A plan in the notation: {@code price(place=Komodo, dollars=29)}. */
    public static TextPlan notation(String notation) {
        return of(Plan.newBuilder().setNotation(notation).build());
    }

    /** A plan in its JSON form. */
    public static TextPlan json(String json) {
        return of(Plan.newBuilder().setJson(json).build());
    }

    /**
     * A row of a spreadsheet, which means what it would in a file. Only the model's fields are said.
     *
     * <p>Null, NaN, any empty {@code Optional} and a blank string are absent, and a collection or an array is a list.
     * Numbers, booleans, dates, times and durations keep their kinds. A string is read as it would be in a CSV file.
     */
    public static TextPlan row(Map<String, ?> cells) {
        Row.Builder row = Row.newBuilder();
        cells.forEach((name, value) -> {
            Cell cell = Cell.of(value);
            row.putCells(name, cell.spelling);
            if (cell.isTyped()) {
                row.putKinds(name, cell.kind);
            }
        });
        return of(Plan.newBuilder().setRow(row).build());
    }

    /** This plan with a circumstance that conditions the choice of rules, such as {@code user} = {@code child}. */
    public TextPlan withContext(String name, String value) {
        return new TextPlan(input.toBuilder().putContext(name, value));
    }

    /** An example in which this plan is said by this text. */
    public Example toExample(String text) {
        return Example.newBuilder().setPlan(input.getPlan()).putAllContext(input.getContextMap()).setText(text).build();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof TextPlan && input.equals(((TextPlan) other).input);
    }

    @Override
    public int hashCode() {
        return input.hashCode();
    }

    @Override
    public String toString() {
        return input.toString();
    }
}
