import de.up.ling.irtg.InterpretedTreeAutomaton;
import de.up.ling.irtg.automata.WeightedTree;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;

/**
 * Has Alto find best logical forms. Arguments: an exported grammar, a file with one plan tree on
 * each line, and a number of rounds. For each round it prints a line with the processor seconds of
 * the decoding thread, and then the log probability of each plan, which is -Infinity if Alto has no
 * derivation.
 */
public final class Decode {
  private Decode() {}

  public static void main(String[] arguments) throws Exception {
    var grammar = InterpretedTreeAutomaton.fromPath(arguments[0]);
    var plans = new ArrayList<Object>();
    for (String line : Files.readAllLines(Path.of(arguments[1]))) {
      plans.add(grammar.parseString("plan", line));
    }
    var clock = ManagementFactory.getThreadMXBean();
    for (int round = Integer.parseInt(arguments[2]); round > 0; round--) {
      var scores = new StringBuilder();
      long start = clock.getCurrentThreadCpuTime();
      for (Object plan : plans) {
        scores.append(' ').append(decode(grammar, plan));
      }
      System.out.println((clock.getCurrentThreadCpuTime() - start) / 1e9 + scores.toString());
    }
  }

  private static double decode(InterpretedTreeAutomaton grammar, Object plan) {
    var chart = grammar.parseSimple("plan", plan);
    WeightedTree best = chart.viterbiRaw();
    if (best == null) {
      return Double.NEGATIVE_INFINITY;
    }
    grammar.interpret(chart.getSignature().resolve(best.getTree()), "lf");
    return Math.log(best.getWeight());
  }
}
