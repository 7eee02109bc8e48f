package org.hcasim.lab.capture;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.Optional;
import org.hcasim.core.BadInputException;
import org.hcasim.fabric.Fabric;
import org.hcasim.fabric.watch.FabricLoad;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.output.StreamedFile;
import org.hcasim.lab.workload.Workloads;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.jspecify.annotations.Nullable;

/** What {@code run} takes from the fabric besides the result: a capture, and the links' loads. */
public final class FabricObserver {
  private final @Nullable CaptureRequest request;
  private final StreamedFile file;
  private @Nullable Fabric fabric;
  private @Nullable Capture capture;

  public FabricObserver(@Nullable CaptureRequest request, StreamedFile file) {
    this.request = request;
    this.file = file;
  }

  public void start(Cluster cluster, Workloads workloads) {
    fabric = cluster.fabric();
    if (request != null) {
      Fabric tapped = fabric;
      String sender = firstSender(cluster, workloads).name();
      capture =
          BadInputException.at(
              "--pcap-link", () -> new Capture(request, tapped, sender, file::append));
    }
  }

  /** The first host in any workload's {@code from}, or else the scenario's first host. */
  private static Host firstSender(Cluster cluster, Workloads workloads) {
    return workloads.specs().values().stream()
        .map(WorkloadSpec::from)
        .filter(Objects::nonNull)
        .findFirst()
        .map(cluster::hosts)
        .orElseGet(cluster::hosts)
        .get(0);
  }

  /** Ends the capture, if there is one, and says what it holds. */
  public Optional<String> finishCapture() {
    return Optional.ofNullable(capture).map(Capture::finish);
  }

  public FabricLoad load() {
    return requireNonNull(fabric).load();
  }
}
