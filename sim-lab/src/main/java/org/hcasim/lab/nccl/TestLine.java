package org.hcasim.lab.nccl;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.math.Stats;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.hcasim.lab.workload.kind.CollectiveKind;
import org.hcasim.lab.workload.spec.CollectiveSpec.Operation;
import org.jspecify.annotations.Nullable;

/** An nccl-tests command line, with whatever launches it. */
public final class TestLine {
  private static final int MAX_SIZES = 4096;
  static final long MAX_BYTES = 1L << 40;
  private static final Pattern PROGRAM = Pattern.compile("(?:.*/)?(\\w+)_perf(?:_mpi)?");

  /** A pasted line may be continued with backslashes. */
  private static final Splitter WORDS =
      Splitter.on(CharMatcher.whitespace().or(CharMatcher.is('\\'))).omitEmptyStrings();

  private static final Pattern SIZE =
      Pattern.compile("(?i)(\\d{1,15}(?:\\.\\d{1,9})?)([KMG]?)(?:i?B)?");

  private static final ImmutableMap<String, Integer> TYPE_BYTES =
      ImmutableMap.<String, Integer>builder()
          .put("int8", 1)
          .put("uint8", 1)
          .put("f8e4m3", 1)
          .put("f8e5m2", 1)
          .put("half", 2)
          .put("bfloat16", 2)
          .put("int32", 4)
          .put("uint32", 4)
          .put("float", 4)
          .put("int64", 8)
          .put("uint64", 8)
          .put("double", 8)
          .buildOrThrow();

  /** A flag of nccl-tests. Each takes a value. */
  private enum Flag {
    MINBYTES('b', "32M"),
    MAXBYTES('e', "32M"),
    STEPBYTES('i', "1M"),
    STEPFACTOR('f', "1"),
    NGPUS('g', "1"),
    NTHREADS('t', "1"),
    ITERS('n', "20"),
    WARMUP_ITERS('w', "1"),
    AGG_ITERS('m', "1"),
    DATATYPE('d', "float"),
    OP('o', "sum"),
    ROOT('r', "0"),
    AVERAGE('a', "1"),
    BLOCKING('z', "0"),
    CHECK('c', "0", "no values are reduced or checked"),
    CUDAGRAPH('G', "0", "a launch costs collective.costs.launch either way"),
    RUN_CYCLES('N', "1", "every cycle would be the same"),
    PARALLEL_INIT('p', "0", "the set-up is not timed"),
    TIMEOUT('T', "0", "the run ends by itself"),
    REPORT_CPUTIME('C', "0", "the time is that of the operation"),
    LOCAL_REGISTER('R', "0", "data always passes through the connections' buffers"),
    STREAM_NULL('y', "0", "streams are not simulated"),
    REPORT_TIMESTAMPS('S', "0", "a simulated run has no date"),
    CTA_POLICY('x', "0", "NCCL's default policy is simulated"),
    DEVICE_IMPLEMENTATION('D', "0", "NCCL's own kernels are simulated"),
    DEVICE_CTA_COUNT('V', "16", "NCCL's own kernels are simulated"),
    MEMORY('M', "0", "the use of GPU memory is not simulated"),
    UNALIGN('u', "0", "the buffers are aligned"),
    PER_ITER_TIMING('I', "0", "only the mean time is printed"),
    PER_ITER_SKIP('K', "0", "only the mean time is printed"),
    OUTPUT_FILE('J', "", "hcasim's --json prints the run");

    final char letter;
    final String usual;

    /** Why it changes nothing; empty if it does. */
    final String idle;

    Flag(char letter, String usual) {
      this(letter, usual, "");
    }

    Flag(char letter, String usual, String idle) {
      this.letter = letter;
      this.usual = usual;
      this.idle = idle;
    }
  }

  final Operation op;

  /** The words before the program that set a variable. */
  final List<String> variables = new ArrayList<>();

  final List<String> notices = new ArrayList<>();
  private final Map<Flag, String> given = new EnumMap<>(Flag.class);

  public TestLine(List<String> typed) {
    List<String> words = typed.size() == 1 ? WORDS.splitToList(typed.get(0)) : typed;
    int program = Iterables.indexOf(words, word -> programIn(word) != null);
    String name =
        program < 0
            ? words.stream().findFirst().orElse("")
            : requireNonNull(programIn(words.get(program)));
    this.op = operation(name);
    List<String> launcher = words.subList(0, program);
    variables.addAll(NcclVariables.in(String.join(" ", launcher)));
    if (launcher.size() > variables.size()) {
      notices.add(
          "of the words before "
              + name
              + ", only NCCL's variables are read; --nodes and --gpus give the ranks");
    }
    for (Iterator<String> rest = words.listIterator(program + 1); rest.hasNext(); ) {
      read(rest.next(), rest);
    }
    review();
  }

  /** The name of the test that a word starts, without its folder; null if it starts none. */
  static @Nullable String programIn(String word) {
    Matcher path = PROGRAM.matcher(word);
    return path.matches() ? path.group(1) + "_perf" : null;
  }

  static Operation operation(String program) {
    List<String> known = Stream.of(Operation.values()).map(TestLine::program).toList();
    if (!known.contains(program)) {
      throw new BadInputException(
          Names.quote(program) + " is not simulated; the tests are " + String.join(", ", known));
    }
    return List.of(Operation.values()).get(known.indexOf(program));
  }

  static String program(Operation op) {
    return Names.of(op) + "_perf";
  }

