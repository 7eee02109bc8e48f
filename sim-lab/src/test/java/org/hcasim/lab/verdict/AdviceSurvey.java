package org.hcasim.lab.verdict;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Unit;
import org.hcasim.lab.laws.draw.RandomScenario;
import org.hcasim.lab.result.Outcome;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.verdict.wording.VerdictText;

/**
 * Follows the first advice of the verdict on random scenarios, and measures what it gained. {@code
 * bench/advice} runs it.
 */
public final class AdviceSurvey {
  /** A smaller change of the rate is neither a gain nor a loss. */
  static final double LEAST_GAIN = 0.001;

  private static final int LONGER = 4;

  static final double LARGE_LOSS = 0.01;
  static final double WANTED_SHARE = 0.98;

  /**
   * The first workload of one scenario, before and after.
   *
   * @param ratio of the rates; 0 if the changed scenario was refused or did not complete
   */
  record Followed(long seed, Verdict verdict, Remedy remedy, double ratio, String failure) {
    boolean gained() {
      return ratio > 1 + LEAST_GAIN;
    }

    boolean lostMuch() {
      return ratio < 1 - LARGE_LOSS;
    }

    @Override
    public String toString() {
      return "seed %d%s: %.3f times the rate%s. %s; %s"
          .formatted(
              seed,
              verdict.doubt().map(doubt -> " (withheld: " + doubt.reason() + ")").orElse(""),
              ratio,
              failure,
              verdict.limit().cause(),
              VerdictText.advice(remedy));
    }
  }

  private final Path folder;
  final List<Followed> followed = new ArrayList<>();

  /** What the advice would have done where the verdict withheld its values. */
  final List<Followed> withheld = new ArrayList<>();

  private final Map<String, Integer> leftOut = new TreeMap<>();

  private int runLonger;

  AdviceSurvey(Path folder) {
    this.folder = folder;
  }

  /** Takes how many scenarios with advice are wanted, the first seed, and a folder for losers. */
  public static void main(String[] args) throws IOException {
    AdviceSurvey survey = new AdviceSurvey(Files.createTempDirectory("advice"));
    survey.run(Integer.parseInt(args[0]), Long.parseLong(args[1]), Path.of(args[2]));
    System.out.println(survey.summary());
    MoreFiles.deleteRecursively(survey.folder, RecursiveDeleteOption.ALLOW_INSECURE);
    System.exit(survey.holds() ? 0 : 1);
  }

  private void run(int count, long firstSeed, Path losers) throws IOException {
    for (long seed = firstSeed; followed.size() < count; seed++) {
      RandomScenario random = RandomScenario.of(seed);
      random.writeFiles(folder);
      ObjectNode scenario = lengthened(random.json());
      Optional<Followed> tried =
          follow(seed, ScenarioSource.of(scenario.deepCopy(), "seed " + seed, folder));
      if (tried.isPresent() && !tried.get().gained()) {
        System.out.println(tried.get());
        Path own = Files.createDirectories(losers.resolve(Long.toString(seed)));
        random.writeFiles(own);
        Files.writeString(own.resolve("scenario.json"), scenario + "\n");
      }
    }
  }

  boolean holds() {
    return count(Followed::gained) >= WANTED_SHARE * followed.size()
        && count(Followed::lostMuch) == 0;
  }

  String summary() {
    return "%d scenarios with advice: %d gained (%.1f%%), %d lost more than 1%%; median gain %.2f times.%n%d were first run longer, as their verdict asked. Left out:%n%s%nValues withheld, and what they would have done:%n%s"
        .formatted(
            followed.size(),
            count(Followed::gained),
            100.0 * count(Followed::gained) / followed.size(),
            count(Followed::lostMuch),
            followed.stream().mapToDouble(Followed::ratio).sorted().toArray()[followed.size() / 2],
            runLonger,
            leftOut.entrySet().stream()
                .map(each -> "%6d  %s".formatted(each.getValue(), each.getKey()))
                .collect(Collectors.joining("\n")),
            withheldByReason());
  }

