package org.hcasim.lab.workload.goal;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.hcasim.lab.workload.goal.file.RankSchedule;
import org.hcasim.lab.workload.goal.file.RankSchedule.Verb;

/**
 * Says at which {@code cpu} and {@code nic} of a rank a message arrives: those of the rank's first
 * receive that fits it. If a receive takes any tag, tags are not told apart, so that one sender's
 * messages stay in order.
 */
final class Destinations {
  /** A thread and a port of one rank. */
  record Terminal(int cpu, int nic) {
    static Terminal of(RankSchedule rank, int op) {
      return new Terminal(rank.cpu(op), rank.nic(op));
    }
  }

  private record Sender(int source, int tag) {}

  private final RankSchedule rank;
  private final Map<Sender, Integer> firstReceives = new HashMap<>();
  private final boolean ignoresTags;
  private final Terminal usual;

  Destinations(RankSchedule rank) {
    this.rank = rank;
    int[] receives =
        IntStream.range(0, rank.size()).filter(op -> rank.verb(op) == Verb.RECV).toArray();
    this.ignoresTags = Arrays.stream(receives).anyMatch(op -> rank.tag(op) == RankSchedule.ANY);
    this.usual = receives.length > 0 ? Terminal.of(rank, receives[0]) : new Terminal(0, 0);
    if (Arrays.stream(receives)
        .anyMatch(op -> rank.cpu(op) != usual.cpu || rank.nic(op) != usual.nic)) {
      Arrays.stream(receives)
          .forEach(op -> firstReceives.putIfAbsent(sender(rank.peer(op), rank.tag(op)), op));
    }
  }

  Terminal of(int source, int tag) {
    if (firstReceives.isEmpty()) {
      return usual;
    }
    Integer op = firstReceives.get(sender(source, tag));
    op = op != null ? op : firstReceives.get(sender(RankSchedule.ANY, tag));
    return op == null ? usual : Terminal.of(rank, op);
  }

  private Sender sender(int source, int tag) {
    return new Sender(source, ignoresTags ? 0 : tag);
  }
}
