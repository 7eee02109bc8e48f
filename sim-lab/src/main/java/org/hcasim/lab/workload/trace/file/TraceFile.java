package org.hcasim.lab.workload.trace.file;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.cluster.Cluster;

/**
 * A trace, with the hosts that its rows may name.
 *
 * @param name as the scenario has it
 * @param senders a bare number in the column {@code from} is an index into these
 */
public record TraceFile(String name, Cluster cluster, List<Host> senders, List<Host> receivers) {
  public String sha256() {
    try {
      return MoreFiles.asByteSource(path()).hash(Hashing.sha256()).toString();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  Path path() {
    return cluster.file(name, "trace");
  }

  BadInputException unreadable(IOException cause) {
    return new BadInputException(
        "cannot read " + Names.quote(name) + ": " + cause.getMessage(), cause);
  }
}