  /** As asked for, before they are rounded. */
  public List<Long> sizes() {
    long last = bytes(Flag.MAXBYTES);
    long factor = number(Flag.STEPFACTOR, 1, 1 << 20);
    long step = bytes(Flag.STEPBYTES);
    if (bytes(Flag.MINBYTES) > last) {
      throw new BadInputException("-b must not be above -e, which is by default 32M");
    }
    List<Long> sizes = new ArrayList<>();
    for (long size = bytes(Flag.MINBYTES);
        size <= last;
        size = factor > 1 ? size * factor : size + step) {
      sizes.add(size);
      if (sizes.size() > MAX_SIZES) {
        throw new BadInputException(
            "-b, -e and -i give more than the limit of "
                + MAX_SIZES
                + " sizes; start above 0, and step with -f 2");
      }
    }
    return sizes;
  }

  int gpusOfProcess() {
    return number(Flag.NGPUS, 1, 64) * number(Flag.NTHREADS, 1, 64);
  }

  int iterations() {
    return number(Flag.ITERS, 1, CollectiveKind.MAX_ITERATIONS);
  }

  int warmups() {
    return number(Flag.WARMUP_ITERS, 0, CollectiveKind.MAX_ITERATIONS);
  }

  /** The operations that share one launch. */
  int grouped() {
    return number(Flag.AGG_ITERS, 1, 1 << 10);
  }

  boolean blocks() {
    return number(Flag.BLOCKING, 0, 3) > 0;
  }

  String type() {
    return text(Flag.DATATYPE);
  }

  int typeBytes() {
    return requireNonNull(TYPE_BYTES.get(oneOf(Flag.DATATYPE, TYPE_BYTES.keySet())));
  }

  String reduction() {
    String asked = oneOf(Flag.OP, List.of("sum", "prod", "min", "max", "avg", "mulsum"));
    return op == Operation.ALL_REDUCE || op == Operation.REDUCE_SCATTER || op == Operation.SENDRECV
        ? asked
        : "none";
  }

  int root() {
    return op == Operation.BROADCAST ? number(Flag.ROOT, 0, Integer.MAX_VALUE) : -1;
  }

  /** The time that {@code -a} asks for, from each node's. */
  double reported(List<Double> times) {
    return switch (number(Flag.AVERAGE, 0, 3)) {
      case 0 -> times.get(0);
      case 1 -> Stats.meanOf(times);
      case 2 -> Collections.min(times);
      default -> Collections.max(times);
    };
  }

  private void read(String word, Iterator<String> rest) {
    for (Flag flag : Flag.values()) {
      Matcher form =
          Pattern.compile("-" + flag.letter + "(.+)?|--" + Names.of(flag) + "(?:=(.+))?")
              .matcher(word);
      if (form.matches()) {
        String value = form.group(1) != null ? form.group(1) : form.group(2);
        if (value == null && !rest.hasNext()) {
          throw new BadInputException(word + " needs a value");
        }
        given.put(flag, value != null ? value : rest.next());
        return;
      }
    }
    throw new BadInputException(
        Names.quote(word)
            + " is no flag of nccl-tests that hcasim knows; hcasim's own options go before the test's name");
  }

  /** Reads every value once, so that a bad one is refused before anything is printed. */
  private void review() {
    given.forEach(
        (flag, value) -> {
          if (!flag.idle.isEmpty() && !value.equals(flag.usual)) {
            notices.add("-" + flag.letter + " has no effect: " + flag.idle);
          }
        });
    if (given.containsKey(Flag.STEPBYTES) && number(Flag.STEPFACTOR, 1, 1 << 20) > 1) {
      notices.add("-i has no effect: -f gives the steps");
    }
    if (given.containsKey(Flag.OP) && reduction().equals("none")) {
      notices.add("-o has no effect: " + program(op) + " reduces nothing");
    }
    if (given.containsKey(Flag.ROOT) && root() < 0) {
      notices.add("-r has no effect: " + program(op) + " has no root");
    }
    if (root() > 0) {
      notices.add("-r is only printed: the broadcast starts at rank 0");
    }
    if (grouped() > 1) {
      notices.add(
          "-m divides the launch among its operations, which still run one after the other");
    }
    if (blocks()) {
      notices.add(
          "-z times an operation that starts on idle connections; the CPU's wait for the GPU is left out"
              + (given.containsKey(Flag.WARMUP_ITERS) ? ", and -w has no effect" : ""));
    }
    sizes();
    iterations();
    warmups();
    typeBytes();
    reduction();
    reported(List.of(0.0));
  }

  private String text(Flag flag) {
    return given.getOrDefault(flag, flag.usual);
  }

  private String oneOf(Flag flag, Collection<String> known) {
    if (!known.contains(text(flag))) {
      throw bad(flag, "one of " + String.join(", ", known));
    }
    return text(flag);
  }

  private int number(Flag flag, int least, int most) {
    Integer value = Ints.tryParse(text(flag));
    if (value == null || value < least || value > most) {
      throw bad(flag, "a whole number from " + least + " to " + most);
    }
    return value;
  }

  private long bytes(Flag flag) {
    Matcher form = SIZE.matcher(text(flag));
    double bytes =
        form.matches()
            ? Double.parseDouble(form.group(1))
                * Math.pow(
                    1024, List.of("", "K", "M", "G").indexOf(Ascii.toUpperCase(form.group(2))))
            : Double.NaN;
    if (!(bytes <= MAX_BYTES)) {
      throw bad(flag, "a size such as 8, 64K or 8G, up to 1024G");
    }
    return (long) bytes;
  }

  private BadInputException bad(Flag flag, String expected) {
    return new BadInputException(
        "-" + flag.letter + ": expected " + expected + ", not " + Names.quote(text(flag)));
  }
}
