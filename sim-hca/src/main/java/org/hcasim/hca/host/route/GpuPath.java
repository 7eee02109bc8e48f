package org.hcasim.hca.host.route;

import org.hcasim.core.Time;

/** The way between a GPU and an adapter, by its name in {@code nvidia-smi topo -m}. */
public enum GpuPath {
  /** Through one PCIe switch. */
  PIX(340, 0, 0),
  /** Through several PCIe switches, but not the CPU. */
  PXB(400, 0, 0),
  /** Through one host bridge of the CPU. */
  PHB(450, 120, 160),
  /** Between two host bridges of one socket. */
  NODE(500, 100, 150),
  /** Through the link between the sockets, whose latency comes on top. */
  SYS(500, 95, 85);

  private static final long GBPS = 1_000_000_000;

  private final long latencyNs;
  private final long readGbps;
  private final long writeGbps;

  GpuPath(long latencyNs, long readGbps, long writeGbps) {
    this.latencyNs = latencyNs;
    this.readGbps = readGbps;
    this.writeGbps = writeGbps;
  }

  public boolean crossesCpu() {
    return this != PIX && this != PXB;
  }

  /**
   * Estimates from a few published machines. Under a switch, only the adapter's bus limits the
   * rate.
   */
  GpuPathSpec estimate() {
    return new GpuPathSpec(
        crossesCpu() ? readGbps * GBPS : null,
        crossesCpu() ? writeGbps * GBPS : null,
        null,
        latencyNs * Time.NS);
  }
}
