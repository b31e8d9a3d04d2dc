import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.PushbackReader;
import java.io.StringReader;
import java.lang.reflect.Field;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import opennlp.ccg.grammar.Grammar;
import opennlp.ccg.hylo.HyloHelper;
import opennlp.ccg.hylo.SatOp;
import opennlp.ccg.lexicon.DefaultTokenizer;
import opennlp.ccg.lexicon.LexException;
import opennlp.ccg.lexicon.Lexicon;
import opennlp.ccg.lexicon.Tokenizer;
import opennlp.ccg.lexicon.Word;
import opennlp.ccg.ngrams.StandardNgramModel;
import opennlp.ccg.parse.ParseException;
import opennlp.ccg.parse.Parser;
import opennlp.ccg.realize.Chart;
import opennlp.ccg.realize.Edge;
import opennlp.ccg.realize.EdgeFactory;
import opennlp.ccg.realize.NBestPruningStrategy;
import opennlp.ccg.realize.Realizer;
import opennlp.ccg.synsem.AtomCat;
import opennlp.ccg.synsem.Category;
import opennlp.ccg.synsem.LF;
import opennlp.ccg.synsem.Sign;
import opennlp.ccg.synsem.SignScorer;
import org.jdom.Document;
import org.jdom.Element;
import org.jdom.JDOMException;
import org.jdom.filter.ElementFilter;
import org.jdom.input.SAXBuilder;
import org.jdom.output.XMLOutputter;

/**
 * Holds one OpenCCG grammar and answers one request at a time, in the protocol that protocol.rs
 * describes. It uses only what OpenCCG's current source and its jars of 2009 have in common.
 *
 * <p>Arguments: the grammar file and, optionally, an n-gram model in ARPA format.
 */
public final class Worker {
  /** How many wordings of one constituent survive, unless more results than this are wanted. */
  private static final int BEAM = 10;

  /** How long the search for other wordings goes on after the first is complete. */
  private static final int PATIENCE_MILLISECONDS = 2000;

  /** What grammars call the category of a sentence. */
  private static final Pattern SENTENCE = Pattern.compile("(?i)s|sent|sentence");
  private static final Pattern NGRAM_COUNT = Pattern.compile("ngram\\s+(\\d)\\s*=\\s*(\\d+)");

  private final Grammar grammar;
  private final boolean marksSentences;
  private final SignScorer languageModel;
  private final Set<String> vocabulary = new TreeSet<>();
  private final SAXBuilder xml = new SAXBuilder();

