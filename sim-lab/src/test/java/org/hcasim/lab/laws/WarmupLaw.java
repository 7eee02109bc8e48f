package org.hcasim.lab.laws;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** A warm-up changes what is measured, and neither the run itself nor a steady rate. */
final class WarmupLaw implements Law {
  /** With more tolerance than this, the run is too short to call its rate steady. */
  private static final double WIDEST_TOLERANCE = 0.2;

  @Override
  public void check(Run run, Checks checks) {
    Traffic warm = run.allWorkloads().get(0);
    if (run.allWorkloads().stream().noneMatch(Traffic::hasWarmup)
        || !(isSteady(warm) || run.isSampled())) {
      return;
    }
    Run cold =
        run.with(
            scenario ->
                scenario.path("workloads").forEach(each -> ((ObjectNode) each).remove("warmup")));
    checks.same(
        "a warm-up leaves the run as it was",
        "without it,",
        wholeRunFigures(run),
        wholeRunFigures(cold));
    if (isSteady(warm)) {
      Traffic whole = cold.workloads().get(0);
      double tolerance = tolerance(warm, whole);
      if (tolerance <= WIDEST_TOLERANCE) {
        checks.applies();
        double ratio = warm.figures.number("mpps") / whole.figures.number("mpps");
        String rule = "a warm-up leaves a steady rate as it was";
        checks.atMost(rule, "the rate with it over the rate without", ratio, 1 / (1 - tolerance));
        checks.atLeast(rule, "the rate with it over the rate without", ratio, 1 - tolerance);
      }
    }
  }

  @Override
  public double leastShare() {
    return 0.05;
  }

  /** Verdicts, which choose the watched links, and those links' figures leave the warm-up out. */
  private static ObjectNode wholeRunFigures(Run run) {
    ObjectNode figures = run.figures().without("workloads");
    figures.withObjectProperty("fabric").remove("watched");
    return figures;
  }

  /** Equal messages, at even gaps or in a closed loop, on flows that all last to the end. */
  private static boolean isSteady(Traffic traffic) {
    Run run = traffic.run;
    Fields keys = traffic.keys;
    return run.completed()
        && run.lostNothing()
        && run.allWorkloads().size() == 1
        && !traffic.isExchange()
        && !run.given.has("faults")
        && run.counter("cnps_sent") == 0
        && traffic.messages() > 0
        && traffic.hasOneSize()
        && !keys.at("rpc.service_time").json().isObject()
        && !keys.at("rpc.backend_time").json().isObject()
        && !keys.at("op").json().isObject()
        && (traffic.flows() == 1 || (keys.has("duration") && !traffic.isOpenLoop()))
        && (!traffic.isOpenLoop()
            || (keys.text("arrival.process").equals("fixed") && keys.number("arrival.burst") == 1))
        // A UC or UD sender runs ahead until the buffers on its way have filled.
        && (traffic.makesRoundTrip() || run.result.each("fabric.blocked_links").isEmpty())
        // Caches go on filling for as long as messages touch new pages.
        && !keys.has("footprint");
  }

  /**
   * A run is steady but for its start and its drain, each of which lasts no longer than the slowest
   * message. If a link was nearly always busy, the time that it stood idle is a closer bound.
   * Either way, each flow has a message cut by the window's edge.
   */
  private static double tolerance(Traffic warm, Traffic whole) {
    // The first message into each further memory region is as slow as the very first.
    double unsteadyNs =
        (1 + warm.keys.number("memory_regions")) * whole.figures.number("latency_ns.max");
    if (warm.flows() == 1 && warm.makesRoundTrip()) {
      double busyNs = warm.run.result.each("fabric.hottest_links").get(0).number("busy_ns");
      unsteadyNs =
          Math.min(
              unsteadyNs, warm.run.result.number("simulated_ns") - warm.keys.ns("start") - busyNs);
    }
    return unsteadyNs / warm.figures.number("duration_ns") + warm.flows() / warm.messages();
  }
}
