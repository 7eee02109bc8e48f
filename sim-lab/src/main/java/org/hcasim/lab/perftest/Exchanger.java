package org.hcasim.lab.perftest;

import org.hcasim.hca.verbs.Cpu;
import org.hcasim.hca.verbs.Task;

/** Bidirectional sends on one thread: fill the windows, take receives, poll the send CQ. */
final class Exchanger implements Task {
  private enum Phase {
    POST,
    REPOST
  }

  private final Peer peer;
  private final SendWindows windows;
  private final Receiver receiver;
  private final boolean starts;
  private Phase phase = Phase.POST;
  private boolean received;

  /** The side that does not start sends nothing until its first receive. */
  Exchanger(Peer peer, SendWindows windows, Receiver receiver, boolean starts) {
    this.peer = peer;
    this.windows = windows;
    this.receiver = receiver;
    this.starts = starts;
  }

  @Override
  public Next step(Cpu cpu) {
    if (phase == Phase.POST) {
      if (!((starts || receiver.hasReceived()) && windows.postNext(cpu))) {
        received = receiver.poll(cpu);
        phase = Phase.REPOST;
      }
      return Next.AGAIN;
    } else if (receiver.repostNext()) {
      return Next.AGAIN;
    }
    phase = Phase.POST;
    boolean progressed = windows.poll(cpu) || received;
    if (windows.isDone() && receiver.missing() == 0) {
      return Next.DONE;
    }
    return progressed ? Next.AGAIN : peer.sent.waiting();
  }
}
