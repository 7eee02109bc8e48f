package org.hcasim.lab.study.advise;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleConsumer;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.hcasim.lab.result.Outcome;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.run.HeapTooSmallError;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.study.SharedHeap;
import org.hcasim.lab.study.Workers;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Remedy.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Runs a scenario, then each remedy that its evidence names, and then follows the best of them from
 * limit to limit. The answer does not depend on the number of workers.
 */
public final class Advisor {
  public static final int USUAL_RUNS = 30;

  /** The single changes may take this share of the runs, and each later step this share. */
  private static final double FIRST_SHARE = 0.45;

  private static final double STEP_SHARE = 0.2;

  private final ScenarioSource source;
  private final int maxRuns;
  private final Workers workers;
  private final DoubleConsumer progress;
  private final SharedHeap heap = new SharedHeap();
  private final Set<Map<String, String>> tried = new HashSet<>();
  private final AtomicInteger runs = new AtomicInteger();

  /** The scenario's own sweep and expectations are ignored. */
  public Advisor(ScenarioSource source, int maxRuns, Workers workers, DoubleConsumer progress) {
    Workers.checkMaxRuns(maxRuns);
    this.source = source.without("sweep", "expect");
    this.maxRuns = maxRuns;
    this.workers = workers;
    this.progress = progress;
  }

  /**
   * Improves a number of the result.
   *
   * @param goal its path; by default the first workload's throughput
   * @param minimize whether the user says that less of it is better
   */
  public Advice advise(@Nullable String goal, boolean minimize) {
    Scenario scenario = source.check();
    Optional<Aim> asked =
        Optional.ofNullable(goal).map(path -> Aim.of(path.strip(), minimize, scenario));
    Result first = heap.run(scenario);
    count();
    Aim aim = asked.orElseGet(() -> Aim.byDefault(first));
    Remedy none = new Remedy(Kind.SOFTWARE, List.of(), "");
    Attempt base = attempt(none, ImmutableMap.of(), first, aim);
    if (first.outcome() == Outcome.COMPLETED && Double.isNaN(base.value())) {
      throw new BadInputException(
          "this run has no value for %s, so no gain can be measured; see hcasim run"
              .formatted(Names.quote(aim.metric().path())));
    }

    List<Attempt> singles = tryUntilOneGains(base, aim, FIRST_SHARE);
    List<Attempt> changes = gains(singles, base, aim);
    List<Attempt> steps = new ArrayList<>();
    List<Attempt> gained = changes;
    while (!gained.isEmpty()) {
      Attempt best = gained.get(0);
      steps.add(best);
      gained = gains(tryUntilOneGains(best, aim, STEP_SHARE), best, aim);
    }
    List<Attempt> others = singles.stream().filter(each -> !aim.gains(each, base)).toList();
    return new Advice(aim, base, changes, steps, others, runs.get(), runs.get() >= maxRuns);
  }

  private static List<Attempt> gains(List<Attempt> attempts, Attempt before, Aim aim) {
    return attempts.stream().filter(each -> aim.gains(each, before)).sorted(aim.ranking()).toList();
  }

  /**
   * Goes past its share of the runs rather than leave a remedy untried while nothing has gained.
   */
  private List<Attempt> tryUntilOneGains(Attempt start, Aim aim, double share) {
    List<Attempt> all = new ArrayList<>();
    List<Attempt> batch;
    do {
      batch = tryFrom(start, aim, share);
      all.addAll(batch);
    } while (!batch.isEmpty() && gains(batch, start, aim).isEmpty());
    return all;
  }

  private List<Attempt> tryFrom(Attempt start, Aim aim, double share) {
    long most = Math.min(maxRuns - runs.get(), (long) Math.ceil(share * maxRuns));
    List<Remedy> remedies = new ArrayList<>();
    for (Remedy remedy : Candidates.of(start.ran(), aim)) {
      if (remedies.size() < most && tried.add(with(start, remedy))) {
        remedies.add(remedy);
      }
    }
    return workers.map(remedies, remedy -> run(remedy, with(start, remedy), aim));
  }

  private static ImmutableMap<String, String> with(Attempt start, Remedy remedy) {
    ImmutableMap.Builder<String, String> set =
        ImmutableMap.<String, String>builder().putAll(start.set());
    remedy.changes().forEach(change -> set.put(change.path(), change.value()));
    return set.buildKeepingLast();
  }

  private Attempt run(Remedy remedy, ImmutableMap<String, String> set, Aim aim) {
    try {
      ScenarioSource changed = source;
      for (Map.Entry<String, String> key : set.entrySet()) {
        changed = changed.with(key.getKey(), key.getValue());
      }
      return attempt(remedy, set, heap.run(changed.check()), aim);
    } catch (BadInputException | HeapTooSmallError refusal) {
      return new Attempt(remedy, set, null, Double.NaN, "refused: " + refusal.getMessage());
    } finally {
      count();
    }
  }

  private static Attempt attempt(
      Remedy remedy, ImmutableMap<String, String> set, Result result, Aim aim) {
    String problem =
        result.outcome() == Outcome.COMPLETED
            ? ""
            : Names.of(result.outcome())
                + result.fields().reason().map(reason -> ": " + reason).orElse("");
    return new Attempt(remedy, set, result, aim.metric().in(result), problem);
  }

  private void count() {
    progress.accept((double) runs.incrementAndGet() / maxRuns);
  }
}
