package org.hcasim.lab.laws;

import com.google.common.collect.ImmutableList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Data arrives intact, once and in order, and a run fails or stalls only for a cause. */
final class DeliveryLaw implements Law {
  @Override
  public void check(Run run, Checks checks) {
    List<String> failures = run.findings("failure");
    checks.that(
        "verify_data finds no fault",
        failures.stream()
            .filter(text -> text.contains("verify_data"))
            .allMatch(text -> run.workloads().stream().anyMatch(each -> maySkip(each, text))),
        failures);
    boolean mayFail = false;
    boolean mayStall = run.hasStoppedHost();
    for (Traffic traffic : run.allWorkloads()) {
      Fields figures = traffic.figures;
      if (figures.has("verified") && figures.number("verified.payloads") > 0) {
        checks.applies();
      }
      Set<String> possible = possibleStatuses(traffic);
      List<String> statuses = ImmutableList.copyOf(figures.at("statuses").json().fieldNames());
      checks.that(
          "each error has a cause", possible.containsAll(statuses), traffic.name + statuses);
      mayFail |= possible.size() > 1;
      // A sender that fails in the middle of a message leaves a receive of the SRQ taken for ever.
      mayStall |=
          statuses.size() > 1
              && (traffic.keys.text("receiver.srq").equals("true")
                  || traffic.keys.text("qp.type").equals("xrc"));
      mayStall |= waitsForLostMessage(traffic) || sleepsThroughMessages(traffic);
    }
    String outcome = run.result.text("outcome");
    boolean explained =
        switch (outcome) {
          case "failed" -> mayFail && failures.toString().contains("_ERR");
          case "stalled" -> mayStall;
          case "time_limit" ->
              run.result.number("simulated_ns") == run.scenario.ns("time_limit")
                  && run.given.has("time_limit");
          default -> failures.isEmpty();
        };
    checks.that(
        "the outcome " + outcome + " has a cause", explained, run.result.at("findings").json());
    for (Traffic traffic : run.workloads()) {
      // In a ring, the ranks after one that failed wait for it with their last messages
      // unsignalled.
      if (!mayStall && !traffic.isRing() && !run.given.has("time_limit")) {
        checks.equal(
            "each message completes or is flushed",
            traffic.name,
            traffic.figures.number("outstanding"),
            0);
      }
    }
  }

  @Override
  public double leastShare() {
    return 0.1;
  }

  /**
   * A read takes one PSN for each packet of its response. A responder with a smaller MTU counts
   * more than the requester did, takes the next requests for duplicates, and accepts a later one.
   */
  private static boolean maySkip(Traffic traffic, String finding) {
    Fields keys = traffic.keys;
    return finding.startsWith("workloads." + traffic.name + ":")
        && finding.contains("was due at the receiver")
        && (traffic.isTrace() || keys.has("op.read"))
        && keys.bytes(traffic.ofReceiver("path_mtu")) < keys.bytes("qp.path_mtu")
        && traffic.run.counter("duplicate_requests") > 0;
  }

  private static Set<String> possibleStatuses(Traffic traffic) {
    Run run = traffic.run;
    Fields keys = traffic.keys;
    Set<String> statuses = new HashSet<>();
    if (traffic.isReliable()) {
      if (run.result.number("fabric.counters.drops") + run.counter("ack_timeouts") > 0
          || (reorders(run) && keys.text("qp.retransmit").equals("go_back_n"))) {
        statuses.add("RETRY_EXC_ERR");
      }
      double rnrRetries =
          Math.min(keys.number("qp.rnr_retry"), keys.number(traffic.ofReceiver("rnr_retry")));
      if (rnrRetries < 7 && run.counter("rnr_naks") > 0) {
        statuses.add("RNR_RETRY_EXC_ERR");
      }
      if (traffic.endsMayDisagree()) {
        statuses.addAll(List.of("REM_INV_REQ_ERR", "BAD_RESP_ERR", "LOC_LEN_ERR"));
      }
    }
    if (!statuses.isEmpty()) {
      statuses.add("WR_FLUSH_ERR");
    }
    statuses.add("SUCCESS");
    return statuses;
  }

  /** Go-back-N spends a retry on each packet that is overtaken. */
  private static boolean reorders(Run run) {
    return run.scenario.has("fabric.routing")
        && List.of("spray", "adaptive").contains(run.scenario.text("fabric.routing"));
  }

  /** Only signalled messages are solicited, and the others may use up a sleeper's receives. */
  private static boolean sleepsThroughMessages(Traffic traffic) {
    Fields keys = traffic.keys;
    return keys.text("solicited").equals("true")
        && keys.text("receiver.completion").equals("event")
        && keys.number("signal_every") > 1;
  }

  /** Nothing is sent again on UC or UD, so an rpc or a ring waits for a lost message for ever. */
  private static boolean waitsForLostMessage(Traffic traffic) {
    Run run = traffic.run;
    return !traffic.isReliable()
        && (traffic.isRpc() || traffic.isRing())
        && run.result.number("fabric.counters.drops") + run.counter("dropped_messages") > 0;
  }
}
