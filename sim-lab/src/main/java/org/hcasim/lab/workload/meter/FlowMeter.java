package org.hcasim.lab.workload.meter;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.hcasim.core.LongRing;
import org.hcasim.hca.device.observe.Milestone;
import org.hcasim.hca.device.observe.RequestObserver;
import org.hcasim.hca.verbs.Status;
import org.hcasim.lab.result.workload.FlowsResult.State;

/**
 * Measures one sending QP: the times at which each message in flight reached each point of its way
 * (its "moments"), and the totals of those that have ended. Messages are numbered from 0. One is
 * opened when it is posted and closed when its completion is polled, in the same order.
 *
 * <p>During the run it belongs to the source host. The target host may use {@link #atTarget}, and
 * read the flow's name and ends.
 */
public final class FlowMeter implements RequestObserver {

  // A message has a slot of 16 longs in the ring: when it was due, the start and end of its post,
  // the milestones, the payload's size and a tag.
  static final int MOMENTS = 13;
  private static final int POST_START = 1;
  private static final int POST_END = 2;
  private static final int MILESTONES = 3;
  private static final int BYTES = 13;
  private static final int TAG = 14;
  private static final int SLOT_SHIFT = 4;
  private static final int DOORBELL = at(Milestone.DOORBELL);
  private static final int FETCH_ISSUED = at(Milestone.FETCH_ISSUED);
  private static final int FETCHED = at(Milestone.FETCHED);
  private static final int TRANSMITTED = at(Milestone.TRANSMITTED);
  private static final int DELIVERED = at(Milestone.DELIVERED);
  private static final int RESPONDED = at(Milestone.RESPONDED);
  static final int ACKNOWLEDGED = at(Milestone.ACKNOWLEDGED);
  private static final int CQE_WRITTEN = at(Milestone.CQE_WRITTEN);

  /** Its place among the workload's flows. */
  final int number;

  private final Meter meter;
  private final MeterPart part;
  private final FlowEnd source;
  private final InFlight ofFlow = new InFlight();
  private final InFlight ofHost;
  private final PayloadMeter atSource;
  private PayloadMeter atTarget;

  /** Takes the payload that the source's QP accepts. */
  private PayloadMeter accepted;

  /** For an rpc: the part of each message's payload that comes back. */
  private long replyBytes;

  private FlowEnd target;
  private int serviceLevel;
  private boolean control;
  private final LongRing ring = new LongRing(1 << SLOT_SHIFT);

  /** The slots of messages that are still in flight although a later one has closed. */
  private Map<Long, long[]> passedOver = Map.of();

  /** The latest message whose RESPONDED has been told. */
  private long latestResponded = -1;

  final Tally tally;
  long firstDuePs;
  long lastEventPs;
  private State state = State.UNFINISHED;
  double latencySumPs;
  long maxLatencyPs;

  FlowMeter(Meter meter, int number, FlowEnd source, InFlight ofHost) {
    this.meter = meter;
    this.part = meter.partOf(source);
    this.number = number;
    this.tally = new Tally(part.measuredFromPs);
    this.ofHost = ofHost;
    this.source = source;
    this.target = source;
    this.atSource = part.newPayloadMeter(meter.flowHistories.newSeries(number));
    this.atTarget = atSource;
    this.accepted = atSource;
  }

  /** Call this before the run, unless the run has one partition. */
  public void connect(FlowEnd peer, int level) {
    target = peer;
    serviceLevel = level;
    atTarget = meter.partOf(peer).newPayloadMeter(meter.flowHistories.newSeries(number));
  }

  /**
   * For a Java workload, whose run has one partition: what this QP accepts is the peer's payload.
   */
  public void connect(FlowMeter peer, int level) {
    target = peer.source;
    serviceLevel = level;
    accepted = peer.atSource;
  }

  /**
   * Before the run, and after {@link #connect}: this much of each message's payload comes back from
   * the target.
   *
   * @param reliable whether payload is seen where it arrives, and not where it is sent
   */
  public void expectReplies(long bytesEach, boolean reliable) {
    replyBytes = bytesEach;
    (reliable ? atSource : atTarget).markAsReplies();
  }

  /** Before the run: a QP that only steers other QPs is no flow to compare with them. */
  public void setControl(boolean isControl) {
    control = isControl;
  }

  public boolean isControl() {
    return control;
  }

  /** Takes the flow's payload that is seen to move at the target's host. */
  public PayloadMeter atTarget() {
    return atTarget;
  }

  public FlowEnd source() {
    return source;
  }

  /** The source itself until {@link #connect}. */
  public FlowEnd target() {
    return target;
  }

  public long opened() {
    return ring.tail() >> SLOT_SHIFT;
  }

  public long closed() {
    return ring.head() >> SLOT_SHIFT;
  }

  public int inFlight() {
    return (ring.size() >> SLOT_SHIFT) + passedOver.size();
  }

