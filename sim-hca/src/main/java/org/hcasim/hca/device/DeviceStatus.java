package org.hcasim.hca.device;

import java.util.List;
import org.hcasim.core.Finding;
import org.hcasim.core.Scheduler;
import org.hcasim.hca.device.control.QueueTables;
import org.hcasim.hca.device.memory.Atomics;
import org.hcasim.hca.device.observe.AdapterCounters;
import org.hcasim.hca.device.observe.AdapterView;
import org.hcasim.hca.device.observe.AdapterWork;
import org.hcasim.hca.device.observe.QpView;
import org.hcasim.hca.device.pipeline.Pipeline;
import org.hcasim.hca.device.port.AdapterPort;
import org.hcasim.hca.device.qp.FailureLog;
import org.hcasim.hca.host.bus.Bus;
import org.hcasim.hca.host.bus.BusUse;

/** What an observer sees of one adapter. */
record DeviceStatus(
    Scheduler scheduler,
    AdapterCounters counters,
    AdapterWork notedWork,
    Bus bus,
    Pipeline pipeline,
    Atomics atomics,
    List<AdapterPort> ports,
    QueueTables queues,
    FailureLog failures)
    implements AdapterView {
  @Override
  public AdapterWork work() {
    AdapterWork work = new AdapterWork();
    work.sent = counters.doorbells > 0;
    work.received = counters.recvDoorbells + counters.recvWqeFetches > 0;
    work.updatedKeys = counters.keyUpdates > 0;
    work.add(notedWork);
    return work;
  }

  @Override
  public BusUse busUse() {
    return bus.use();
  }

  @Override
  public int processingUnits() {
    return pipeline.units().size();
  }

  @Override
  public long unitBusyPs(int unit) {
    return pipeline.units().get(unit).busyPs(scheduler.nowPs());
  }

  @Override
  public long unitMissPs(int unit) {
    return pipeline.units().get(unit).missPs(scheduler.nowPs());
  }

  @Override
  public long atomicLockBusyPs() {
    return atomics.busiestLockPs();
  }

  @Override
  public long[] transmitBufferFullPs() {
    return ports.stream().mapToLong(AdapterPort::transmitBufferFullPs).toArray();
  }

  @Override
  public QpView qp(int qpn) {
    return queues.qps().get(qpn).core().monitor();
  }

  @Override
  public List<Finding> findings() {
    return failures.findings();
  }

  @Override
  public List<Integer> overrunCqs() {
    return failures.overrunCqs();
  }
}
