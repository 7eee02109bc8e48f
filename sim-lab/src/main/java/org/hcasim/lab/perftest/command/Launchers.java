package org.hcasim.lab.perftest.command;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;

/** Reads a command line as people type it: in one word or several, and behind sudo or numactl. */
public final class Launchers {
  /** Programs that only set the user, the priority or the cores of a test. */
  private static final Set<String> LAUNCHERS = Set.of("sudo", "numactl", "taskset", "nice", "chrt");

  private Launchers() {}

  public static Command commandIn(List<String> words, Consumer<String> notices) {
    List<String> line = words.size() == 1 ? List.of(words.get(0).strip().split("\\s+")) : words;
    int program = Iterables.indexOf(line, word -> word.matches("(.*/)?ib_[a-z]+_(bw|lat)"));
    if (program <= 0 || !LAUNCHERS.contains(line.get(0))) {
      return Command.parse(line);
    }
    List<String> launcher = line.subList(0, program);
    for (String word : launcher) {
      if (word.matches("\\w+=.*")) {
        throw new BadInputException(
            Names.quote(word)
                + ": the environment is not read; a driver's options are keys, as in --set adapter.blueflame=false");
      }
    }
    notices.accept(
        Names.quote(String.join(" ", launcher))
            + " is left aside; hosts have no NUMA, and each thread has a core");
    return Command.parse(line.subList(program, line.size()));
  }
}
