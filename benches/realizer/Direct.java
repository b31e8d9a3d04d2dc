import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import opennlp.ccg.grammar.Grammar;
import opennlp.ccg.realize.Realizer;
import org.jdom.Document;
import org.jdom.Element;
import org.jdom.input.SAXBuilder;

/**
 * Calls OpenCCG with nothing in between. Arguments: a grammar, and a file with one logical form on
 * each line. For each line of input, "plain" or "chunked", it realizes them all and prints how many
 * seconds that took.
 */
public final class Direct {
  public static void main(String[] arguments) throws Exception {
    var realizer = new Realizer(new Grammar(new File(arguments[0]).toURI().toURL()));
    List<String> forms = Files.readAllLines(Path.of(arguments[1]));
    var xml = new SAXBuilder();
    var input = new BufferedReader(new InputStreamReader(System.in));
    for (String mode; (mode = input.readLine()) != null; ) {
      long start = System.nanoTime();
      for (String form : forms) {
        Document document = xml.build(new StringReader(form));
        if (mode.equals("chunked")) {
          chunk(document.getRootElement());
        }
        realizer.realize(Realizer.getLfFromDoc(document)).getSign().getOrthography();
      }
      System.out.println((System.nanoTime() - start) / 1e9);
    }
  }

  /** The chunks that the service adds, so that the two do the same search. */
  private static void chunk(Element element) {
    for (Object child : element.getChildren()) {
      chunk((Element) child);
    }
    if (element.getChild("nom") != null && element.getChild("diamond") != null) {
      element.addContent(new Element("chunk").addContent(element.removeContent()));
    }
  }
}
