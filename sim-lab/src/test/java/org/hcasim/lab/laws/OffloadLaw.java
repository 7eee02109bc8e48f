package org.hcasim.lab.laws;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.hcasim.core.param.Unit;
import org.hcasim.lab.api.JavaWorkload;
import org.hcasim.lab.api.Simulation;
import org.hcasim.lab.api.SimulationResult;
import org.hcasim.lab.workload.example.DatBatches;
import org.hcasim.lab.workload.example.LargeSends;
import org.hcasim.lab.workload.example.ProtectedWrites;

/**
 * Large sends, T10-DIF and uDAPL's peek deliver all their bytes, within the wire's rate, and take
 * no less than their keys say. Only a Java workload can use them, so one is run between a host of
 * each group, on a switch that loses nothing.
 */
final class OffloadLaw implements Law {
  private static final int ROUNDS = 4;
  private static final int PARTS = 7;

  @Override
  public void check(Run run, Checks checks) {
    Fields client = run.scenario.at("hosts.a");
    if (client.text("driver").equals("udapl")) {
      double peekNs = client.ns("adapter.dapl_peek_cost");
      hold(run, new DatBatches(ROUNDS, PARTS), 64, peekNs, checks);
    } else if (client.text("driver").equals("kernel") && client.has("adapter.kernel")) {
      hold(run, new ProtectedWrites(ROUNDS, PARTS), 520, ns(client, "dif_block_cycles"), checks);
      if (run.scenario.bytes("fabric.mtu") > LargeSends.MSS
          && !run.scenario.text("hosts.b.driver").equals("udapl")) {
        double segmentNs = ns(client, "lso_segment_cycles") + ns(client, "packet_cycles");
        hold(run, new LargeSends(ROUNDS, PARTS), LargeSends.MSS, segmentNs, checks);
      }
    }
  }

  @Override
  public double leastShare() {
    return 0.05;
  }

  /** A part is a write, a block or a segment, and the client works on one at a time. */
  private static void hold(
      Run run, JavaWorkload program, int partBytes, double partNs, Checks checks) {
    checks.applies();
    String name = program.getClass().getSimpleName();
    SimulationResult result =
        Simulation.fromJson(twoHosts(run).toString()).withWorkload("w", program).run();
    checks.that(name + " completes", result.outcome().equals("completed"), result.findings());
    checks.equal(
        name + " delivers every byte",
        "bytes",
        result.number("workloads.w.bytes"),
        ROUNDS * PARTS * partBytes);
    checks.atMost(
        name + " is within the wire",
        "gbps",
        result.number("workloads.w.gbps"),
        run.wire().dataGbps());
    checks.atLeast(
        name + " takes the time of its parts",
        "duration_ns",
        result.number("workloads.w.duration_ns"),
        ROUNDS * PARTS * partNs);
  }

  private static ObjectNode twoHosts(Run run) {
    ObjectNode given = run.given.deepCopy();
    ObjectNode scenario = JsonNodeFactory.instance.objectNode();
    ObjectNode hosts = scenario.putObject("hosts");
    hosts.set("client", given.withObject("/hosts/a").put("count", 1));
    hosts.set("server", given.withObject("/hosts/b").put("count", 1));
    List<String> kept =
        List.of("layer", "rate", "mtu", "ethernet_mtu", "link_delay", "extra_header", "buffer");
    return scenario.set("fabric", given.withObject("/fabric").retain(kept));
  }

  private static double ns(Fields host, String cycles) {
    double hertz = Unit.FREQUENCY.parse(host.text("adapter.clock")).doubleValue();
    return 1e9 * host.number("adapter." + cycles) / hertz;
  }
}
