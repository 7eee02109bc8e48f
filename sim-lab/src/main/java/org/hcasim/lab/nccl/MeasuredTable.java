package org.hcasim.lab.nccl;

import java.util.List;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.workload.spec.CollectiveSpec.Operation;

/**
 * One run of nccl-tests on real hardware.
 *
 * @param use {@code network}, or {@code latency_only} or {@code shape_only} if its large sizes were
 *     not limited by the network
 */
public record MeasuredTable(
    String id,
    String source,
    Operation op,
    Setup setup,
    Nodes nodes,
    String use,
    List<Point> points) {
  static final int FORMAT = 1;
  private static final int MAX_POINTS = 4096;

  public MeasuredTable {
    if (points.isEmpty()
        || points.size() > MAX_POINTS
        || points.stream().anyMatch(each -> each.bytes() > TestLine.MAX_BYTES)) {
      throw new BadInputException(
          Names.printable(id)
              + ": a run has from 1 to "
              + MAX_POINTS
              + " rows, of at most 1024G each");
    }
    points = List.copyOf(points);
  }

  /** The out-of-place time of one size. */
  public record Point(long bytes, double timeUs) {}

  /** The same test in hcasim, where what the user states overrides what the run says. */
  NcclTest test(TestCluster cluster, Setup statedSetup, Nodes statedNodes) {
    Nodes ranks = new Nodes(nodes.count(), nodes.gpus(), null, nodes.gpu(), nodes.variables());
    return new NcclTest(
        cluster,
        cluster.isStated() ? statedSetup : statedSetup.over(setup),
        statedNodes.over(cluster.isStated() ? ranks : nodes),
        new TestLine(List.of(TestLine.program(op), "-d", "int8")),
        false);
  }
}
