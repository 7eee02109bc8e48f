package org.hcasim.lab.study.check;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Format;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.Names;
import org.hcasim.lab.output.OutputFiles;
import org.hcasim.lab.result.Judgement;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.ResultSchema;
import org.hcasim.lab.run.HeapTooSmallError;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.study.SharedHeap;
import org.hcasim.lab.study.Workers;
import org.hcasim.lab.study.check.CheckResult.Status;
import org.hcasim.lab.study.compare.Change;
import org.hcasim.lab.study.compare.Inputs;
import org.jspecify.annotations.Nullable;

/** Runs scenarios, and holds each to its expectations and to its baseline. */
public final class Checker {
  private static final double LARGE_CHANGE = 0.05;

  private final @Nullable Path baselines;
  private final boolean update;
  private final boolean allowsPrograms;
  private final SharedHeap heap = new SharedHeap();
  private final List<Tolerance> tolerances;
  private final Set<Tolerance> applied = ConcurrentHashMap.newKeySet();

  /**
   * Without a folder of baselines, only expectations are checked.
   *
   * @param tolerances outrank those in a baseline, and are stored in it by an update
   */
  public Checker(
      @Nullable Path baselines,
      boolean update,
      List<Tolerance> tolerances,
      boolean allowsPrograms) {
    if (baselines == null && (update || !tolerances.isEmpty())) {
      throw new BadInputException(
          (update ? "--update" : "--tolerance") + " needs --baseline DIR, the folder of baselines");
    }
    if (baselines != null && update) {
      OutputFiles.checkFolder(baselines);
    }
    this.baselines = baselines;
    this.update = update;
    this.allowsPrograms = allowsPrograms;
    this.tolerances = tolerances;
  }

  public List<CheckResult> check(List<Path> paths, Workers workers, DoubleConsumer progress) {
    List<Path> files = ScenarioFiles.find(paths, baselines);
    AtomicInteger done = new AtomicInteger();
    List<CheckResult> results =
        workers.map(
            files,
            file -> {
              CheckResult result = resultOf(file, paths.contains(file));
              progress.accept(done.incrementAndGet() / (double) files.size());
              return result;
            });
    if (results.stream().allMatch(result -> result.status() == Status.SKIPPED)) {
      throw new BadInputException(paths.get(0) + ": none of the JSON files here is a scenario");
    }
    return results;
  }

  /** The tolerances given that covered no value of any result so far. */
  public List<Tolerance> unusedTolerances() {
    return tolerances.stream().filter(tolerance -> !applied.contains(tolerance)).toList();
  }

  private CheckResult resultOf(Path file, boolean named) {
    try {
      if (!named && !looksLikeScenario(JsonReader.read(file))) {
        return new CheckResult(file, Status.SKIPPED, "not a scenario", List.of());
      }
      Scenario scenario = ScenarioSource.read(file).allowingPrograms(allowsPrograms).check();
      Result result = heap.run(scenario);
      return judge(file, scenario, result);
    } catch (BadInputException e) {
      return new CheckResult(
          file, Status.INVALID, "bad input", List.of(String.valueOf(e.getMessage())));
    } catch (HeapTooSmallError e) {
      return new CheckResult(
          file, Status.CRASHED, "too large for the heap", List.of(String.valueOf(e.getMessage())));
    } catch (UncheckedIOException e) {
      throw e;
    } catch (RuntimeException bug) {
      List<String> trace = Throwables.getStackTraceAsString(bug).lines().toList();
      return new CheckResult(file, Status.CRASHED, "a bug in hcasim; please report it", trace);
    }
  }

  private static boolean looksLikeScenario(Input file) {
    return Stream.of("hosts", "workloads", "expect").anyMatch(key -> file.get(key) != null)
        && file.get("outcome") == null;
  }

