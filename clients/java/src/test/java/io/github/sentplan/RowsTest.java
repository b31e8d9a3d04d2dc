package io.github.sentplan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.sentplan.v1.Example;
import io.github.sentplan.v1.GenerateOptions;
import io.github.sentplan.v1.ReadCorpusRequest;
import io.github.sentplan.v1.Settings;
import io.github.sentplan.v1.Trust;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class RowsTest {
    @RegisterExtension
    static final Server SERVER = new Server();

    private static Settings fields(String... names) {
        return Settings.newBuilder().addAllFields(List.of(names)).build();
    }

    @Test
    void cellsKeepTheirKinds() {
        Object[][] cases = {
            {29.0, "29"},
            {0.1 + 0.2, "0.3"},
            {-0.1f, "-0.1"},
            {1e16, "10000000000000000"},
            {new BigDecimal("29.50"), "29.50"},
            {349.125, "349.125{$kind=number}"},
            {OptionalInt.of(3), "3"},
            {OptionalLong.of(4), "4"},
            {OptionalDouble.of(2.5), "2.5"},
            {false, "no"},
            {LocalDate.of(2031, 4, 5), "2031-04-05"},
            {java.sql.Date.valueOf("2031-04-05"), "2031-04-05"},
            {java.sql.Time.valueOf("09:30:00"), "09:30"},
            {ZonedDateTime.parse("2031-04-05T09:30+02:00"), "2031-04-05T09:30+02:00"},
            {LocalTime.of(9, 30, 15), "09:30:15"},
            {Duration.ofMinutes(1590), "PT26H30M"},
            {Arrays.asList("x", null, "y, \"z\"", 2.0), "[x, \"y, \\\"z\\\"\", 2]"},
        };
        ModelClient model = SERVER.client.createModel("cells", fields("a", "b", "c", "d"));
        for (Object[] pair : cases) {
            Map<String, Object> row = new HashMap<>(Map.of("a", pair[0], "b", Double.NaN, "c", OptionalInt.empty()));
            row.put("d", null);
            model.addExamples(List.of(TextPlan.row(row).toExample("Hello.")));
            List<Example> stored = model.listExamples(false);
            assertEquals("a=" + pair[1], stored.get(stored.size() - 1).getPlan().getNotation());
        }
    }

    @Test
    void aModelWithFieldsReadsItsSheetAndSaysARow(@TempDir Path folder) throws IOException {
        String rows = "id,place,dollars,text\n1,Komodo,29,Komodo costs 29 dollars.\n2,Dojo,12,Dojo costs 12 dollars.\n";
        Settings settings = fields("place", "dollars");
        ModelClient model = SERVER.client.createModel("sheet", settings);
        Path sheet = Files.writeString(folder.resolve("sheet.csv"), rows);
        model.addExamples(SERVER.client.readCorpusFor(settings, sheet).examples());
        TextPlan row = TextPlan.row(Map.of("id", 3, "Place", "Azuri", "dollars", 14.0));
        assertEquals("Azuri costs 14 dollars.", model.generate(row).text());

        Files.writeString(sheet, rows.replace(",text", ",blurb"));
        Corpus corpus = SERVER.client.readCorpusAs(ReadCorpusRequest.newBuilder().setTextColumn("blurb").build(), sheet);
        assertEquals(List.of("id", "place", "dollars"), corpus.table().getFieldsList());
        assertEquals("Dojo costs 12 dollars.", corpus.examples().get(1).getText());
    }

    @Test
    void aTableIsSaidRowByRow(@TempDir Path folder) throws IOException {
        String rules = "language = 'de'\n[columns]\nitem = { kind = 'text' }\nprice = { kind = 'number' }\n"
                + "[rules]\nText = ['{item}: {price} Euro.']\n";
        ModelClient model = SERVER.client.importModel("table", Files.writeString(folder.resolve("r.toml"), rules));
        GenerateOptions options = GenerateOptions.getDefaultInstance();

        List<Object> prices = List.of(349.125, 2.1f, "1,5", "viel");
        List<Result<RowText>> said =
                model.generateTable(Batches.map(prices, price -> Map.of("item", "Tisch", "price", price)), options);
        assertEquals(
                List.of("Tisch: 349,125 Euro.", "Tisch: 2,1 Euro.", "Tisch: 1,5 Euro."),
                Batches.map(said.subList(0, 3), result -> result.get().text()));
        assertEquals(Trust.TRUST_APPROVED, said.get(0).get().trust());
        assertThrows(SentplanException.InvalidArgument.class, said.get(3)::get);

        List<String> items =
                IntStream.range(0, 12_000).mapToObj(index -> "x".repeat(400) + index).collect(Collectors.toList());
        said = model.generateTable(Batches.map(items, item -> Map.of("item", item, "price", 1)), options);
        assertEquals(Batches.map(items, item -> item + ": 1 Euro."), Batches.map(said, result -> result.get().text()));

        List<Map<String, Object>> lacking = List.of(Map.of("item", "Tisch", "preis", 1));
        assertEquals(
                "MISSING_COLUMN",
                assertThrows(SentplanException.class, () -> model.generateTable(lacking, options)).reason());
    }
}
