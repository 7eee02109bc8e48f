package org.hcasim.exec.process;

import com.google.common.net.InetAddresses;
import java.util.List;
import java.util.OptionalInt;
import org.hcasim.exec.call.Errnos;
import org.hcasim.exec.network.HostFiles;
import org.hcasim.exec.network.NetworkInterface;

/** The runtime's calls by which a process learns about its host and the others. */
final class HostCalls {
  private HostCalls() {}

  static void define(Turns turns) {
    turns.define("hello", HostCalls::hello);
    turns.define("host_of", HostCalls::hostOf);
    turns.define("interface", HostCalls::describeInterface);
    turns.define("next_port", (thread, call) -> thread.process.program.host.nextPort());
  }

  private static long hello(RealThread thread, CurrentCall call) {
    Program program = thread.process.program;
    HostFiles host = program.host.files;
    long seed = program.turns.random.stream("process " + thread.process.id).nextLong();
    call.put64(seed).put32(host.address()).putText(host.hostName());
    return 0;
  }

  private static long hostOf(RealThread thread, CurrentCall call) {
    int address = (int) call.get64();
    OptionalInt first = thread.process.program.turns.network.hostOf(address);
    if (first.isEmpty()) {
      thread.process.notice(
          "used the address "
              + InetAddresses.fromInteger(address).getHostAddress()
              + ", which no simulated host has. Hosts are reached by their names.");
    }
    return first.orElse(-Errnos.ENETUNREACH);
  }

  private static long describeInterface(RealThread thread, CurrentCall call) {
    List<NetworkInterface> all = thread.process.program.host.files.interfaces();
    long index = call.get64();
    if (index < 1 || index > all.size()) {
      return -Errnos.ENODEV;
    }
    NetworkInterface one = all.get((int) index - 1);
    call.putText(one.name()).put32(one.address()).put32(one.mtuBytes()).put32(one.hardware());
    return 0;
  }
}
