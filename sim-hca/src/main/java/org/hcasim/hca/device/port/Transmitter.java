package org.hcasim.hca.device.port;

import java.util.function.LongConsumer;
import org.hcasim.core.Scheduler;
import org.hcasim.core.Time;
import org.jspecify.annotations.Nullable;

/**
 * Arbitration and buffer for one lane of one port. Sources take turns, a packet each, for as long
 * as the buffer has room; so payload is read ahead of the wire, and a blocked lane stops the DMA.
 *
 * <p>{@code transmit_latency} only delays: the pipeline has room of its own for what the wire
 * carries in that time.
 */
final class Transmitter {

  final AdapterPort port;
  private final Scheduler scheduler;
  private final int bufferBytes;
  private final long latencyPs;
  private final long capacityBytes;

  /** If the pipeline's own room exceeds a packet, payload reads are still limited to the buffer. */
  private final boolean limitsReadAhead;

  private final LongConsumer onPayloadRead = this::payloadRead;
  private long heldBytes;
  private long readingBytes;
  private long lineSincePs;
  private long earlierLinePs;
  private @Nullable PacketSource first;
  private @Nullable PacketSource last;

  Transmitter(Scheduler scheduler, AdapterPort port, int bufferBytes, long latencyPs) {
    this.scheduler = scheduler;
    this.port = port;
    this.bufferBytes = bufferBytes;
    this.latencyPs = latencyPs;
    long pipelineBytes = (long) (latencyPs / Time.psPerByte(port.fabricPort().bitsPerSecond()));
    this.capacityBytes = bufferBytes + pipelineBytes;
    this.limitsReadAhead = pipelineBytes > port.fabricPort().mtuBytes();
  }

  /** Takes a source that has a packet to start now. */
  void offer(PacketSource source) {
    if (source.inLine) {
      return;
    }
    // No source waits in line while there is room, so this one overtakes none.
    while (hasRoom() && first == null) {
      source.sendNext();
      if (!source.prepare()) {
        return;
      }
    }
    joinLine(source);
  }

  /** Takes buffer for a packet that will have left the pipeline at {@code readyPs}. */
  void start(OutgoingPacket packet, long readyPs) {
    int bytes = packet.bufferBytes();
    heldBytes += bytes;
    if (limitsReadAhead) {
      readingBytes += bytes;
      scheduler.schedule(onPayloadRead, bytes, Math.max(scheduler.nowPs(), readyPs - latencyPs));
    }
    packet.transmitter = this;
    scheduler.schedule(packet, readyPs);
  }

  /** Frees a packet's buffer, and gives it to the sources in line. */
  void release(OutgoingPacket packet) {
    heldBytes -= packet.bufferBytes();
    serveLine();
  }

  /** For how long a source has had to wait for room. */
  long fullPs() {
    return earlierLinePs + (first == null ? 0 : scheduler.nowPs() - lineSincePs);
  }

  private void payloadRead(long bytes) {
    readingBytes -= bytes;
    serveLine();
  }

  private boolean hasRoom() {
    return heldBytes < capacityBytes && readingBytes < bufferBytes;
  }

  private void serveLine() {
    while (hasRoom() && first != null) {
      PacketSource source = first;
      first = source.nextInLine;
      source.inLine = false;
      if (first == null) {
        earlierLinePs += scheduler.nowPs() - lineSincePs;
      }
      if (source.prepare()) {
        source.sendNext();
        if (source.prepare()) {
          joinLine(source);
        }
      }
    }
  }

  private void joinLine(PacketSource source) {
    source.inLine = true;
    source.nextInLine = null;
    if (first == null || last == null) {
      first = source;
      lineSincePs = scheduler.nowPs();
    } else {
      last.nextInLine = source;
    }
    last = source;
  }
}