  private CheckResult judge(Path file, Scenario scenario, Result result) {
    Judgement judgement = Judgement.of(result, scenario.expectations());
    List<String> summary = new ArrayList<>();
    List<String> details = new ArrayList<>();
    Status status = Status.PASSED;
    if (judgement.failedUnexpectedly()) {

      status = Status.FAILED;
      summary.add("the outcome is " + Names.of(result.outcome()));
      result.fields().reason().ifPresent(details::add);
    } else if (!judgement.missed().isEmpty()) {
      status = Status.MISSED;
    }
    judgement.missed().forEach(check -> details.add(check.text()));
    if (status != Status.PASSED) {
      details.addAll(Causes.of(result, judgement));
    }
    summary.add(
        judgement.missed().isEmpty()
            ? Format.count(judgement.checks().size(), "expectation") + " met"
            : Format.count(judgement.missed().size(), "expectation") + " missed");
    if (baselines != null) {
      CheckResult compared =
          againstBaseline(ScenarioFiles.baselineOf(file, baselines), scenario, result, status);
      status = status == Status.PASSED ? compared.status() : status;
      summary.add(compared.summary());
      details.addAll(compared.details());
      List<Change> inputs = status == Status.PASSED ? List.of() : compared.inputs();
      return new CheckResult(
          file, status, String.join("; ", summary), details, inputs, compared.values());
    }
    return new CheckResult(file, status, String.join("; ", summary), details);
  }

  private CheckResult againstBaseline(Path file, Scenario scenario, Result result, Status soFar) {
    boolean damaged = Baseline.isDamaged(file);
    if (damaged && !update) {
      throw new BadInputException(
          file + ": this baseline is cut short or damaged; --update writes it again");
    }
    Baseline old = Files.exists(file) && !damaged ? Baseline.read(file) : null;
    List<Tolerance> rules = new ArrayList<>(old == null ? List.of() : old.tolerances());
    rules.addAll(tolerances);
    Baseline now = Baseline.of(result.json(), rules).withPrograms(scenario.programFiles());
    Set<String> fields = now.leaves().keySet();
    tolerances.stream().filter(t -> fields.stream().anyMatch(t::covers)).forEach(applied::add);
    List<Change> changes =
        old == null ? List.of() : old.changesTo(result.json(), ResultSchema.ROOT);
    List<Change> inputs =
        old == null || old.inputs().isEmpty()
            ? List.of()
            : Inputs.between(old.inputs(), now.inputs());
    if (update && soFar == Status.PASSED && (old == null || !old.text().equals(now.text()))) {
      OutputFiles.replace(file, now.text());
      List<String> lines = changes.stream().map(c -> line(c, Tolerance.EXACT)).toList();
      String note = damaged ? " in place of a damaged one, whose tolerances are not kept" : "";
      return new CheckResult(file, Status.UPDATED, "wrote " + file + note, lines, inputs, changes);
    }
    if (update && soFar != Status.PASSED) {
      return new CheckResult(
          file, soFar, "so the baseline is not written", List.of(), inputs, List.of());
    }
    if (old == null) {
      return new CheckResult(
          file, Status.MISSED, "no baseline", List.of(file + " is missing; --update writes it"));
    }
    List<String> lines = new ArrayList<>();
    List<Change> off = new ArrayList<>();
    for (Change change : largeFirst(changes)) {
      Tolerance rule =
          Lists.reverse(rules).stream()
              .filter(r -> r.covers(change.path()))
              .findFirst()
              .orElse(Tolerance.EXACT);
      if (!rule.allows(change)) {
        lines.add(line(change, rule));
        off.add(change);
      }
    }
    if (!lines.isEmpty()) {
      String cause =
          old.inputs().isEmpty()
              ? ", which records no inputs"
              : inputs.isEmpty() ? ", with the same inputs" : "";
      return new CheckResult(
          file,
          Status.MISSED,
          Format.count(lines.size(), "value") + " off the baseline" + cause,
          lines,
          inputs,
          off);
    }
    String summary =
        changes.isEmpty() ? "same as the baseline" : "within tolerance of the baseline";
    return new CheckResult(file, Status.PASSED, summary, lines, inputs, off);
  }

  /** The terminal shows only the first few. Each of the two groups keeps the result's order. */
  private static List<Change> largeFirst(List<Change> changes) {
    return changes.stream()
        .sorted(
            Comparator.comparing(change -> change.isNumeric() && change.magnitude() < LARGE_CHANGE))
        .toList();
  }

  private static String line(Change change, Tolerance rule) {
    List<String> notes = new ArrayList<>();
    if (change.isNumeric()) {
      notes.add(Format.change(change.before().asDouble(), change.after().asDouble()));
      notes.add(rule.equals(Tolerance.EXACT) ? "" : "allowed " + rule.margin());
      notes.removeIf(String::isEmpty);
    }
    return change.text() + (notes.isEmpty() ? "" : " (" + String.join(", ", notes) + ")");
  }
}
