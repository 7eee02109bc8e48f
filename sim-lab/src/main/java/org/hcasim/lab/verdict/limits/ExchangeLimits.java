package org.hcasim.lab.verdict.limits;

import java.util.List;
import java.util.Optional;
import org.hcasim.core.Format;
import org.hcasim.core.param.Unit;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.WorkloadLimits;
import org.hcasim.lab.workload.kind.CollectiveKind;
import org.hcasim.lab.workload.kind.ExchangeKind;
import org.hcasim.lab.workload.kind.OperationsKind;
import org.hcasim.lab.workload.operations.script.Cast;
import org.hcasim.lab.workload.operations.script.Move;
import org.hcasim.lab.workload.operations.script.Script;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.spec.message.WorkTime;

/**
 * The limits of a workload whose messages depend on each other. They are those of any built-in
 * workload, less the keys that its kind refuses.
 *
 * @param ownWindow what bounds the requests in flight, if {@code depth} does not
 */
public record ExchangeLimits(Plan plan, String path, KeyedLimits keyed, Optional<Limit> ownWindow)
    implements WorkloadLimits {
  @Override
  public Limit window(int growth) {
    return ownWindow.orElseGet(() -> allowed(keyed.window(growth)));
  }

  @Override
  public Optional<String> unprobedHardware() {
    return plan.kind() instanceof CollectiveKind ? Optional.of("the GPUs") : Optional.empty();
  }

  @Override
  public Limit reads() {
    return allowed(keyed.reads());
  }

  @Override
  public Limit receives() {
    return allowed(keyed.receives());
  }

  @Override
  public Limit application() {
    if (!(plan.kind() instanceof CollectiveKind kind)) {
      return WorkloadLimits.super.application();
    }
    long proxyPs = kind.spec().costs().proxyPs();
    return new Limit(
        "as NCCL's proxy, which spends %s on each message that it sends or receives"
            .formatted(Format.time(proxyPs)),
        Remedy.list(
            Remedy.hardware(
                KeyChange.to(path + ".collective.costs.proxy", Unit.TIME, proxyPs, proxyPs / 2))));
  }

  @Override
  public Optional<Remedy> moreLoad() {
    return keyed.moreLoad();
  }

  @Override
  public Optional<Remedy> longerRun() {
    return keyed.longerRun().flatMap(this::allowed);
  }

  @Override
  public Optional<Remedy> adjust(Adjustment adjustment) {
    if (adjustment == Adjustment.SHORT_RNR_WAIT
        && plan.kind() instanceof OperationsKind kind
        && kind.answersEveryCall()) {
      return Optional.empty();
    }
    return adjustment == Adjustment.FASTER_SERVICE
        ? shorterCompute()
        : keyed.adjust(adjustment).flatMap(this::allowed);
  }

  @Override
  public Optional<Remedy> multiplyQps(int factor) {
    return keyed.multiplyQps(factor).flatMap(this::allowed);
  }

  @Override
  public Optional<Remedy> ackTimeout(long leastPs, long outagePs, boolean shorter) {
    return keyed.ackTimeout(leastPs, outagePs, shorter);
  }

  @Override
  public Optional<Remedy> set(String key, String value, String words) {
    return keyed.set(key, value, words).flatMap(this::allowed);
  }

  @Override
  public long largestPayloadBytes() {
    return keyed.largestPayloadBytes();
  }

  @Override
  public boolean sendsAtomics() {
    return keyed.sendsAtomics();
  }

  @Override
  public boolean isAnswered() {
    return keyed.isAnswered();
  }

  @Override
  public boolean flowsWaitForEachOther() {
    return true;
  }

  /** Halves the serving side's compute step that takes most time, with its share counted. */
  private Optional<Remedy> shorterCompute() {
    if (!(plan.kind() instanceof OperationsKind kind)) {
      return Optional.empty();
    }
    List<Script> scripts = kind.stagings().values().iterator().next().scripts();
    Move longest = null;
    double mostPs = 0;
    for (int i = 0; i < scripts.size(); i++) {
      for (Move move : scripts.get(i).moves()) {
        WorkTime time = move.by() == Cast.CALLER ? null : move.spec().compute();
        double weighedPs = time == null ? 0 : kind.operation(i).share() * time.typicalPs();
        if (weighedPs > mostPs) {
          mostPs = weighedPs;
          longest = move;
        }
      }
    }
    return longest == null
        ? Optional.empty()
        : Adjustments.halve(path + "." + longest.key() + ".compute", longest.spec().time());
  }

  private Limit allowed(Limit limit) {
    return new Limit(
        limit.reason(), limit.remedies().stream().flatMap(each -> allowed(each).stream()).toList());
  }

  private Optional<Remedy> allowed(Remedy remedy) {
    ExchangeKind kind = (ExchangeKind) plan.kind();
    List<KeyChange> changes =
        remedy.changes().stream().filter(change -> kind.takes(change.key())).toList();
    return remedy.changes().isEmpty() || changes.contains(remedy.changes().get(0))
        ? Optional.of(new Remedy(remedy.kind(), changes, remedy.words()))
        : Optional.empty();
  }
}
