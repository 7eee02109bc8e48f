package org.hcasim.lab.workload.kind;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Format;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.TextInput;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.cluster.Site;
import org.hcasim.lab.workload.goal.file.GoalReader;
import org.hcasim.lab.workload.goal.file.RankSchedule;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.message.Op;
import org.hcasim.lab.workload.spec.message.Sizes;

/**
 * A GOAL schedule, whose rank r runs on host r of {@code from}.
 *
 * @param sha256 the file's digest
 */
public record GoalKind(List<Host> hosts, List<RankSchedule> ranks, Traffic traffic, String sha256)
    implements ExchangeKind {
  private static final Set<String> KEYS =
      Set.of("schedule", "schedule_sha256", "eager_limit", "warmup");

  static GoalKind of(WorkloadSpec spec, Cluster cluster, long maxFlows) {
    Map<String, String> reasons = new HashMap<>();
    Stream.of(
            "to",
            "op",
            "size",
            "messages_per_qp",
            "duration",
            "arrival",
            "depth",
            "thread_depth",
            "rpc")
        .forEach(key -> reasons.put(key, "whose schedule says what is sent, to whom and when"));
    Stream.of("qps", "threads", "receiver.threads")
        .forEach(
            key ->
                reasons.put(key, "where cpu and nic in the schedule choose the threads and QPs"));
    ExchangeKeys.check(spec, "the pattern goal", KEYS, reasons);
    BadKeyException.check(
        spec.memory().from() == spec.memory().to(),
        "memory",
        "must be one place with the pattern goal, since every rank sends and receives");
    String name = requireNonNull(spec.schedule());
    List<Host> hosts = Participants.select(cluster, spec.from(), "from");
    GoalKind kind =
        BadKeyException.under(
            "schedule", () -> read(name, cluster.file(name, "schedule"), hosts, spec));
    BadKeyException.check(
        spec.scheduleSha256() == null || Ascii.equalsIgnoreCase(spec.scheduleSha256(), kind.sha256),
        "schedule_sha256",
        "the schedule has changed: its SHA-256 is "
            + kind.sha256
            + ". Take this key away to run it");
    Participants.checkFlows(kind.traffic.messages().size(), maxFlows);
    return kind;
  }

  @Override
  public Set<String> keys() {
    return KEYS;
  }

  @Override
  public boolean takes(String key) {
    return ExchangeKeys.includes(KEYS, key);
  }

  @Override
  public void fillDefaults(ObjectNode keys) {
    keys.put("schedule_sha256", sha256);
  }

  private static GoalKind read(String name, Path file, List<Host> hosts, WorkloadSpec spec) {
    try (HashingInputStream bytes =
        new HashingInputStream(Hashing.sha256(), Files.newInputStream(file))) {
      List<RankSchedule> ranks = GoalReader.read(TextInput.reader(bytes), name);
      if (ranks.size() > hosts.size()) {
        throw new BadInputException(
            "%s has %s ranks, and from selects %s. Each rank needs a host of its own"
                .formatted(name, ranks.size(), Format.count(hosts.size(), "host")));
      }
      List<Host> used = hosts.subList(0, ranks.size());
      return new GoalKind(used, ranks, traffic(name, ranks, used, spec), bytes.hash().toString());
    } catch (IOException e) {
      throw new BadInputException("cannot read " + Names.quote(name) + ": " + e.getMessage(), e);
    }
  }

  private static Traffic traffic(
      String name, List<RankSchedule> ranks, List<Host> hosts, WorkloadSpec spec) {
    Map<Pair, Long> messages = new LinkedHashMap<>();
    long minBytes = Sizes.MAX_BYTES;
    long maxBytes = 0;
    for (int number = 0; number < ranks.size(); number++) {
      RankSchedule rank = ranks.get(number);
      Host host = hosts.get(number);
      int ports = Site.allOf(host).size();
      BitSet peers = new BitSet();
      for (int op = 0; op < rank.size(); op++) {
        if (rank.verb(op) != RankSchedule.Verb.CALC && rank.nic(op) >= ports) {
          throw new BadInputException(
              "%s, line %s: there is no nic %s, since %s has %s; raise its adapters_per_host"
                  .formatted(
                      name, rank.line(op), rank.nic(op), host.name(), Format.count(ports, "port")));
        }
        if (rank.verb(op) == RankSchedule.Verb.SEND && rank.peer(op) != number) {
          peers.set(rank.peer(op));
          minBytes = Math.min(minBytes, rank.amount(op));
          maxBytes = Math.max(maxBytes, rank.amount(op));
        }
      }
      peers.stream()
          .forEach(peer -> messages.put(new Pair(host, hosts.get(peer)), Traffic.ENDLESS));
    }
    if (messages.isEmpty()) {
      // The defaults of the QPs' keys come from the adapters of some pair.
      messages.put(new Pair(hosts.get(0), hosts.get(0)), 0L);
    }
    Set<Op> ops =
        maxBytes > spec.eagerLimitBytes() ? EnumSet.of(Op.SEND, Op.READ) : EnumSet.of(Op.SEND);
    return new Traffic(messages, ops, Math.min(minBytes, maxBytes), maxBytes);
  }
}