  /** When its first message fell due. */
  public long firstDuePs() {
    return firstDuePs;
  }

  /** When a message was last posted or closed. */
  public long lastEventPs() {
    return lastEventPs;
  }

  /** Such as {@code QP 256 of client (to server)}. */
  public String name() {
    String peer = target.equals(source) ? "" : " (to " + target.hostName() + ")";
    return "QP " + source.qpn() + " of " + source.hostName() + peer;
  }

  /** Begins the next message. The tag is the caller's. */
  public void open(long duePs, long postStartPs, long payloadBytes, long tag) {
    if (opened() == 0) {
      firstDuePs = duePs;
    }
    int slot = ring.indexOf(ring.extend(1 << SLOT_SHIFT));
    long[] slots = ring.array();
    slots[slot] = duePs;
    slots[slot + POST_START] = postStartPs;
    Arrays.fill(slots, slot + POST_END, slot + MOMENTS, 0);
    slots[slot + BYTES] = payloadBytes;
    slots[slot + TAG] = tag;
  }

  /** The post that began at message {@code first} has ended, and {@code count} went in. */
  public void posted(long first, int count, long endPs) {
    ring.removeFrom((first + count) << SLOT_SHIFT);
    for (long message = first; message < first + count; message++) {
      ring.array()[slot(message) + POST_END] = endPs;
    }
    lastEventPs = endPs;
    changeInFlight(count);
  }

  public long tag(long message) {
    return ring.array()[slot(message) + TAG];
  }

  /** A copy of the times that a message in flight has reached, for a {@link CriticalPath}. */
  public long[] momentsPs(long message) {
    return Arrays.copyOfRange(ring.array(), slot(message), slot(message) + MOMENTS);
  }

  public boolean hasCqe(long message) {
    return ring.array()[slot(message) + CQE_WRITTEN] != 0;
  }

  /**
   * A milestone that is reached twice keeps its first time. For the last packet's transmission and
   * delivery, the last try before the responder acted counts. Milestones of a closed message are
   * ignored.
   */
  @Override
  public void reached(long message, Milestone milestone, long timePs) {
    if (ring.holds(message << SLOT_SHIFT)) {
      long[] slots = ring.array();
      int slot = slot(message);
      int moment = at(milestone);
      boolean counts =
          (moment >= TRANSMITTED && moment <= RESPONDED)
              ? awaitsAnswer(slots, slot)
              : slots[slot + moment] == 0;
      if (counts) {
        slots[slot + moment] = timePs;
      }
      if (counts && moment == RESPONDED) {
        responded(message);
      }
    } else if (!passedOver.isEmpty() && passedOver.get(message) != null) {
      passedOver.get(message)[at(milestone)] = timePs;
    }
  }

  // These two do what the defaults do, but find the message's slot only once.

  @Override
  public void decoded(long message, long doorbellPs, long fetchIssuedPs, long fetchedPs) {
    if (!ring.holds(message << SLOT_SHIFT)) {
      RequestObserver.super.decoded(message, doorbellPs, fetchIssuedPs, fetchedPs);
      return;
    }
    long[] slots = ring.array();
    int slot = slot(message);
    slots[slot + DOORBELL] = doorbellPs;
    slots[slot + FETCH_ISSUED] = fetchIssuedPs;
    slots[slot + FETCHED] = fetchedPs;
  }

  @Override
  public void answered(long message, long transmittedPs, long deliveredPs, long respondedPs) {
    long[] slots = ring.array();
    int slot = slot(message);
    if (!ring.holds(message << SLOT_SHIFT)) {
      RequestObserver.super.answered(message, transmittedPs, deliveredPs, respondedPs);
    } else if (awaitsAnswer(slots, slot)) {
      slots[slot + TRANSMITTED] = transmittedPs;
      slots[slot + DELIVERED] = deliveredPs;
      slots[slot + RESPONDED] = respondedPs;
      responded(message);
    }
  }

  private static boolean awaitsAnswer(long[] slots, int slot) {
    return slots[slot + RESPONDED] == 0 && slots[slot + ACKNOWLEDGED] == 0;
  }

  private void responded(long message) {
    if (message > latestResponded + 1) {
      estimateLostTrips(message);
    }
    latestResponded = Math.max(latestResponded, message);
  }

  /**
   * If a message's ACK was lost and this later message's answer took its place, its own times never
   * came back. It is given the time that the later one spent in the network and in the responder.
   */
  private void estimateLostTrips(long answered) {
    long[] slots = ring.array();
    int known = slot(answered);
    for (long message = Math.max(closed(), latestResponded + 1); message < answered; message++) {
      int slot = slot(message);
      if (slots[slot + TRANSMITTED] != 0
          && slots[slot + DELIVERED] == 0
          && slots[slot + ACKNOWLEDGED] == 0) {
        // A retry may have left since, but the try that was accepted left before the later message.
        long earlierPs = Math.max(0, slots[known + TRANSMITTED] - slots[slot + TRANSMITTED]);
        slots[slot + TRANSMITTED] = slots[known + TRANSMITTED] - earlierPs;
        slots[slot + DELIVERED] = slots[known + DELIVERED] - earlierPs;
        slots[slot + RESPONDED] = slots[known + RESPONDED] - earlierPs;
      }
    }
  }

