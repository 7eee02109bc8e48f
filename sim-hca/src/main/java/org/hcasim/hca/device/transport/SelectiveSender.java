package org.hcasim.hca.device.transport;

import java.util.Objects;
import org.hcasim.core.Time;
import org.hcasim.core.Timer;
import org.hcasim.hca.device.format.RdAtomicEncoding;
import org.hcasim.hca.device.port.OutgoingPacket;
import org.hcasim.hca.device.send.ActiveWqe;
import org.hcasim.hca.device.transport.LossDetector.Arrival;
import org.hcasim.hca.device.wire.Aeth;
import org.hcasim.hca.device.wire.Psn;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.device.wire.Sack;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.Status;
import org.jspecify.annotations.Nullable;

/**
 * The sender of RC and XRC that sends again only what was lost, and asks again only for the lost
 * part of a read. It places responses in any order, and completes WQEs in theirs.
 */
final class SelectiveSender extends ReliableSender {
  /** After this many probes in one silence, only the ACK timeout is left. */
  private static final int MOST_PROBES = 4;

  /** An error that is reported once the WQEs before its own have completed. */
  private record Failure(long psn, Status status, String cause) {}

  private final LossDetector requests;
  private final LossDetector responses;
  private final RoundTripClock roundTrip = new RoundTripClock();

  /** Runs while packets are overtaken or being repaired, and no answer comes. */
  private final Timer silence;

  private int probes;
  private int copiesInPipeline;

  /** The responder has carried out all requests before it. */
  private long executedPsn;

  private long nextNewPsn;

  /** A request to send again even if the responder is known to hold it. */
  private long insistedPsn = PsnSet.NONE;

  private @Nullable Failure failure;

  SelectiveSender(Parts parts, RdAtomicEncoding encoding) {
    super(parts, encoding);
    requests = new LossDetector(qp::nowPs);
    responses = new LossDetector(qp::nowPs);
    silence = parts.timers().newTimer(this::probe);
  }

  @Override
  public void abandon() {
    super.abandon();
    requests.clear();
    responses.clear();
    roundTrip.clear();
    silence.stop();
    copiesInPipeline = 0;
    executedPsn = acknowledgedPsn;
    nextNewPsn = acknowledgedPsn;
    insistedPsn = PsnSet.NONE;
    failure = null;
  }

  @Override
  public OutgoingPacket newRequest(ActiveWqe wqe, int index, boolean last) {
    long psn = wqe.firstPsn + index;
    requests.expect(psn, psn + 1);
    nextNewPsn = last ? wqe.endPsn() : psn + 1;
    if (wqe.opcode.isReadOrAtomic()) {
      responses.expect(psn, wqe.endPsn());
    }
    return withOwnAddress(super.newRequest(wqe, index, last), wqe, index);
  }

  @Override
  public boolean hasLostPacket() {
    return firstLostPsn() != PsnSet.NONE;
  }

  @Override
  public boolean isRepairing() {
    return requests.isRepairing();
  }

  @Override
  public Copy takeLostPacket() {
    long psn = firstLostPsn();
    ActiveWqe wqe = Objects.requireNonNull(wqes.holding(psn));
    int index = (int) (psn - wqe.firstPsn);
    boolean readOrAtomic = wqe.opcode.isReadOrAtomic();
    boolean last = readOrAtomic || index == wqe.psnCount - 1;
    OutgoingPacket packet =
        withOwnAddress(
            request(wqe, index, readOrAtomic || index == 0, last, last && wqe.solicited),
            wqe,
            index);
    nameSrq(wqe, packet);
    packet.ackRequested = true;
    packet.rare().resent = true;
    if (psn < executedPsn) {
      askForLostResponses(packet, wqe, psn);
    } else {
      requests.resending(psn, nextNewPsn);
      roundTrip.resending(psn);
    }
    insistedPsn = insistedPsn == psn ? PsnSet.NONE : insistedPsn;
    copiesInPipeline++;
    silence.stop();
    fetcher.refetch(wqe, psn);
    return new Copy(wqe, index, packet);
  }

  @Override
  public boolean departing(OutgoingPacket request, long lastBitPs) {
    if (request.epoch == wqes.epoch()) {
      if (request.rare().resent) {
        copiesInPipeline--;
        awaitAnswer();
      } else if (request.ackRequested) {
        roundTrip.departing(unwrap(request.psn), lastBitPs);
      }
    }
    return super.departing(request, lastBitPs);
  }

