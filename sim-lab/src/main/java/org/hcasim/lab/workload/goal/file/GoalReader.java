package org.hcasim.lab.workload.goal.file;

import com.google.common.base.Ascii;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Format;
import org.hcasim.core.Time;
import org.hcasim.core.param.Names;
import org.hcasim.lab.cluster.Heap;
import org.hcasim.lab.workload.goal.file.RankSchedule.Verb;
import org.hcasim.lab.workload.spec.message.Sizes;

/** Reads a GOAL schedule in one pass. Each error names its line. */
public final class GoalReader {
  public static final int MAX_OPERATIONS = 20_000_000;
  public static final int MAX_DEPENDENCIES = 60_000_000;

  private static final int MAX_RANKS = 65_536;
  public static final int MAX_INDEX = 255;
  private static final long MAX_CALC_NS = 86_400 * (Time.S / Time.NS);
  private static final String STATEMENTS = "send, recv, calc, or A requires B";

  /** A label of the current rank. A dependency may name it before its operation does. */
  private static final class Label {
    final int firstLine;
    int op = -1;

    Label(int firstLine) {
      this.firstLine = firstLine;
    }
  }

  private final GoalLexer lexer;
  private final Tags tags = new Tags();
  private int ranks;
  private int operations;
  private int dependencies;

  /** The line of the statement in hand. */
  private int line;

  // Of the current rank.
  private RankSchedule rank = new RankSchedule(tags);
  private Map<String, Label> labels = Map.of();
  private final List<Label> waiters = new ArrayList<>();
  private final List<Label> awaited = new ArrayList<>();
  private final BitSet onStart = new BitSet();

  private GoalReader(GoalLexer lexer) {
    this.lexer = lexer;
  }

  /** The schedule of each rank, from a text that errors call {@code source}. */
  public static List<RankSchedule> read(Reader text, String source) throws IOException {
    return new GoalReader(new GoalLexer(text, source)).schedule();
  }

  private List<RankSchedule> schedule() throws IOException {
    line = lexer.line();
    if (!is(lexer.peek(), "num_ranks")) {
      throw expected("num_ranks, with which a GOAL schedule in text form begins", lexer.peek());
    }
    lexer.take();
    ranks = (int) number(operand("the number of ranks"), "the number of ranks", 1, MAX_RANKS);
    Map<Integer, RankSchedule> blocks = new TreeMap<>();
    while (!lexer.peek().isEmpty()) {
      line = lexer.line();
      keyword("rank");
      int number = rankNumber(0);
      if (blocks.containsKey(number)) {
        throw error("rank " + number + " has a block already");
      }
      blocks.put(number, block(number));
    }
    for (int number = 0; number < ranks; number++) {
      if (!blocks.containsKey(number)) {
        throw error(
            "the schedule ends with no block for rank %s, and num_ranks is %s. A rank that does nothing is written rank %s { }"
                .formatted(number, ranks, number));
      }
    }
    return List.copyOf(blocks.values());
  }

  private RankSchedule block(int number) throws IOException {
    int firstLine = line;
    if (!lexer.peek().equals("{")) {
      throw expected("{", lexer.peek());
    }
    lexer.take();
    rank = new RankSchedule(tags);
    labels = new HashMap<>();
    while (!lexer.peek().equals("}")) {
      if (lexer.peek().isEmpty()) {
        throw lexer.error(firstLine, "the block of rank " + number + " is never closed with }");
      }
      statement();
    }
    line = lexer.line();
    lexer.take();
    close(number);
    return rank;
  }

  private void statement() throws IOException {
    line = lexer.line();
    String first = lexer.take();
    String second = hasOperand() ? lexer.peek() : "";
    if (second.equals(":")) {
      lexer.take();
      Label label = label(first);
      if (label.op >= 0) {
        throw error(
            "the label " + Names.quote(first) + " is used on line " + rank.line(label.op) + " too");
      }
      label.op = rank.size();
      operation(operand("send, recv or calc"));
    } else if (is(second, "requires") || is(second, "irequires")) {
      lexer.take();
      count(++dependencies, MAX_DEPENDENCIES, "dependencies");
      onStart.set(waiters.size(), is(second, "irequires"));
      waiters.add(label(first));
      awaited.add(label(operand("a label")));
    } else if (is(first, "rank")) {
      throw error("a rank begins here, and the block before it is not closed with }");
    } else {
      operation(first);
    }
    if (hasOperand()) {
      throw expected("the end of the line", lexer.peek());
    }
  }

