package org.hcasim.hca.family.mthca.device;

import org.hcasim.core.LongRing;
import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.RingCost;
import org.hcasim.hca.device.format.SendQueueReader;
import org.hcasim.hca.device.format.SendWqe;
import org.hcasim.hca.family.mthca.layout.MthcaDoorbell;
import org.hcasim.hca.family.mthca.layout.MthcaWqe;
import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.family.mthca.layout.Service;
import org.hcasim.hca.verbs.Status;

/**
 * A Tavor send queue. The adapter knows neither the ring's size nor its stride. A doorbell gives
 * the first WQE of a chain, and the adapter must fetch each WQE to learn where the next one is.
 */
final class TavorSendReader implements SendQueueReader {
  private final WqeParser parser;
  private final RingMemory buffer;
  private final Service service;
  private final LongRing doorbells = new LongRing();
  private final TavorErrorCqes chains = new TavorErrorCqes();
  private final NextWqe next = new NextWqe();
  private boolean inChain;

  TavorSendReader(WqeParser parser, RingMemory buffer, Service service) {
    this.parser = parser;
    this.buffer = buffer;
    this.service = service;
  }

  void ring(long doorbell) {
    doorbells.add(doorbell);
    chains.announce(1);
  }

  @Override
  public boolean hasUnfetched() {
    return inChain || !doorbells.isEmpty();
  }

  @Override
  public void planFetch(int maxBytes, RingCost cost) {
    if (!inChain) {
      long doorbell = doorbells.removeFirst();
      next.setFromDoorbell(MthcaDoorbell.offset(doorbell), doorbell);
      chains.beginItem();
      inChain = true;
    }
    cost.read(next.bytes());
  }

  @Override
  public void decodeFetched(Sink sink) {
    if (!inChain) {
      return; // An error CQE flushed the chain while this read was in progress.
    }
    SendWqe wqe = sink.append();
    wqe.position = chains.position(next.offset, next.size);
    parser.parseSend(buffer, service, next, wqe);
    next.setFromLink(parser.linkAddressWord(), parser.linkSizeWord());
    inChain = next.size != 0 && (parser.linkSizeWord() & MthcaWqe.LINK_DOORBELL) == 0;
  }

  @Override
  public boolean report(Completion completion) {
    if (completion.status == Status.SUCCESS) {
      return true;
    }
    if (chains.covers(completion)) {
      return false;
    }
    // The driver may reuse the flushed slots as soon as it polls, so they must not be read again.
    chains.cover(completion);
    reset();
    return true;
  }

  @Override
  public void reset() {
    doorbells.clear();
    chains.abandonAll();
    inChain = false;
  }
}
