package org.hcasim.fabric;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.hcasim.fabric.report.Deadlock;

/** Finds lanes that wait for each other's buffers and can never move again. */
final class DeadlockFinder {
  private final Set<Lane> stuck = new LinkedHashSet<>();

  /** For each lane, the bytes of its buffer that wait in stuck queues, and one of those queues. */
  private final Map<Lane, Long> stuckBytes = new HashMap<>();

  private final Map<Lane, Lane> waitsFor = new HashMap<>();

  private DeadlockFinder() {}

  static Optional<Deadlock> find(List<Link> links) {
    DeadlockFinder finder = new DeadlockFinder();
    for (Link link : links) {
      if (link.waitingLanes != 0 && link.from instanceof Switch && !link.cable.down) {
        link.usedLanes().stream()
            .filter(lane -> lane.isBlocked() && lane.head != null)
            .forEach(finder.stuck::add);
      }
    }
    finder.removeLanesThatCanMove();
    return finder.stuck.stream().findFirst().map(finder::cycleFrom);
  }

  private void removeLanesThatCanMove() {
    do {
      stuckBytes.clear();
      waitsFor.clear();
      for (Lane queue : stuck) {
        for (Packet packet = queue.head; packet != null; packet = packet.nextInQueue) {
          Lane buffer = packet.cameOver().lane(packet.lane);
          stuckBytes.merge(buffer, (long) packet.frameBytes, Long::sum);
          waitsFor.putIfAbsent(buffer, queue);
        }
      }
    } while (stuck.removeIf(lane -> !lane.isStoppedBy(stuckBytes.getOrDefault(lane, 0L))));
  }

  private Deadlock cycleFrom(Lane start) {
    Set<Lane> walk = new LinkedHashSet<>();
    Lane lane = start;
    while (walk.add(lane)) {
      lane = requireNonNull(waitsFor.get(lane));
    }
    List<Lane> walked = new ArrayList<>(walk);
    List<Lane> cycle = walked.subList(walked.indexOf(lane), walked.size());
    return new Deadlock(
        cycle.stream().map(each -> each.link.from.name).toList(),
        lane.index,
        cycle.stream().mapToLong(each -> each.blockedSincePs).max().orElseThrow());
  }
}