  /** An ACK that acknowledges nothing new still says which later packets have come. */
  @Override
  public boolean awaits(RdmaPacket response) {
    long psn = unwrap(response.psn);
    long leastPsn = acknowledgedPsn - (response.type() == RdmaPacket.Type.ACK ? 1 : 0);
    return psn >= leastPsn && hasDeparted(psn) && hasDeparted(acknowledgedPsn);
  }

  @Override
  public long receive(RdmaPacket response) {
    RdmaPacket.Type type = response.type();
    boolean carriesData = type.isResponseWithData();
    long freePs = process(carriesData);
    long psn = unwrap(response.psn);
    long donePs = freePs + adapter.timing().receiveLatencyPs();
    if (carriesData) {
      freePs = Math.max(freePs, receiveData(response, psn, donePs));
    } else if (type == RdmaPacket.Type.ACK) {
      receiveAck(response.rare().sack, psn + 1);
    } else {
      receiveNak(response, psn);
    }
    completeInOrder(donePs);
    roundTrip.answered(requests, qp.nowPs());
    requests.setLeastRoundTripPs(roundTrip.leastPs());
    responses.setLeastRoundTripPs(roundTrip.leastPs());
    if (type == RdmaPacket.Type.ACK) {
      requests.findLost(windowPs());
    }
    responses.findLost(windowPs());
    probes = 0;
    awaitAnswer();
    return freePs;
  }

  /** One request is enough: its answer shows which others are missing. */
  @Override
  void resend(ActiveWqe oldest) {
    probes = MOST_PROBES;
    responses.loseAllBefore(executedPsn);
    insistedPsn = hasDeparted(executedPsn) ? executedPsn : PsnSet.NONE;
  }

  @Override
  void resumeAfterRnr(ActiveWqe oldest) {
    resend(oldest);
  }

  private long firstLostPsn() {
    return Math.min(insistedPsn, Math.min(requests.firstLost(), responses.firstLost()));
  }

  /** Every packet of a write names its own address, so that it can be placed without the first. */
  private OutgoingPacket withOwnAddress(OutgoingPacket packet, ActiveWqe wqe, int index) {
    if (index > 0 && wqe.opcode.isWrite()) {
      long offset = (long) index << qp.mtuShift();
      packet.addReth(wqe.remoteAddress + offset, wqe.rkey, (int) (wqe.lengthBytes - offset));
    }
    return packet;
  }

  /** Cuts a read request down to the run of lost responses that begins at its PSN. */
  private void askForLostResponses(RdmaPacket request, ActiveWqe wqe, long psn) {
    request.rare().asksAgain = true;
    long endPsn = psn;
    do {
      responses.resending(endPsn++, nextNewPsn);
    } while (endPsn < wqe.endPsn() && responses.firstLost() == endPsn);
    if (wqe.opcode == Opcode.RDMA_READ) {
      request.dmaLength = (int) Math.min(request.remoteBytes(), (endPsn - psn) << qp.mtuShift());
    }
  }

  private void receiveAck(@Nullable Sack sack, long endPsn) {
    long knownPsn = endPsn;
    Arrival arrival = sack != null && sack.answersCopy() ? Arrival.UNTIMED : Arrival.EITHER;
    if (sack != null) {
      long highestPsn = endPsn + Psn.distance(sack.endPsn(), endPsn);
      long copyPassedPsn = sack.answersCopy() ? requests.copyArrived(unwrap(sack.copyPsn())) : 0;
      boolean whole = highestPsn <= endPsn + sack.bitmapPsns();
      knownPsn = whole ? Math.max(highestPsn, copyPassedPsn) : endPsn + sack.bitmapPsns();
      for (long psn = requests.nextMissing(endPsn);
          psn < Math.min(highestPsn, knownPsn);
          psn = requests.nextMissing(psn + 1)) {
        if (sack.hasArrived((int) (psn - endPsn))) {
          requests.arrived(psn, arrival);
        }
      }
    }
    executed(endPsn, arrival);
    requests.passed(knownPsn);
    // The responder sends an ACK after the responses to all earlier reads.
    responses.passed(endPsn);
  }

