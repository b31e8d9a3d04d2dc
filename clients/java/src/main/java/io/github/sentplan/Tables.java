package io.github.sentplan;

import io.github.sentplan.v1.Error;
import io.github.sentplan.v1.GenerateTableRequest;
import io.github.sentplan.v1.GenerateTableResponse;
import io.github.sentplan.v1.TableColumn;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Rows as the columns in which they travel, and back. */
final class Tables {
    /** With two calls under way, the server works on one while the other's answer is read. */
    static final int AT_ONCE = 2;

    private static final int MAX_ROWS = 10_000;
    private static final int MAX_BYTES = 3 << 20;

    private Tables() {}

    /** Requests that each fit, and have every column that any of the rows has. */
    static List<GenerateTableRequest> requests(GenerateTableRequest shared, List<? extends Map<String, ?>> rows) {
        Set<String> names = new LinkedHashSet<>();
        rows.forEach(row -> names.addAll(row.keySet()));
        List<GenerateTableRequest> requests = new ArrayList<>();
        int count = MAX_ROWS;
        for (int start = 0; start < rows.size(); ) {
            List<? extends Map<String, ?>> part = rows.subList(start, Math.min(rows.size(), start + count));
            GenerateTableRequest.Builder builder = shared.toBuilder();
            names.forEach(name -> builder.addColumns(column(name, part)));
            GenerateTableRequest request = builder.build();
            if (request.getSerializedSize() > MAX_BYTES && part.size() > 1) {
                count = part.size() / 2;
            } else {
                requests.add(request);
                start += part.size();
            }
        }
        return requests;
    }

    static List<Result<RowText>> results(GenerateTableResponse response) {
        List<Result<RowText>> results = new ArrayList<>(response.getTextsCount());
        for (int row = 0; row < response.getTextsCount(); row++) {
            RowText text = new RowText(response.getTexts(row), response.getTrusts(row), response.getDoubts(row));
            results.add(new Result<>(text, response.getErrorsOrDefault(row, Error.getDefaultInstance())));
        }
        return results;
    }

    /** Doubles and integers go as they are, which spares spelling them. */
    private static TableColumn column(String name, List<? extends Map<String, ?>> rows) {
        TableColumn.Builder column = TableColumn.newBuilder().setName(name);
        List<Object> values = new ArrayList<>(rows.size());
        rows.forEach(row -> values.add(Cell.unboxed(row.get(name))));
        if (values.stream().allMatch(value -> value == null || value instanceof Double || value instanceof Integer)) {
            values.forEach(value -> column.addNumbers(value == null ? Double.NaN : ((Number) value).doubleValue()));
        } else {
            values.stream().map(Cell::of).forEach(cell -> column.addCells(cell.spelling).addKinds(cell.kind));
        }
        return column.build();
    }
}
