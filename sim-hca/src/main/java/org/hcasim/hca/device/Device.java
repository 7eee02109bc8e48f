package org.hcasim.hca.device;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.rng.UniformRandomProvider;
import org.hcasim.core.Engine;
import org.hcasim.core.Scheduler;
import org.hcasim.fabric.node.Port;
import org.hcasim.hca.device.completion.DeviceCq;
import org.hcasim.hca.device.control.DeviceQp;
import org.hcasim.hca.device.control.QpParts;
import org.hcasim.hca.device.control.QueueTables;
import org.hcasim.hca.device.doorbell.DoorbellPage;
import org.hcasim.hca.device.doorbell.DoorbellRouter;
import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.DoorbellDecoder;
import org.hcasim.hca.device.format.DoorbellTarget;
import org.hcasim.hca.device.format.Firmware;
import org.hcasim.hca.device.format.RdAtomicEncoding;
import org.hcasim.hca.device.key.KeyLayout;
import org.hcasim.hca.device.key.KeyTable;
import org.hcasim.hca.device.key.SignatureError;
import org.hcasim.hca.device.memory.Atomics;
import org.hcasim.hca.device.memory.MemoryCaches;
import org.hcasim.hca.device.memory.PayloadDma;
import org.hcasim.hca.device.observe.AdapterCounters;
import org.hcasim.hca.device.observe.AdapterView;
import org.hcasim.hca.device.observe.AdapterWork;
import org.hcasim.hca.device.pipeline.Pass;
import org.hcasim.hca.device.pipeline.Pipeline;
import org.hcasim.hca.device.pipeline.RingReads;
import org.hcasim.hca.device.port.AdapterPort;
import org.hcasim.hca.device.port.PacketPool;
import org.hcasim.hca.device.qp.FailureLog;
import org.hcasim.hca.device.receive.DoorbellRecordWatch;
import org.hcasim.hca.device.receive.ReceiveParts;
import org.hcasim.hca.device.send.SendParts;
import org.hcasim.hca.device.send.WqeCache;
import org.hcasim.hca.device.spec.AdapterSpec;
import org.hcasim.hca.device.spec.AdapterTiming;
import org.hcasim.hca.device.transport.Transports;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.host.bus.Bus;
import org.hcasim.hca.host.cpu.Processor;
import org.hcasim.hca.verbs.AsyncEvent;

/**
 * One adapter. It builds what its QPs share, and hands each stage its part.
 *
 * <p>A work request passes the packages {@code doorbell}, {@code send} and {@code port}; at the
 * peer {@code port}, {@code receive} and {@code memory}; and back here {@code port}, {@code send}
 * and {@code completion}. At both ends, {@code transport} applies the rules of the QP's type.
 */
public final class Device {
  /** Where an adapter is plugged in. */
  public record Slot(
      String name,
      Scheduler scheduler,
      HostMemory memory,
      Processor cpu,
      Bus bus,
      List<Port> ports) {}

  private final QueueTables queues = new QueueTables();
  private final Function<Consumer<AsyncEvent>, Firmware> newFirmware;
  private final QpParts qpParts;
  private final DeviceStatus status;

  public Device(
      AdapterSpec spec,
      Slot slot,
      KeyLayout keyLayout,
      RdAtomicEncoding encoding,
      Function<DoorbellTarget, DoorbellDecoder> newDecoder,
      UniformRandomProvider random) {
    Scheduler scheduler = slot.scheduler();
    HostMemory memory = slot.memory();
    Bus bus = slot.bus();
    DevicePools pools = DevicePools.of(scheduler);
    AdapterTiming timing = pools.timingOf(spec);
    AdapterCounters counters = new AdapterCounters();
    AdapterWork work = new AdapterWork();
    FailureLog failures = new FailureLog(scheduler, slot.name());

    Pipeline pipeline =
        new Pipeline(
            spec, new Pass(scheduler, bus, timing.missPs()), counters.contextCache, random);
    RingReads ringReads = new RingReads(scheduler, bus, counters);
    KeyTable keys = new KeyTable(memory, keyLayout, this::signatureFailed);
    MemoryCaches caches = new MemoryCaches(spec, counters, random);
    PayloadDma dma = new PayloadDma(scheduler, memory, caches, pools.dmaWrites, bus, timing);
    Atomics atomics =
        new Atomics(scheduler, memory, bus, caches, spec.atomicLocks(), timing.atomicPs());
    WqeCache wqeCache = new WqeCache(spec.wqeCacheEntries(), pools.wqes, counters.wqeCache);

    DoorbellRouter router = new DoorbellRouter(queues, counters, newDecoder);
    DoorbellPage.Parts doorbell =
        new DoorbellPage.Parts(
            scheduler, slot.cpu(), bus, timing.doorbellLatencyPs(), pools.mmioWrites, router);
    SendParts send =
        new SendParts(scheduler, spec, timing, bus, ringReads, wqeCache, keys, dma, counters, work);
    AdapterPort.Parts port =
        new AdapterPort.Parts(
            scheduler,
            spec,
            timing,
            bus,
            PacketPool.of(scheduler),
            pools.releases,
            counters,
            queues.qps());
    ReceiveParts receive =
        new ReceiveParts(
            scheduler,
            spec,
            timing,
            ringReads,
            keys,
            dma,
            atomics,
            queues.srqs()::find,
            pools.receives,
            pools.arrivals,
            counters,
            work);
    DeviceCq.Parts completion =
        new DeviceCq.Parts(
            scheduler, timing, memory, bus, ringReads, pools.dmaWrites, counters, failures);
    qpParts =
        new QpParts(
            pipeline,
            slot.ports().stream().map(each -> new AdapterPort(port, each)).toList(),
            send,
            receive,
            new Transports(encoding, pools.responses),
            new Completion(),
            new DoorbellRecordWatch(slot.cpu()),
            queues,
            failures);
    newFirmware =
        events -> new DeviceFirmware(qpParts, doorbell, completion, caches, queues, events);
    status =
        new DeviceStatus(
            scheduler, counters, work, bus, pipeline, atomics, qpParts.ports(), queues, failures);
  }

  /**
   * Whether a packet, or a write to host memory, is still under way in any adapter of the run. It
   * reads every partition, so they must all be stopped.
   */
  public static boolean isMovingData(Engine engine) {
    long inUse = 0;
    for (int i = 0; i < engine.partitionCount(); i++) {
      Scheduler partition = engine.partition(i);
      inUse += PacketPool.of(partition).inUse() + DevicePools.of(partition).dmaWrites.inUse();
    }
    return inUse > 0;
  }

  /** The set-up commands for one process, which gets its queues' asynchronous events. */
  public Firmware open(Consumer<AsyncEvent> events) {
    return newFirmware.apply(events);
  }

  public AdapterView view() {
    return status;
  }

  private void signatureFailed(int qpn, SignatureError error) {
    DeviceQp qp = queues.qps().find(qpn);
    if (qp != null) {
      qp.signatureFailed(error);
    }
  }
}