  public static void main(String[] arguments) throws IOException {
    // OpenCCG prints warnings on standard output, which the protocol needs for itself.
    var replies = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    System.setOut(System.err);
    // A busy worker reads no input, and so would not notice that the service was killed.
    ProcessHandle.current()
        .parent()
        .ifPresent(parent -> parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1)));

    Worker worker;
    try {
      worker = new Worker(arguments[0], arguments.length > 1 ? arguments[1] : null);
    } catch (Exception failure) {
      replies.print(line(List.of("invalid", rootCause(failure))));
      return;
    }
    replies.print(line(worker.greeting()));
    var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String request; (request = requests.readLine()) != null; ) {
      replies.print(line(worker.answer(request.split("\t", 4))));
    }
  }

  private Worker(String grammarFile, String languageModelFile) throws Exception {
    URL url = new File(grammarFile).toURI().toURL();
    // Read first, since OpenCCG meets a missing part with a NullPointerException.
    marksSentences = hasSentenceCategory(readPart(url, "lexicon"));
    Element morphology = readPart(url, "morphology");
    grammar = new Grammar(url);
    languageModel =
        languageModelFile == null ? SignScorer.nullScorer : readArpa(Path.of(languageModelFile));

    for (Object entry : morphology.getChildren("entry")) {
      String word = ((Element) entry).getAttributeValue("word");
      String form = word == null ? null : grammar.lexicon.tokenizer.parseToken(word).getForm();
      if (form != null) {
        vocabulary.add(form);
      }
    }
    if (vocabulary.contains(Tokenizer.NE_VAL)) {
      recognizeNames();
    }
  }

  /** OpenCCG cannot list the words or categories that it has loaded, so they are read again. */
  private Element readPart(URL grammarFile, String name) throws Exception {
    Element part = xml.build(grammarFile).getRootElement().getChild(name);
    if (part == null || part.getAttribute("file") == null) {
      throw new IOException("it names no <" + name + "> file, so it is not a grammar.xml");
    }
    return xml.build(new URL(grammarFile, part.getAttributeValue("file"))).getRootElement();
  }

  private static boolean hasSentenceCategory(Element lexicon) {
    Iterator<?> categories = lexicon.getDescendants(new ElementFilter("atomcat"));
    while (categories.hasNext()) {
      if (SENTENCE.matcher(((Element) categories.next()).getAttributeValue("type", "")).matches()) {
        return true;
      }
    }
    return false;
  }

  /** A category with a slash still lacks some words, and a noun phrase says nothing. */
  private boolean isSentence(Category category) {
    return category instanceof AtomCat
        && (!marksSentences || SENTENCE.matcher(((AtomCat) category).getType()).matches());
  }

  /**
   * OpenCCG reads only "ngram 1=5" in the header, whereas some toolkits pad it, as in "ngram 1= 5".
   * So the header is read here, and put back as OpenCCG expects it.
   */
  private static SignScorer readArpa(Path file) throws IOException {
    try (BufferedReader lines = Files.newBufferedReader(file)) {
      StringBuilder header = new StringBuilder("\\data\\\n");
      int order = 0;
      String line;
      while ((line = lines.readLine()) != null && !line.strip().equals("\\1-grams:")) {
        Matcher count = NGRAM_COUNT.matcher(line.strip());
        if (count.matches()) {
          header.append(count.replaceFirst("ngram $1=$2\n"));
          order++;
        }
      }
      if (order == 0 || line == null) {
        throw new IOException(file + " is not an n-gram model in ARPA format");
      }
      char[] start = header.append("\\1-grams:\n").toString().toCharArray();
      PushbackReader whole = new PushbackReader(lines, start.length);
      whole.unread(start);
      return new StandardNgramModel(order, whole);
    }
  }

  /**
   * OpenCCG leaves it to a tokenizer subclass to say what a name is, and the default knows none. A
   * grammar cannot name a class of this file, so the subclass is put in place after loading.
   */
  private void recognizeNames() throws ReflectiveOperationException {
    if (grammar.lexicon.tokenizer.getClass() != DefaultTokenizer.class) {
      return;
    }
    Field tokenizer = Lexicon.class.getField("tokenizer");
    tokenizer.setAccessible(true);
    tokenizer.set(
        grammar.lexicon,
        new DefaultTokenizer() {
          @Override
          public String isSpecialToken(String token) {
            return token != null && isName(token) ? Tokenizer.NE_CLASS : super.isSpecialToken(token);
          }
        });
  }

  private boolean isName(String token) {
    return !vocabulary.contains(token)
        && token.codePoints().anyMatch(c -> Character.isAlphabetic(c) && !Character.isLowerCase(c));
  }

  private List<String> greeting() {
    String form = grammar.fromXmlTransforms.length > 0 ? "node" : "satop";
    return reply("ready", Stream.concat(Stream.of(form), vocabulary.stream()));
  }

  private List<String> answer(String[] request) {
    int count = Integer.parseInt(request[1]);
    int milliseconds = Integer.parseInt(request[2]);
    try {
      return request[0].equals("realize")
          ? realize(request[3], count, milliseconds)
          : parse(request[3].split(" "), count);
    } catch (IOException | JDOMException | RuntimeException | StackOverflowError failure) {
      return List.of("invalid", rootCause(failure));
    }
  }

  private List<String> realize(String source, int count, int milliseconds)
      throws IOException, JDOMException {
    long deadline = System.currentTimeMillis() + milliseconds;
    Document document = xml.build(new StringReader(source));
    boolean hasTransforms = grammar.fromXmlTransforms.length > 0;
    LF form = hasTransforms ? grammar.loadLF(document) : Realizer.getLfFromDoc(chunked(document));
    Chart chart = search(form, count, deadline);
    List<Edge> edges = sentences(chart);
    if (edges.isEmpty() && !hasTransforms && !ranOut(chart) && unknownPredicates(chart).isEmpty()) {
      chart = search(Realizer.getLfFromDoc(document), count, deadline);
      edges = sentences(chart);
    }
    if (edges.isEmpty()) {
      return ranOut(chart) ? List.of("timeout") : reply("incomplete", uncovered(chart).stream());
    }
    var reply = new ArrayList<>(List.of("realized"));
    var seen = new LinkedHashSet<String>();
    for (Edge edge : edges) {
      String words = words(edge.getSign());
      if (seen.size() < count && seen.add(words)) {
        boolean scored = languageModel != SignScorer.nullScorer;
        reply.add(Double.toString(scored ? Math.log(Math.max(edge.score, Double.MIN_VALUE)) : 0));
        reply.add(words);
      }
    }
    return reply;
  }

  /**
   * A chunk must be finished before it combines with anything else. That makes the search much
   * faster, but rules out sentences in which a phrase is split or shared, so it is only a first try.
   */
  private static Document chunked(Document original) {
    var document = (Document) original.clone();
    var phrases = new ArrayList<Element>();
    for (Iterator<?> all = document.getDescendants(new ElementFilter("diamond")); all.hasNext(); ) {
      var relation = (Element) all.next();
      if (relation.getChild("nom") != null && relation.getChild("diamond") != null) {
        phrases.add(relation);
      }
    }
    for (Element phrase : phrases) {
      phrase.addContent(new Element("chunk").addContent(phrase.removeContent()));
    }
    return document;
  }

  private Chart search(LF form, int count, long deadline) {
    var edges = new EdgeFactory(grammar, HyloHelper.flatten(form), languageModel);
    var chart = new Chart(edges, new NBestPruningStrategy(Math.max(count, BEAM)));
    chart.newBestTimeLimit = PATIENCE_MILLISECONDS;
    chart.initialize();
    try {
      chart.combine((int) Math.max(1, deadline - System.currentTimeMillis()), false);
    } catch (NullPointerException failure) {
      // So the jars of 2009 end a search in which no word fits.
      if (chart.bestEdge != null) {
        throw failure;
      }
      chart.done = true;
    }
    return chart;
  }

  private static boolean ranOut(Chart chart) {
    return !chart.done && (chart.bestEdge == null || !chart.bestEdge.complete());
  }

  /** The complete sentences, best first. Among equal scores, OpenCCG's own choice leads. */
  private List<Edge> sentences(Chart chart) {
    var edges = new ArrayList<Edge>();
    if (chart.bestEdge != null && chart.bestEdge.complete()) {
      edges.add(chart.bestEdge);
      edges.addAll(chart.bestEdges());
    }
    edges.removeIf(edge -> !isSentence(edge.getSign().getCategory()));
    // A whole sentence with meaningless words before it, as in "that it rains", is a mere clause.
    Set<String> texts = edges.stream().map(e -> words(e.getSign())).collect(Collectors.toSet());
    edges.removeIf(e -> texts.stream().anyMatch(text -> words(e.getSign()).endsWith(" " + text)));
    edges.sort(Comparator.comparingDouble(edge -> -edge.score));
    return edges;
  }

  /** The written words of a sign, without the marks that are meant for a speech synthesizer. */
  private static String words(Sign sign) {
    return sign.getWords().stream()
        .filter(word -> !(Grammar.isBoundaryTone(word.getForm()) && "BT".equals(word.getPOS())))
        .map(Word::getForm)
        .collect(Collectors.joining(" "));
  }

  /** The predicates that the lexicon lacks or, if it has all, what the best fragment leaves out. */
  private List<String> uncovered(Chart chart) {
    List<String> unknown = unknownPredicates(chart);
    List<String> predicates = leftOut(chart, HyloHelper::getLexPred);
    if (!predicates.isEmpty()) {
      return unknown.isEmpty() ? predicates : unknown;
    }
    return leftOut(chart, relation -> relation.getArg().toString());
  }

  private List<String> unknownPredicates(Chart chart) {
    List<String> predicates = leftOut(chart, HyloHelper::getLexPred);
    predicates.removeIf(predicate -> grammar.lexicon.getSignsFromPred(predicate, null) != null);
    return predicates;
  }

  /** The distinct names of the predications that the best edge lacks, for those that have one. */
  private static List<String> leftOut(Chart chart, Function<SatOp, String> name) {
    List<SatOp> predications = chart.edgeFactory.preds;
    BitSet covered = chart.bestEdge == null ? new BitSet() : chart.bestEdge.bitset;
    return IntStream.range(0, predications.size())
        .filter(index -> !covered.get(index))
        .mapToObj(index -> name.apply(predications.get(index)))
        .filter(Objects::nonNull)
        .distinct()
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private List<String> parse(String[] tokens, int count) throws IOException {
    List<String> unknown =
        Stream.of(tokens).filter(token -> !isKnown(token)).distinct().collect(Collectors.toList());
    if (!unknown.isEmpty()) {
      return reply("unknown", unknown.stream());
    }
    var parser = new Parser(grammar);
    try {
      parser.parse(Stream.of(tokens).map(DefaultTokenizer::escape).collect(Collectors.joining(" ")));
    } catch (ParseException noParse) {
      return List.of("parsed");
    }
    var forms = new LinkedHashSet<String>();
    for (Sign sign : parser.getResult()) {
      Category category = sign.getCategory().copy();
      if (forms.size() < count && isSentence(category) && category.getLF() != null) {
        LF form = HyloHelper.compactAndConvertNominals(category.getLF(), category.getIndexNominal());
        Element element =
            grammar.toXmlTransforms.length > 0 ? grammar.makeLfElt(form) : HyloHelper.toXml(form);
        forms.add(new XMLOutputter().outputString(element));
      }
    }
    return reply("parsed", forms.stream());
  }

  private boolean isKnown(String token) {
    try {
      grammar.lexicon.getEntriesFromWords(DefaultTokenizer.escape(token));
      return true;
    } catch (LexException unknown) {
      return false;
    }
  }

  private static List<String> reply(String kind, Stream<String> fields) {
    return Stream.concat(Stream.of(kind), fields).collect(Collectors.toList());
  }

  private static String line(List<String> fields) {
    return fields.stream()
        .map(field -> field.replace('\t', ' ').replace('\n', ' ').replace('\r', ' '))
        .collect(Collectors.joining("\t", "", "\n"));
  }

  private static String rootCause(Throwable failure) {
    while (failure.getCause() != null && !(failure instanceof JDOMException)) {
      failure = failure.getCause();
    }
    boolean explainsItself = failure instanceof IOException || failure instanceof JDOMException;
    return explainsItself ? failure.getMessage() : failure.toString();
  }
}
