package org.hcasim.lab.verdict.probe.queue;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.Probe;

/**
 * The rate at which an open loop offers messages. It sets the pace until the last message that
 * meets no backlog, and the system does from then on.
 */
public final class OfferedLoadProbe implements Probe {
  /** Messages that wait this share of their latency to be posted find the sender at its limit. */
  private static final double BACKLOG_SHARE = 0.2;

  private static final double FAR_BEHIND = 0.75;

  @Override
  public void report(JudgedFlow flow, Consumer<Evidence> evidence) {
    Optional<Remedy> more = flow.limits().moreLoad();
    if (more.isPresent()) {
      boolean backlog = flow.workload().latencyShare(List.of("offered_wait")) > BACKLOG_SHARE;
      // A deep window takes in a backlog without making any message wait to be posted.
      boolean fallsBehind =
          flow.limits().carriedShare().orElse(1) < FAR_BEHIND
              && flow.workload().queueingShare() > FAR_BEHIND;
      evidence.accept(
          new Evidence(
              Resource.OFFERED_LOAD,
              Role.OFFERING,
              flow.source().atHost(),
              fallsBehind ? 0 : flow.workload().keptUpShare(),
              backlog
                  ? "The rate is about the one offered, but messages wait to be posted, so more load may not be carried"
                  : "Messages are served as they fall due, so the rate is the one offered",
              backlog ? List.of() : List.of(more.get())));
    }
  }
}
