package org.hcasim.hca.device.transport;

import org.hcasim.hca.device.format.RdAtomicEncoding;
import org.hcasim.hca.device.send.ActiveWqe;
import org.hcasim.hca.device.wire.Aeth;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.verbs.Status;

/** The go-back-N sender of RC and XRC: after a loss it sends all again from the lost packet on. */
final class GoBackNSender extends ReliableSender {
  /** From a retry until the next progress, responses that show the same gap cause no new retry. */
  private boolean recovering;

  GoBackNSender(Parts parts, RdAtomicEncoding encoding) {
    super(parts, encoding);
  }

  @Override
  public void abandon() {
    super.abandon();
    recovering = false;
  }

  @Override
  public boolean awaits(RdmaPacket response) {
    long psn = unwrap(response.psn);
    return psn >= acknowledgedPsn && hasDeparted(psn);
  }

  @Override
  public long receive(RdmaPacket response) {
    RdmaPacket.Type type = response.type();
    boolean carriesData = type.isResponseWithData();
    long freePs = process(carriesData);
    // Every response acknowledges the PSNs before its own.
    long endPsn = unwrap(response.psn) + (type == RdmaPacket.Type.ACK ? 1 : 0);
    boolean nothingMissing = acknowledge(endPsn, freePs + adapter.timing().receiveLatencyPs());
    ActiveWqe oldest = wqes.oldest();
    if (oldest == null || (type == RdmaPacket.Type.ACK && nothingMissing)) {
      return freePs;
    }
    switch (type) {
      case RNR_NAK -> receiveRnrNak(oldest, response);
      case SEQUENCE_NAK -> {
        adapter.counters().sequenceNaks++;
        retry(oldest, "the responder kept finding packets missing");
      }
      case FATAL_NAK ->
          fail(oldest, Aeth.status(response.aeth), "the responder refused its " + oldest.opcode);
      default -> {
        if (nothingMissing && carriesData) {
          freePs = placeResponse(oldest, response);
        } else if (!nothingMissing && !recovering) {
          retry(oldest, "responses to its " + oldest.opcode + " kept going missing");
        }
      }
    }
    return freePs;
  }

  private long placeResponse(ActiveWqe wqe, RdmaPacket response) {
    int index = (int) (acknowledgedPsn - wqe.firstPsn);
    String fault = faultOf(response, wqe, index);
    if (fault != null) {
      fail(wqe, Status.BAD_RESP_ERR, fault);
      return qp.nowPs();
    }
    boolean inCqe = fitsCqe(wqe);
    long freePs = place(response, wqe, index, inCqe);
    if (++acknowledgedPsn == wqe.endPsn()) {
      completeRead(wqe, placedPs, inCqe ? response : null);
    }
    progressed();
    return freePs;
  }

  @Override
  void progressed() {
    recovering = false;
    wqes.skipAcknowledged(acknowledgedPsn);
    super.progressed();
  }

  private void receiveRnrNak(ActiveWqe oldest, RdmaPacket nak) {
    if (isWaitingAfterRnr()) {
      return;
    }
    if (countRnrNak()) {
      goBack(oldest);
      waitAfterRnr(nak);
    } else {
      fail(oldest, Status.RNR_RETRY_EXC_ERR, rnrFailure());
    }
  }

  @Override
  void resumeAfterRnr(ActiveWqe oldest) {
    fetcher.refetch(oldest, acknowledgedPsn);
  }

  @Override
  void resend(ActiveWqe oldest) {
    goBack(oldest);
    fetcher.refetch(oldest, acknowledgedPsn);
  }

  private void goBack(ActiveWqe oldest) {
    wqes.cancelStartedPackets();
    wqes.goBackTo(oldest, acknowledgedPsn);
    recovering = true;
    forgetOutstanding();
  }
}
