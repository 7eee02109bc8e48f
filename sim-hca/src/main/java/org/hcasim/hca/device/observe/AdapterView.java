package org.hcasim.hca.device.observe;

import java.util.List;
import org.hcasim.core.Finding;
import org.hcasim.hca.host.bus.BusUse;

/** One adapter's condition so far. */
public interface AdapterView {
  AdapterCounters counters();

  AdapterWork work();

  /** Its bus, with the counters {@code dma_read_bytes} and {@code dma_write_bytes}. */
  BusUse busUse();

  int processingUnits();

  /** A processing unit's whole busy time, cache misses included. */
  long unitBusyPs(int unit);

  /** The part of that time that cache misses took. */
  long unitMissPs(int unit);

  /** How long the busiest of the atomics' locks has been held. */
  long atomicLockBusyPs();

  /** For each port, how long packets have waited for room in its transmit buffer. */
  long[] transmitBufferFullPs();

  QpView qp(int qpn);

  /** QP failures and CQ overruns, with their causes; the first few of each only. */
  List<Finding> findings();

  /** The numbers of the CQs that have overrun. */
  List<Integer> overrunCqs();
}
