package org.hcasim.lab.workload.program.real;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.hcasim.core.Time;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.exec.network.Network;
import org.hcasim.exec.process.Launch;
import org.hcasim.exec.toolchain.Executable;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.workload.spec.MemoryKind;
import org.hcasim.lab.workload.spec.ProgramSpec;
import org.hcasim.lab.workload.spec.QpSpec;
import org.hcasim.lab.workload.spec.WorkloadSpec;

/** What a workload's {@code programs}, {@code variables} and {@code metrics} mean. */
public final class ProgramPlan {
  /** Each is two real processes and a few of the simulator's descriptors. */
  public static final int MAX_PROGRAMS = 1024;

  public static final int MAX_METRICS = 256;

  /**
   * Of one program's command and env. Linux takes no word of 128 KiB, and a character is up to 3
   * bytes.
   */
  public static final int MAX_CHARACTERS = 40_000;

  /** Time for a server to get ready before its client starts. */
  private static final long STAGGER_PS = Time.MS;

  private static final String SCRIPT = ".*\\.(py|sh|pl|fio)";

  /** One program on one host. */
  record Copy(Launch launch, boolean isDaemon, MemoryKind memory) {}

  final Variables variables;
  final Metrics metrics;
  final QpSpec qp;
  private final List<ProgramSpec> programs;

  /** Checks all that can be known without the hosts. It starts nothing. */
  public ProgramPlan(WorkloadSpec spec, Map<String, Integer> groupSizes) {
    programs = Objects.requireNonNull(spec.programs());
    qp = spec.qp();
    variables = new Variables(Objects.requireNonNullElse(spec.variables(), Map.of()));
    metrics = new Metrics(Objects.requireNonNullElse(spec.metrics(), Map.of()));
    BadKeyException.check(
        programs.stream().anyMatch(program -> !program.daemon()),
        "programs",
        "name at least one program that is no daemon, since the workload ends when those exit");
    long copies = 0;
    for (int i = 0; i < programs.size(); i++) {
      ProgramSpec program = programs.get(i);
      copies += at(i, "on", () -> program.on().indices(groupSizes)).size();
      long command = at(i, "command", () -> variables.filledLength(program.command()));
      long env =
          at(i, "env", () -> variables.filledLength(program.env().values()))
              + String.join("=", program.env().keySet()).length();
      BadKeyException.check(
          command + env <= MAX_CHARACTERS,
          "programs[" + i + "]",
          "its command and env have %s characters, and the limit is %s; pass the rest in a file"
              .formatted(command + env, MAX_CHARACTERS));
    }
    BadKeyException.check(
        copies <= MAX_PROGRAMS,
        "programs",
        "would start " + copies + " programs, and the limit is " + MAX_PROGRAMS);
  }

  /**
   * The files whose change would change a result: each program's, and the scripts that it names.
   */
  public List<Path> files(Path folder) {
    List<Path> files = new ArrayList<>();
    for (ProgramSpec program : programs) {
      UnaryOperator<String> fill = word -> variables.fill(word, 0, "host");
      List<String> words = wordsOf(program, fill);
      Executable.search(words.get(0), withOwn(environmentOf(program, fill)), folder)
          .ifPresent(files::add);
      words.stream().filter(word -> word.matches(SCRIPT)).map(folder::resolve).forEach(files::add);
    }
    return files.stream().filter(Files::isRegularFile).filter(Files::isReadable).toList();
  }

  /** In the order written, and then of the hosts. Refuses a file that cannot be run. */
  List<Copy> copies(Cluster cluster) {
    List<Copy> copies = new ArrayList<>();
    long startPs = -STAGGER_PS;
    for (int i = 0; i < programs.size(); i++) {
      ProgramSpec program = programs.get(i);
      startPs = program.startPs() == null ? startPs + STAGGER_PS : program.startPs();
      List<Host> hosts = cluster.hosts(program.on());
      for (int rank = 0; rank < hosts.size(); rank++) {
        Launch launch = launch(i, hosts.get(rank), rank, cluster.folder(), startPs);
        program.memory().checkOn(launch.host(), "programs[" + i + "].memory");
        copies.add(new Copy(launch, program.daemon(), program.memory()));
      }
    }
    return copies;
  }

  private Launch launch(int index, Host host, int rank, Path folder, long startPs) {
    ProgramSpec program = programs.get(index);
    UnaryOperator<String> fill = word -> variables.fill(word, rank, Network.nameOf(host));
    List<String> words = wordsOf(program, fill);
    Map<String, String> added = environmentOf(program, fill);

    Path file = at(index, "command", () -> Executable.find(words.get(0), withOwn(added), folder));
    return new Launch(host, file, words, added, folder, startPs, program.realTimeLimitPs());
  }

  private static Map<String, String> withOwn(Map<String, String> added) {
    Map<String, String> whole = new HashMap<>(System.getenv());
    whole.putAll(added);
    return whole;
  }

  private static List<String> wordsOf(ProgramSpec program, UnaryOperator<String> fill) {
    return program.command().stream().map(fill).toList();
  }

  private static Map<String, String> environmentOf(
      ProgramSpec program, UnaryOperator<String> fill) {
    return ImmutableMap.copyOf(Maps.transformValues(program.env(), fill::apply));
  }

  private static <T> T at(int index, String key, Supplier<T> step) {
    return BadKeyException.under("programs[" + index + "]." + key, step);
  }
}
