package org.hcasim.exec.process;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.exec.network.HostFiles;

/** What the processes of one host share. */
final class HostState {
  final HostFiles files;
  final List<RealThread> threads = new ArrayList<>();
  private long portsGiven;

  HostState(HostFiles files) {
    this.files = files;
  }

  long nextPort() {
    return portsGiven++;
  }

  /** A thread has run, and may have written memory that another of the host spins on. */
  void announceTurn(RealThread ran) {
    for (int i = 0; i < threads.size(); i++) {
      if (threads.get(i) != ran) {
        threads.get(i).tell(CallWait.OTHERS_TURN);
      }
    }
  }
}
