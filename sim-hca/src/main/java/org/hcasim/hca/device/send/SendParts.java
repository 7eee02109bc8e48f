package org.hcasim.hca.device.send;

import org.hcasim.core.Scheduler;
import org.hcasim.hca.device.key.KeyTable;
import org.hcasim.hca.device.memory.PayloadDma;
import org.hcasim.hca.device.observe.AdapterCounters;
import org.hcasim.hca.device.observe.AdapterWork;
import org.hcasim.hca.device.pipeline.RingReads;
import org.hcasim.hca.device.spec.AdapterSpec;
import org.hcasim.hca.device.spec.AdapterTiming;
import org.hcasim.hca.host.bus.Bus;

/** What the send sides of all QPs of an adapter use. */
public record SendParts(
    Scheduler scheduler,
    AdapterSpec spec,
    AdapterTiming timing,
    Bus bus,
    RingReads ringReads,
    WqeCache wqeCache,
    KeyTable keys,
    PayloadDma dma,
    AdapterCounters counters,
    AdapterWork work) {}
