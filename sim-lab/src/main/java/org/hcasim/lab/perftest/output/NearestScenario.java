package org.hcasim.lab.perftest.output;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import org.hcasim.core.Time;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Unit;
import org.hcasim.lab.perftest.Perftest;
import org.hcasim.lab.perftest.command.ConnectionType;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.perftest.command.PerftestProgram.Verb;
import org.hcasim.lab.perftest.command.Settings;
import org.hcasim.lab.perftest.loop.Testbed;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.workload.spec.MemoryKind;
import org.hcasim.lab.workload.spec.MemorySpec;

/** The scenario that comes closest to a command. Its description says where the two differ. */
public final class NearestScenario {
  /** A scenario simulates every message, so a long test is shortened to these limits. */
  private static final long MAX_BYTES = 2L << 30;

  private static final long MAX_MESSAGES = 1_000_000;

  private final Scenario scenario;
  private final Settings settings;
  private final StringBuilder description = new StringBuilder();

  private NearestScenario(Perftest test) {
    scenario = test.scenario;
    settings = test.settings;
  }

  public static ObjectNode of(Perftest test) {
    return new NearestScenario(test).toJson();
  }

  private ObjectNode toJson() {
    ObjectNode setup = (ObjectNode) scenario.source().input().toJson();
    ObjectNode json = setup.objectNode().put("format", 1).put("name", "").put("description", "");
    json.setAll(setup);
    description.append("Nearest to: ").append(settings.command).append('.');
    ObjectNode workloads = json.putObject("workloads");
    int first = settings.has(Flag.REVERSED) ? 1 : 0;
    ObjectNode test = workloads.putObject("test");
    test.put("from", Testbed.HOSTS.get(first)).put("to", Testbed.HOSTS.get(1 - first));
    describeMessages(test);
    describeQueues(test);
    describeMemory(test, first);
    if (settings.has(Flag.BIDIRECTIONAL)) {
      ObjectNode back = workloads.putObject("reverse").setAll(test.deepCopy());
      back.put("from", Testbed.HOSTS.get(1 - first)).put("to", Testbed.HOSTS.get(first));
      describeMemory(back, 1 - first);
      description.append(" Each direction has QPs and a thread of its own.");
    } else if (settings.runsAllSizes()) {
      ArrayNode sizes = json.putObject("sweep").putArray("workloads.test.size");
      settings.sizes.forEach(size -> sizes.add(Unit.SIZE.format(size)));
    }
    if (settings.measuresLatency() && !settings.verb().isReadOrAtomic()) {
      description.append(" Latency here runs from a post to its completion, not half a ping-pong.");
    }
    return json.put("description", description.toString());
  }

  private void describeMemory(ObjectNode test, int from) {
    if (settings.memories.stream().anyMatch(memory -> memory != MemoryKind.LOCAL)) {
      test.set(
          "memory",
          new MemorySpec(settings.memories.get(from), settings.memories.get(1 - from)).toJson());
    }
  }

  private void describeMessages(ObjectNode test) {
    int largest = settings.sizes.get(settings.sizes.size() - 1);
    int sizeBytes = settings.runsAllSizes() ? Math.min(largest, 4096) : largest;
    test.put("op", operation()).put("size", Unit.SIZE.format(sizeBytes));
    long room = Math.min(MAX_BYTES / largest, MAX_MESSAGES) / settings.qps;
    long most = Math.max(settings.postList, room - room % settings.postList);
    if (settings.isTimed() || settings.iterations > most) {
      description.append(" It is shorter than that test.");
    }
    test.put("messages_per_qp", settings.isTimed() ? most : Math.min(most, settings.iterations));
    if (settings.verb() == Verb.ATOMIC && !settings.measuresLatency()) {
      test.put("footprint", Unit.SIZE.format(4096L * settings.qps));
    }
    if (settings.rateLimit.staticGbps() > 0) {
      description.append(" It has no hardware rate limit.");
    }
    long gapPs = settings.burstGapPs(sizeBytes);
    if (gapPs > 0) {
      double perSecond = (double) settings.burstSize * Time.S / gapPs;
      test.putObject("arrival")
          .put(
              "rate", Unit.FREQUENCY.format(BigDecimal.valueOf(Math.max(1, Math.round(perSecond)))))
          .put("burst", settings.burstSize);
    }
  }

  private void describeQueues(ObjectNode test) {
    test.put("qps", settings.qps).put("depth", settings.measuresLatency() ? 1 : settings.txDepth);
    test.put("signal_every", settings.measuresLatency() ? 1 : settings.cqModeration);
    test.put("post_list", settings.postList);
    test.put("completion", settings.has(Flag.EVENTS) ? "event" : "poll");
    ObjectNode qp = test.putObject("qp").put("type", Names.of(settings.transport));
    if (settings.transport != ConnectionType.UD) {
      qp.put("path_mtu", settings.pathMtuBytes);
    }
    if (settings.verb().isReadOrAtomic()) {
      qp.put("max_rd_atomic", settings.outstandingReads);
    } else if (settings.inlineBytes > 0) {
      qp.put("max_inline_data", settings.inlineBytes);
    }
    if (settings.transport.sender.isReliable()) {
      qp.put("timeout", settings.timeout).put("retry_cnt", settings.retryCount);
      if (settings.retryCount < 7 && settings.usesReceives()) {
        qp.put("rnr_retry", settings.retryCount);
      }
    }
    qp.put("sl", settings.serviceLevel);
    if (settings.usesReceives()) {
      test.putObject("receiver").put("depth", settings.rxDepth).put("srq", settings.usesSrq());
    }
  }

  private String operation() {
    if (settings.verb() == Verb.ATOMIC) {
      return settings.atomicType().equals("CMP_AND_SWAP") ? "compare_swap" : "fetch_add";
    }
    return settings.has(Flag.WRITE_WITH_IMM) ? "write_imm" : Names.of(settings.verb());
  }
}
