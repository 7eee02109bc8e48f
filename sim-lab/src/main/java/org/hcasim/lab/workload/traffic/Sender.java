package org.hcasim.lab.workload.traffic;

import org.hcasim.hca.verbs.Cpu;
import org.hcasim.hca.verbs.Task;
import org.hcasim.hca.verbs.WorkCompletion;

/** A sending thread. As perftest does, it posts while it can and polls when it cannot. */
final class Sender implements Task {
  private final Station station;
  private final Toolkit kit;
  private final Poller poller;

  Sender(Station station) {
    this.station = station;
    this.kit = station.kit;
    this.poller = new Poller(kit, station.cqs, kit.spec.completion(), false);
  }

  @Override
  public Next step(Cpu cpu) {
    if (station.post(cpu)) {
      return Next.AGAIN;
    }
    if (station.isFinished()) {
      return Next.DONE;
    }
    int found = poller.poll(cpu);
    if (found == Poller.QUIET) {
      cpu.wakeAt(station.nextDuePs());
      return poller.waiting();
    }
    long polledPs = cpu.nowPs();
    for (int i = 0; i < found; i++) {
      WorkCompletion completion = kit.completions[i];
      Flow flow = kit.flows.get(WrIds.index(completion.wrId));
      flow.complete(completion, polledPs);
      if (flow.station != station) {
        flow.station.wake();
      }
    }
    return Next.AGAIN;
  }
}
