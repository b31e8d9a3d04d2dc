package io.github.sentplan;

import io.github.sentplan.v1.GenerateOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Times {@code generateTable} for benches/interfaces.py. Arguments: an address, and a CSV file without quotes. */
final class Throughput {
    private Throughput() {}

    public static void main(String[] arguments) throws IOException {
        List<String> lines = Files.readAllLines(Path.of(arguments[1]));
        String[] names = lines.get(0).split(",");
        List<Map<String, String>> rows = new ArrayList<>();
        for (String line : lines.subList(1, lines.size())) {
            String[] cells = line.split(",", -1);
            Map<String, String> row = new HashMap<>();
            for (int column = 0; column < names.length; column++) {
                row.put(names[column], cells[column]);
            }
            rows.add(row);
        }
        try (PlannerClient client = PlannerClient.connect(arguments[0])) {
            long started = System.nanoTime();
            int count = client.model("earnings").generateTable(rows, GenerateOptions.getDefaultInstance()).size();
            double rate = count * 1e9 / (System.nanoTime() - started);
            System.out.printf("Java client, generateTable: %,.0f rows a second%n", rate);
        }
    }
}
