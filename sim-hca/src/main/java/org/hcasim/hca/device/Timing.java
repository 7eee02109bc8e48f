package org.hcasim.hca.device;

import org.hcasim.core.Time;

/** An adapter's stage costs, turned from cycles into picoseconds once. */
record Timing(
    long wqePs,
    long packetPs,
    long ackPs,
    long readPs,
    long receivePs,
    long cqePs,
    long keyUpdatePs,
    long missPs,
    long atomicPs,
    long doorbellLatencyPs,
    long transmitLatencyPs,
    long receiveLatencyPs,
    long cqeLatencyPs,
    long scatterLatencyPs,
    double startupPsPerByte) {

  static Timing of(AdapterSpec spec) {
    double cyclePs = (double) Time.S / spec.clockHz();
    return new Timing(
        Time.round(spec.wqeCycles() * cyclePs),
        Time.round(spec.packetCycles() * cyclePs),
        Time.round(spec.ackCycles() * cyclePs),
        Time.round(spec.readCycles() * cyclePs),
        Time.round(spec.receiveCycles() * cyclePs),
        Time.round(spec.cqeCycles() * cyclePs),
        Time.round(spec.keyUpdateCycles() * cyclePs),
        Time.round(spec.missCycles() * cyclePs),
        Time.round(spec.atomicCycles() * cyclePs),
        Time.round(spec.doorbellLatencyCycles() * cyclePs),
        Time.round(spec.transmitLatencyCycles() * cyclePs),
        Time.round(spec.receiveLatencyCycles() * cyclePs) + spec.pathDelayPs(),
        Time.round(spec.cqeLatencyCycles() * cyclePs),
        Time.round(spec.scatterLatencyCycles() * cyclePs),
        Time.psPerByte((double) spec.startupBitsPerSecond()));
  }
}
