import static io.github.sentplan.PlanNode.group;
import static io.github.sentplan.PlanNode.node;

import io.github.sentplan.ModelClient;
import io.github.sentplan.PlanNode;
import io.github.sentplan.PlannerClient;
import io.github.sentplan.TextPlan;
import io.github.sentplan.v1.Settings;
import io.github.sentplan.v1.Source;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;

/** Records, to a text plan, to sentplan, to text. */
public final class Pipeline {
    private static final List<Restaurant> RECORDS = List.of(
            new Restaurant("Quince", List.of("Georgian"), "excellent", 34),
            new Restaurant("Blue Heron", List.of("Peruvian", "Japanese"), "good", 21));

    private Pipeline() {}

    /** Takes the planner's address and the restaurant corpus. */
    public static void main(String[] arguments) {
        if (arguments.length != 2) {
            throw new IllegalArgumentException("usage: Pipeline HOST:PORT CORPUS");
        }
        try (PlannerClient client = PlannerClient.connect(arguments[0])) {
            Settings fromTexts = Settings.newBuilder().setLearnFrom(Source.SOURCE_TEXT).build();
            ModelClient model = client.createModel("pipeline-" + UUID.randomUUID(), fromTexts);
            try {
                model.addExamples(client.readCorpus(Path.of(arguments[1])).examples());
                model.train(progress -> System.err.println("epoch " + progress.getEpoch()));

                Restaurant best = RECORDS.stream().max(Comparator.comparing(Restaurant::rank)).orElseThrow();
                System.out.println(model.generate(recommendation(best)).text());
                System.out.println(model.generate(comparison(RECORDS)).text());
            } finally {
                model.delete(true);
            }
        }
    }

    /** Choosing what to say is the pipeline's job. Grouping the facts leaves their order to sentplan. */
    private static TextPlan recommendation(Restaurant restaurant) {
        PlanNode reasons = group(
                restaurant.fact("food").with("level", restaurant.food),
                restaurant.fact("cuisine").with("kind", restaurant.cuisines));
        return TextPlan.of(node("justify", restaurant.fact("best"), node("infer", reasons)));
    }

    private static TextPlan comparison(List<Restaurant> restaurants) {
        Object[] prices = restaurants.stream().map(it -> it.fact("price").with("dollars", it.dollars)).toArray();
        return TextPlan.of(node("contrast", group(prices)));
    }

    private static final class Restaurant {
        final String name;
        final List<String> cuisines;
        final String food;
        final int dollars;

        Restaurant(String name, List<String> cuisines, String food, int dollars) {
            this.name = name;
            this.cuisines = cuisines;
            this.food = food;
            this.dollars = dollars;
        }

        int rank() {
            return List.of("average", "good", "excellent").indexOf(food);
        }

        PlanNode fact(String label) {
            return node(label).with("place", name);
        }
    }
}
