import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.github.sentplan.ConnectionOptions;
import io.github.sentplan.OpenCcg;
import io.github.sentplan.PlannerClient;
import io.github.sentplan.RealizerClient;
import io.github.sentplan.SentplanException;
import io.github.sentplan.TextPlan;
import io.github.sentplan.v1.Example;
import io.github.sentplan.v1.GenerateOptions;
import io.github.sentplan.v1.LogicalForm;
import io.github.sentplan.v1.OutputForm;
import io.github.sentplan.v1.Run;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.StringWriter;
import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import javax.xml.transform.OutputKeys;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.w3c.dom.Document;

/** The Java client, driven by the tests. A line in is a command, and a line out is its answer. Tabs part the cells. */
public final class Peer {
    private final PlannerClient planner;
    private final List<Integer> epochs = new ArrayList<>();
    private CompletableFuture<Run> watched;

    private Peer(PlannerClient planner) {
        this.planner = planner;
    }

    /** Takes the planner's address and, for TLS, an authority and a token. */
    public static void main(String[] arguments) throws Exception {
        ConnectionOptions options = new ConnectionOptions().retryFor(Duration.ofMinutes(1));
        if (arguments.length > 1) {
            options.ca(Path.of(arguments[1])).token(arguments[2]).retryFor(Duration.ZERO);
        }
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        PrintStream out = new PrintStream(System.out, true, UTF_8);
        try (PlannerClient planner = PlannerClient.connect(arguments[0], options)) {
            Peer peer = new Peer(planner);
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                List<?> answer;
                try {
                    answer = peer.answer(line.split("\t"));
                } catch (SentplanException error) {
                    answer = List.of(error.code(), error.reason(), error.getMessage(), new TreeMap<>(error.metadata()));
                }
                out.println(String.join("\t", answer.stream().map(String::valueOf).collect(toList())));
            }
        }
    }

    private List<?> answer(String[] cells) throws Exception {
        switch (cells[0]) {
            case "generate":
                return List.of(planner.model(cells[1]).generate(TextPlan.notation(cells[2])).text());
            case "add":
                return planner.model(cells[1]).addExamples(List.of(TextPlan.notation(cells[2]).toExample(cells[3])));
            case "watch":
                CompletableFuture<Integer> first = new CompletableFuture<>();
                watched = planner.model(cells[1]).watchRunAsync(progress -> {
                    epochs.add(progress.getEpoch());
                    first.complete(progress.getEpoch());
                });
                return List.of(first.join());
            case "watched":
                return List.of(watched.join().getState(), epochs);
            case "xml":
                return xml(Path.of(cells[1]), OpenCcg.Syntax.valueOf(cells[2]));
            case "realize":
                return realize(cells[1], logicalForm(cells[2], cells[3]));
            case "realize in process":
                return realizeInProcess(Path.of(cells[1]), logicalForm(cells[2], cells[3]));
            default:
                throw new IllegalArgumentException(cells[0]);
        }
    }

    private LogicalForm logicalForm(String model, String plan) {
        GenerateOptions options = GenerateOptions.newBuilder().setForm(OutputForm.OUTPUT_FORM_LOGICAL_FORM).build();
        return planner.model(model).generate(TextPlan.notation(plan), options).logicalForm();
    }

    /** The logical form of each example of a corpus. */
    private List<StringWriter> xml(Path corpus, OpenCcg.Syntax syntax) throws Exception {
        Transformer serializer = TransformerFactory.newDefaultInstance().newTransformer();
        serializer.setOutputProperty(OutputKeys.OMIT_XML_DECLARATION, "yes");
        List<StringWriter> all = new ArrayList<>();
        for (Example example : planner.readCorpus(corpus).examples()) {
            StringWriter xml = new StringWriter();
            for (Document sentence : OpenCcg.toDocuments(example.getLogicalForm(), syntax)) {
                serializer.transform(new DOMSource(sentence), new StreamResult(xml));
            }
            all.add(xml);
        }
        return all;
    }

    /** The text of a logical form, and the text of that text's parse. */
    private static List<String> realize(String address, LogicalForm form) {
        try (RealizerClient realizer = RealizerClient.connect(address)) {
            String grammar = realizer.listGrammars().get(0).getName();
            String text = realizer.realize(grammar, form, 1).get(0).getText();
            LogicalForm parse = realizer.parse(grammar, text, List.of(), 1).get(0).getParses(0);
            return List.of(text, realizer.batchRealize(grammar, List.of(parse), 1).get(0).get().get(0).getText());
        }
    }

    /** By reflection, since OpenCCG may be absent when this is compiled. */
    private static List<Object> realizeInProcess(Path grammarFile, LogicalForm form) throws Exception {
        Class<?> grammarType = Class.forName("opennlp.ccg.grammar.Grammar");
        Class<?> realizerType = Class.forName("opennlp.ccg.realize.Realizer");
        Object grammar = grammarType.getConstructor(URL.class).newInstance(grammarFile.toUri().toURL());
        Object realizer = realizerType.getConstructor(grammarType).newInstance(grammar);
        Object builder = Class.forName("org.jdom.input.DOMBuilder").getConstructor().newInstance();
        Document sentence = OpenCcg.toDocuments(form, OpenCcg.Syntax.SATOP).get(0);
        Object jdom = builder.getClass().getMethod("build", Document.class).invoke(builder, sentence);
        Object lf = realizerType.getMethod("getLfFromDoc", jdom.getClass()).invoke(null, jdom);
        Object edge = realizerType.getMethod("realize", Class.forName("opennlp.ccg.synsem.LF")).invoke(realizer, lf);
        return List.of(get(edge, "complete"), get(get(edge, "getSign"), "getOrthography"));
    }

    private static Object get(Object object, String method) throws ReflectiveOperationException {
        return object.getClass().getMethod(method).invoke(object);
    }
}