  private String withheldByReason() {
    Map<String, List<Followed>> byReason = new TreeMap<>();
    for (Followed each : withheld) {
      String reason =
          each.verdict.doubt().orElseThrow().reason().replaceAll("\\d+ messages?", "few messages");
      byReason.computeIfAbsent(reason, unused -> new ArrayList<>()).add(each);
    }
    return byReason.entrySet().stream()
        .map(
            each ->
                "%6d  %s: %d gained, %d lost more than 1%%"
                    .formatted(
                        each.getValue().size(),
                        each.getKey(),
                        each.getValue().stream().filter(Followed::gained).count(),
                        each.getValue().stream().filter(Followed::lostMuch).count()))
        .collect(Collectors.joining("\n"));
  }

  private long count(Predicate<Followed> which) {
    return followed.stream().filter(which).count();
  }

  /** The scenarios are drawn only as long as a law needs, which is too short for a steady rate. */
  private static ObjectNode lengthened(ObjectNode scenario) {
    for (JsonNode each : scenario.get("workloads")) {
      ObjectNode workload = (ObjectNode) each;
      if (workload.has("messages_per_qp")) {
        workload.put("messages_per_qp", LONGER * workload.get("messages_per_qp").asLong());
      } else if (workload.has("duration")) {
        workload.put(
            "duration",
            Unit.TIME.format(
                LONGER * Unit.TIME.parse(workload.get("duration").asText()).longValue()));
      }
    }
    return scenario;
  }

  /**
   * Adds the scenario to {@link #followed}, if the verdict on its workload w0 gives values. If the
   * verdict asks for a longer run, that run is made once, and its verdict is followed.
   */
  Optional<Followed> follow(long seed, ScenarioSource source) {
    return follow(seed, source, true);
  }

  private static ScenarioSource changed(ScenarioSource source, Remedy remedy) {
    for (KeyChange change : remedy.changes()) {
      source = source.with(change.path(), change.value());
    }
    return source;
  }

  private Optional<Followed> follow(long seed, ScenarioSource source, boolean mayLengthen) {
    Result before;
    try {
      before = Runner.run(source.check());
    } catch (BadInputException refused) {
      leftOut.merge("Refused as drawn", 1, Integer::sum);
      return Optional.empty();
    }
    WorkloadResult workload = before.fields().workloads().get("w0");
    if (before.outcome() != Outcome.COMPLETED || workload.messages() == 0) {
      leftOut.merge("No rate to improve", 1, Integer::sum);
      return Optional.empty();
    }
    Verdict verdict = before.verdicts().get("w0");
    Optional<Remedy> longer =
        verdict.doubt().flatMap(Doubt::longerRun).filter(each -> !each.changes().isEmpty());
    if (longer.isPresent() && mayLengthen) {
      runLonger++;
      return follow(seed, changed(source, longer.get()), false);
    }
    List<Remedy> remedies = verdict.remediesOf(verdict.limit());
    if (remedies.isEmpty() || remedies.get(0).changes().isEmpty()) {
      leftOut.merge("No key to advise", 1, Integer::sum);
      return Optional.empty();
    }
    Remedy remedy = remedies.get(0);
    List<Followed> tried = verdict.doubt().isPresent() ? withheld : followed;
    String rate = "workloads.w0." + (workload.bytes() == 0 ? "mpps" : "gbps");
    try {
      Result after = Runner.run(changed(source, remedy).check());
      tried.add(
          after.outcome() == Outcome.COMPLETED
              ? new Followed(seed, verdict, remedy, after.number(rate) / before.number(rate), "")
              : new Followed(
                  seed,
                  verdict,
                  remedy,
                  0,
                  " (" + after.fields().reason().orElse("time limit") + ")"));
    } catch (BadInputException refused) {
      tried.add(new Followed(seed, verdict, remedy, 0, " (" + refused.getMessage() + ")"));
    }
    return Optional.of(Iterables.getLast(tried));
  }
}
