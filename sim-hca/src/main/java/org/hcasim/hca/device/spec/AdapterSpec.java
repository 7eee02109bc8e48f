package org.hcasim.hca.device.spec;

import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;

/**
 * An adapter's clock, stage costs, buffers and caches. A key that ends in {@code _cycles} occupies
 * a processing unit and so limits a rate; one that ends in {@code _latency} only delays.
 */
public record AdapterSpec(
    @Param(
            key = "clock",
            unit = Unit.FREQUENCY,
            byDefault = "1GHz",
            min = "1MHz",
            max = "100GHz",
            doc = "The clock in whose cycles the adapter's stages are counted.")
        long clockHz,
    @Param(
            key = "processing_units",
            byDefault = "8",
            min = "1",
            max = "1024",
            doc = "Engines that work on packets. Each QP is served by one of them.")
        int processingUnits,
    @Param(
            key = "wqe_cycles",
            unit = Unit.CYCLES,
            byDefault = "40",
            min = "0",
            max = "1000000",
            doc = "A processing unit's time to start one send WQE.")
        int wqeCycles,
    @Param(
            key = "packet_cycles",
            unit = Unit.CYCLES,
            byDefault = "12",
            min = "1",
            max = "1000000",
            doc = "A processing unit's time for each request or response packet, sent or received.")
        int packetCycles,
    @Param(
            key = "ack_cycles",
            unit = Unit.CYCLES,
            byDefault = "4",
            min = "0",
            max = "1000000",
            doc = "A processing unit's time to take in one ACK.")
        int ackCycles,
    @Param(
            key = "read_cycles",
            unit = Unit.CYCLES,
            byDefault = "40",
            min = "0",
            max = "1000000",
            doc =
                "A processing unit's extra time for an RDMA read or an atomic, at the requester and again at the responder.")
        int readCycles,
    @Param(
            key = "receive_cycles",
            unit = Unit.CYCLES,
            byDefault = "30",
            min = "0",
            max = "1000000",
            doc = "A processing unit's time to consume one receive WQE.")
        int receiveCycles,
    @Param(
            key = "cqe_cycles",
            unit = Unit.CYCLES,
            byDefault = "8",
            min = "0",
            max = "1000000",
            doc = "A processing unit's time to make one CQE.")
        int cqeCycles,
    @Param(
            key = "key_update_cycles",
            unit = Unit.CYCLES,
            byDefault = "300",
            min = "0",
            max = "1000000",
            doc = "A processing unit's time to bind, register or invalidate a key.")
        int keyUpdateCycles,
    @Param(
            key = "lso_segment_cycles",
            unit = Unit.CYCLES,
            byDefault = "8",
            min = "0",
            max = "1000000",
            doc =
                "A processing unit's extra time to copy the header into each packet of a large send (LSO). The default is an estimate.")
        int lsoSegmentCycles,
    @Param(
            key = "dif_block_cycles",
            unit = Unit.CYCLES,
            byDefault = "4",
            min = "0",
            max = "1000000",
            doc =
                "A processing unit's time to check or to make one block's T10-DIF protection information. The default is an estimate.")
        int difBlockCycles,
    @Param(
            key = "miss_cycles",
            unit = Unit.CYCLES,
            byDefault = "100",
            min = "0",
            max = "1000000",
            doc =
                "How long each cache miss occupies a processing unit. The request also waits for a DMA read.")
        int missCycles,
    @Param(
            key = "atomic_cycles",
            unit = Unit.CYCLES,
            byDefault = "60",
            min = "0",
            max = "1000000",
            doc =
                "How long an atomic holds the lock on its address, in addition to one bus round trip.")
        int atomicCycles,
    @Param(
            key = "atomic_locks",
            byDefault = "4096",
            min = "1",
            max = "65536",
            powerOfTwo = true,
            doc = "Locks over which the addresses of atomics are spread.")
        int atomicLocks,
    @Param(
            key = "doorbell_latency",
            unit = Unit.CYCLES,
            byDefault = "20",
            min = "0",
            max = "10000000",
            doc = "Cycles from a doorbell's arrival until the adapter acts on it.")
        int doorbellLatencyCycles,
    @Param(
            key = "transmit_latency",
            unit = Unit.CYCLES,
            byDefault = "70",
            min = "0",
            max = "10000000",
            doc = "Cycles that a packet spends in the transmit pipeline and the port.")
        int transmitLatencyCycles,
    @Param(
            key = "receive_latency",
            unit = Unit.CYCLES,
            byDefault = "70",
            min = "0",
            max = "10000000",
            doc = "Cycles that a packet spends in the port and the receive pipeline.")
        int receiveLatencyCycles,
    @Param(
            key = "cqe_latency",
            unit = Unit.CYCLES,
            byDefault = "20",
            min = "0",
            max = "10000000",
            doc = "Cycles from the end of a request until its CQE is ready for the bus.")
        int cqeLatencyCycles,
    @Param(
            key = "scatter_latency",
            unit = Unit.CYCLES,
            byDefault = "0",
            min = "0",
            max = "10000000",
            doc =
                "Cycles to check and translate the address that an arriving payload is written to. A payload that is delivered inside its CQE does not take them.")
        int scatterLatencyCycles,
    @Param(
            key = "path_delay",
            unit = Unit.TIME,
            byDefault = "0ns",
            min = "0ns",
            max = "20us",
            doc =
                "An extra delay for each arriving packet, for causes that are not modelled, such as error correction, a hypervisor or unknown switch hops. `calibrate` fits it.")
        long pathDelayPs,
    @Param(
            key = "startup_round_trips",
            byDefault = "4",
            min = "0",
            max = "1000",
            doc =
                "A QP that had nothing outstanding sends or reads its first `startup_bytes` below line rate. This is the time that it loses, in multiples of `pcie.latency`. Its cause is not known.")
        double startupRoundTrips,
    @Param(
            key = "startup_bytes",
            unit = Unit.SIZE,
            byDefault = "0",
            min = "0",
            max = "1GiB",
            doc =
                "The payload that a QP that had nothing outstanding sends or reads before it reaches line rate. With 0 it starts at line rate.")
        int startupBytes,
    @Param(
            key = "fetch_batch",
            unit = Unit.SIZE,
            byDefault = "1KiB",
            min = "64",
            max = "64KiB",
            doc = "The most bytes of send WQEs that the adapter fetches in one read.")
        int fetchBatchBytes,
    @Param(
            key = "send_prefetch",
            byDefault = "16",
            min = "1",
            max = "65536",
            doc =
                "The adapter fetches more of a QP's send WQEs while fewer than this many are fetched and not started.")
        int sendPrefetch,
    @Param(
            key = "receive_prefetch",
            byDefault = "16",
            min = "0",
            max = "65536",
            doc = "Receive WQEs that the adapter reads ahead for each queue.")
        int receivePrefetch,
    @Param(
            key = "transmit_buffer",
            unit = Unit.SIZE,
            byDefault = "64KiB",
            min = "4KiB",
            max = "64MiB",
            doc = "Payload that may be read ahead of the wire, for each port and lane.")
        int transmitBufferBytes,
    @Param(
            key = "receive_buffer",
            unit = Unit.SIZE,
            byDefault = "256KiB",
            min = "16KiB",
            max = "1GiB",
            doc = "The buffer in which arriving packets wait for the bus, for each port and lane.")
        int receiveBufferBytes,
    @Param(
            key = "ack_every",
            byDefault = "8",
            min = "1",
            max = "65536",
            doc =
                "An ACK is requested on every so many packets of a message, and always on its last. Above 1, ACKs that wait for the wire are merged.")
        int ackEvery,
    @Param(
            key = "out_of_order",
            byDefault = "none",
            doc =
                "What the real adapter does with RC packets that come early: drops them (`none`), places them but still goes back after a loss (`placement`), or also resends selectively (`selective`). It changes no timing: a run that needs more gets a finding.")
        OutOfOrder outOfOrder,
    @Param(
            key = "context_cache",
            byDefault = "2048",
            min = "1",
            max = "16777216",
            doc = "QP contexts that the adapter holds on chip.")
        int contextCacheEntries,
    @Param(
            key = "context_size",
            unit = Unit.SIZE,
            byDefault = "384",
            min = "16",
            max = "4KiB",
            doc = "The bytes that the adapter reads when a QP's context is not in its cache.")
        int contextBytes,
    @Param(
            key = "contexts_in_host",
            byDefault = "true",
            doc =
                "Whether a context, key or translation miss crosses the bus; if not, it reads memory on the card.")
        boolean contextsInHost,
    @Param(
            key = "wqe_cache",
            byDefault = "1024",
            min = "1",
            max = "16777216",
            doc =
                "Outstanding send WQEs that the adapter holds on chip. One that was evicted is read again when its response arrives.")
        int wqeCacheEntries,
    @Param(
            key = "key_cache",
            byDefault = "4096",
            min = "4",
            max = "16777216",
            doc = "Memory keys that the adapter holds on chip.")
        int keyCacheEntries,
    @Param(
            key = "translation_cache",
            byDefault = "65536",
            min = "32",
            max = "134217728",
            doc = "Page translations that the adapter holds on chip, in lines of eight.")
        int translationCacheEntries,
    @Param(
            key = "max_qp",
            byDefault = "262144",
            min = "1",
            max = "8388608",
            doc = "The most QPs that can be created.")
        int maxQp,
    @Param(
            key = "max_qp_init_rd_atom",
            byDefault = "16",
            min = "1",
            max = "255",
            doc = "The most reads and atomics that a QP may have outstanding as requester.")
        int maxRdAtomic,
    @Param(
            key = "max_qp_rd_atom",
            byDefault = "16",
            min = "1",
            max = "255",
            doc = "The most reads and atomics that a QP may have outstanding as responder.")
        int maxDestRdAtomic) {
  /** How much of selective retransmission the real adapter has. */
  public enum OutOfOrder {
    NONE,
    PLACEMENT,
    SELECTIVE
  }
}