  private void receiveNak(RdmaPacket nak, long psn) {
    if (psn < executedPsn && nak.type() != RdmaPacket.Type.FATAL_NAK) {
      return;
    }
    executed(psn, Arrival.UNTIMED);
    responses.passed(psn);
    switch (nak.type()) {
      case RNR_NAK -> {
        if (isWaitingAfterRnr() || failure != null) {
          return;
        }
        if (countRnrNak()) {
          waitAfterRnr(nak);
        } else {
          failAt(psn, Status.RNR_RETRY_EXC_ERR, rnrFailure());
        }
      }
      case SEQUENCE_NAK -> {
        // The responder uses go-back-N, and has dropped all that followed.
        adapter.counters().sequenceNaks++;
        requests.loseAllBefore(nextNewPsn);
      }
      default ->
          failAt(
              psn,
              Aeth.status(nak.aeth),
              "the responder refused its " + Objects.requireNonNull(wqes.holding(psn)).opcode);
    }
  }

  private long receiveData(RdmaPacket response, long psn, long donePs) {
    ActiveWqe wqe = Objects.requireNonNull(wqes.holding(psn));
    int index = (int) (psn - wqe.firstPsn);
    String fault = faultOf(response, wqe, index);
    executed(wqe.opcode.isReadOrAtomic() ? wqe.endPsn() : wqe.firstPsn, Arrival.UNTIMED);
    if (fault != null) {
      failAt(psn, Status.BAD_RESP_ERR, fault);
      return 0;
    }
    if (!responses.isMissing(psn)) {
      return 0;
    }
    acknowledge(wqe.firstPsn, donePs);
    // A result that must wait for earlier WQEs goes to memory, since its CQE cannot be written yet.
    boolean inCqe = fitsCqe(wqe) && wqes.oldest() == wqe;
    long freePs = place(response, wqe, index, inCqe);
    if (response.rare().resent) {
      responses.copyArrived(psn);
      responses.arrived(psn, Arrival.UNTIMED);
    } else {
      responses.arrived(psn, Arrival.ORIGINAL);
      responses.passed(psn + 1);
    }
    if (inCqe) {
      acknowledgedPsn = wqe.endPsn();
      completeRead(wqe, placedPs, response);
    }
    progressed();
    return freePs;
  }

  private void executed(long endPsn, Arrival arrival) {
    for (long psn = requests.nextMissing(executedPsn);
        psn < endPsn;
        psn = requests.nextMissing(psn + 1)) {
      requests.arrived(psn, arrival);
    }
    executedPsn = Math.max(executedPsn, endPsn);
    insistedPsn = insistedPsn < executedPsn ? PsnSet.NONE : insistedPsn;
  }

  private void completeInOrder(long answeredPs) {
    long donePs = Math.max(answeredPs, placedPs);
    while (!acknowledge(executedPsn, donePs)) {
      ActiveWqe read = Objects.requireNonNull(wqes.oldest());
      if (responses.nextMissing(read.firstPsn) < read.endPsn()) {
        break;
      }
      acknowledgedPsn = read.endPsn();
      completeRead(read, donePs, null);
      progressed();
    }
    ActiveWqe oldest = wqes.oldest();
    if (failure != null && oldest != null && failure.psn < oldest.endPsn()) {
      fail(oldest, failure.status, failure.cause);
    }
  }

  private void failAt(long psn, Status status, String cause) {
    if (failure == null || psn < failure.psn) {
      failure = new Failure(psn, status, cause);
    }
  }

  /** A gap at the end of a burst has no later packets to show that it is lost. */
  private void awaitAnswer() {
    boolean hasGaps = requests.hasGaps() || responses.hasGaps();
    if (!hasGaps || copiesInPipeline > 0 || probes == MOST_PROBES || isWaitingAfterRnr()) {
      silence.stop();
      return;
    }
    long waitPs = windowPs();
    // A read request that was late is confirmed only by its response, which may have to queue.
    boolean needsRoundTrip =
        requests.isRepairing()
            || responses.isRepairing()
            || (requests.hasGaps() && readsDonePs() == Time.NEVER);
    silence.startAt(
        qp.nowPs() + ((waitPs + (needsRoundTrip ? 2 * roundTrip.latestPs() : 0)) << probes));
  }

  /** Late read requests are seldom timed, so each direction also learns from the other. */
  private long windowPs() {
    return Math.max(requests.windowPs(), responses.windowPs());
  }

  private void probe() {
    probes++;
    requests.loseOldest();
    responses.findLost(windowPs());
    responses.loseOldest();
  }
}