  private void operation(String word) throws IOException {
    Verb verb = is(word, "send") ? Verb.SEND : is(word, "recv") ? Verb.RECV : Verb.CALC;
    if (verb == Verb.CALC && !is(word, "calc")) {
      throw expected(STATEMENTS, word);
    }
    count(++operations, MAX_OPERATIONS, "operations");
    long amount;
    int peer = 0;
    if (verb == Verb.CALC) {
      amount = Time.NS * number(operand("a time in ns"), "a time in ns", 0, MAX_CALC_NS);
    } else {
      amount = bytes();
      keyword(verb == Verb.SEND ? "to" : "from");
      peer = rankNumber(verb == Verb.RECV ? RankSchedule.ANY : 0);
    }
    int tag = verb == Verb.CALC ? 0 : tag(verb);
    int cpu = index("cpu");
    int nic = index("nic");
    if (hasOperand()) {
      throw expected(
          verb == Verb.CALC
              ? "cpu or the end of the line"
              : "tag, cpu and nic in that order, or the end of the line",
          lexer.peek());
    }
    rank.add(verb, amount, peer, tag, cpu, nic, line);
  }

  private long bytes() throws IOException {
    String what = "a size in bytes, such as 8b";
    String word = operand(what);
    if (word.length() > 1 && Ascii.toLowerCase(word.charAt(word.length() - 1)) == 'b') {
      String digits = word.substring(0, word.length() - 1);
      return number(Longs.tryParse(digits) == null ? word : digits, what, 0, Sizes.MAX_BYTES);
    }
    if (!hasOperand() || !is(lexer.take(), "b")) {
      throw expected(what, word);
    }
    return number(word, what, 0, Sizes.MAX_BYTES);
  }

  private int rankNumber(int least) throws IOException {
    return (int) number(operand("a rank"), "a rank", least, ranks - 1);
  }

  private int tag(Verb verb) throws IOException {
    if (!takes("tag")) {
      return 0;
    }
    String word = operand("a tag");
    if (verb == Verb.RECV && word.equals("-1")) {
      return RankSchedule.ANY;
    }
    try {
      return tags.codeOf(Long.parseUnsignedLong(word));
    } catch (NumberFormatException e) {
      throw expected("a tag, as a whole number from 0 to 2^64 - 1", word);
    }
  }

  private int index(String name) throws IOException {
    return takes(name) ? (int) number(operand("its number"), "the " + name, 0, MAX_INDEX) : 0;
  }

  private boolean takes(String option) throws IOException {
    boolean given = hasOperand() && is(lexer.peek(), option);
    if (given) {
      lexer.take();
    }
    return given;
  }

  private void close(int number) {
    labels.entrySet().stream()
        .filter(label -> label.getValue().op < 0)
        .min(Comparator.comparingInt(label -> label.getValue().firstLine))
        .ifPresent(
            label -> {
              throw lexer.error(
                  label.getValue().firstLine,
                  "rank "
                      + number
                      + " has no operation with the label "
                      + Names.quote(label.getKey()));
            });
    int[] coded = new int[waiters.size()];
    Arrays.setAll(coded, i -> 2 * waiters.get(i).op + (onStart.get(i) ? 1 : 0));
    rank.close(coded, awaited.stream().mapToInt(label -> label.op).toArray());
    waiters.clear();
    awaited.clear();
    int op = rank.findCycle();
    if (op >= 0) {
      throw lexer.error(
          rank.line(op),
          "rank %s would deadlock: through requires or irequires, %s waits for itself"
              .formatted(number, rank.describe(op)));
    }
    Heap.checkRoom();
  }

  private Label label(String name) {
    Label label = labels.get(name);
    if (label == null) {
      for (int i = 0; i < name.length(); i++) {
        char c = name.charAt(i);
        if (!Character.isLetter(c) && (i == 0 || !(c == '_' || Character.isDigit(c)))) {
          throw expected("a label, which is a letter and then letters, digits or _", name);
        }
      }
      label = new Label(line);
      labels.put(name, label);
    }
    return label;
  }

  private long number(String word, String what, long least, long most) {
    Long value = Longs.tryParse(word);
    if (value == null || value < least || value > most) {
      throw expected(what + ", as a whole number from " + least + " to " + most, word);
    }
    return value;
  }

  private void keyword(String word) throws IOException {
    String found = lexer.line() == line ? lexer.peek() : operand(word);
    if (!is(found, word)) {
      throw expected(word, found);
    }
    lexer.take();
  }

  private String operand(String what) throws IOException {
    if (!hasOperand()) {
      throw error("expected " + what + ", but the statement ends");
    }
    return lexer.take();
  }

  private boolean hasOperand() {
    return lexer.line() == line && !lexer.peek().isEmpty() && !lexer.peek().equals("}");
  }

  private void count(int count, int limit, String what) {
    if (count > limit) {
      throw error("the schedule is past the limit of " + Format.count(limit) + " " + what);
    }
  }

  private static boolean is(String word, String keyword) {
    return word.length() == keyword.length()
        && (word.equals(keyword) || Ascii.equalsIgnoreCase(word, keyword));
  }

  private BadInputException expected(String what, String found) {
    return error(
        "expected "
            + what
            + ", not "
            + (found.isEmpty() ? "the end of the file" : Names.quote(found)));
  }

  private BadInputException error(String problem) {
    return lexer.error(line, problem);
  }
}