  @Override
  public void payloadMoved(long request, int bytes, long fromPs, long toPs) {
    atSource.moved(bytes, fromPs, toPs);
  }

  @Override
  public void payloadAccepted(int bytes, long fromPs, long toPs) {
    accepted.moved(bytes, fromPs, toPs);
  }

  /** Closes messages up to {@code last}, which has this status; those before it succeeded. */
  public void close(long last, Status status, long endPs) {
    long[] slots = ring.array();
    long cqePs = slots[slot(last) + CQE_WRITTEN];
    lastEventPs = endPs;
    changeInFlight(-Math.max(0, last + 1 - closed()));
    for (long message = closed(); message <= last; message++) {
      if (message < last || status == Status.SUCCESS) {
        slots[slot(message) + CQE_WRITTEN] = cqePs;
        succeeded(slots, slot(message), endPs);
      } else {
        part.close(endPs);
        meter.failures.addErrorCompletion(this, status, endPs);
        state = State.FAILED;
      }
      ring.removeBefore((message + 1) << SLOT_SHIFT);
    }
  }

  /** A moment that came before the previous one, or never, gets the previous one's time. */
  private void succeeded(long[] slots, int slot, long polledPs) {
    long[] momentsPs = part.momentsPs;
    long reachedPs = 0;
    for (int moment = 0; moment < MOMENTS; moment++) {
      reachedPs = Math.min(polledPs, Math.max(reachedPs, slots[slot + moment]));
      momentsPs[moment] = reachedPs;
    }
    momentsPs[MOMENTS] = polledPs;
    part.succeeded(this, polledPs);
    tally.succeeded(
        slots[slot + BYTES], replyBytes, momentsPs[POST_START], momentsPs[ACKNOWLEDGED], polledPs);
    if (polledPs >= part.measuredFromPs) {
      long latencyPs = polledPs - momentsPs[0];
      latencySumPs += (double) latencyPs;
      maxLatencyPs = Math.max(maxLatencyPs, latencyPs);
    }
  }

  /** Lets this message close next. Those before it that are in flight stay in flight. */
  public void passOverTo(long message) {
    passedOver = passedOver.isEmpty() ? new HashMap<>() : passedOver;
    for (long each = closed(); each < message; each++) {
      passedOver.put(each, Arrays.copyOfRange(ring.array(), slot(each), slot(each) + TAG));
      ring.removeBefore((each + 1) << SLOT_SHIFT);
    }
  }

  /** A message that was passed over has succeeded after all. */
  public void closePassedOver(long message, long endPs) {
    long[] slot = Objects.requireNonNull(passedOver.remove(message));
    lastEventPs = endPs;
    changeInFlight(-1);
    succeeded(slot, 0, endPs);
  }

  /** Forgets the messages in flight, which a reset of the QP leaves without completions. */
  public void discardInFlight() {
    changeInFlight(closed() - opened());
    ring.removeBefore(ring.tail());
  }

  /**
   * Sets the flow's state at the end of the run. A flow that had an error completion stays failed.
   */
  public void conclude(boolean finished, boolean failed) {
    if (failed) {
      state = State.FAILED;
    } else if (finished && state != State.FAILED) {
      state = State.FINISHED;
    }
  }

  State state() {
    return state;
  }

  void addTo(Tally total) {
    total.include(tally);
    addPayloadTo(total, /* repliesApart= */ replyBytes > 0);
  }

  /** Replies may be kept apart only if the tally was told of each message's share of them. */
  void addPayloadTo(Tally total, boolean repliesApart) {
    add(total, atSource, repliesApart);
    if (atTarget != atSource) {
      add(total, atTarget, repliesApart);
    }
  }

  private static void add(Tally total, PayloadMeter payload, boolean repliesApart) {
    if (repliesApart && payload.seesReplies) {
      total.includeReplies(payload);
    } else {
      total.include(payload);
    }
  }

  /** The time that its measured messages took, if it lasted until {@code untilPs}. */
  long durationPs(long untilPs) {
    Tally total = new Tally(part.measuredFromPs);
    addTo(total);
    return total.durationPs(firstDuePs, untilPs, ofFlow.most());
  }

  private void changeInFlight(long change) {
    ofFlow.change(change);
    ofHost.change(change);
  }

  public int serviceLevel() {
    return serviceLevel;
  }

  @SuppressWarnings("EnumOrdinal")
  static int at(Milestone milestone) {
    return MILESTONES + milestone.ordinal();
  }

  private int slot(long message) {
    return ring.indexOf(message << SLOT_SHIFT);
  }
}
