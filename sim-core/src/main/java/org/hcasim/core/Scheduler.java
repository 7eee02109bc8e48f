package org.hcasim.core;

import com.google.common.annotations.VisibleForTesting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The event queue of one partition. Events fire by time, then by rank, then in the order scheduled.
 * An event that comes from another node has the rank of the link that brought it, and comes before
 * those that a node schedules for itself. The order at a node therefore does not depend on which
 * other nodes share its partition. Scheduling is O(1) however far ahead, and allocates nothing.
 *
 * <p>It is a timing wheel with six levels of 4,096 slots. An event lies at the level of the highest
 * 12-bit digit in which its time differs from now, so a slot of level 0 holds one exact time. When
 * the clock enters a slot of a higher level, its events move down. Events of equal time always
 * share a slot, which keeps their order without a sequence number.
 */
public final class Scheduler {
  private static final int DIGIT_BITS = 12;
  private static final int SLOTS = 1 << DIGIT_BITS;
  private static final int LEVELS = 6;

  /** With more events pending than this, they no longer stay in the processor's cache. */
  private static final int CROWD = 500;

  private static final int WARM_SLOTS = 64;
  private static final Comparator<Event> BY_RANK = Comparator.comparingInt(event -> event.rank);

  // Level 0 lists run oldest first. Higher ones run newest first, so a push touches no other event.
  private final @Nullable Event[] heads = new Event[LEVELS * SLOTS];
  private final @Nullable Event[] levelZeroTails = new Event[SLOTS];
  private final long[] occupiedSlots = new long[LEVELS * SLOTS / Long.SIZE];
  private final long[] occupiedWords = new long[LEVELS];

  private final Map<Class<?>, Object> perPartition = new HashMap<>();

  /** The slots of level 0 whose events are not in order of rank, a bit each. */
  private final long[] unsortedSlots = new long[SLOTS / Long.SIZE];

  private final List<Event> ties = new ArrayList<>();
  private final int index;
  private final Scheduler[] partitions;
  private final long lookaheadPs;

  private final Event[] warming = new Event[2048];
  private @Nullable Call spareCalls;
  private long warmUntilPs;

  @SuppressWarnings("UnusedVariable") // Keeps the compiler from removing the reads that warm.
  private long warmed;

  private long nowPs;
  private long firedEvents;
  private long limitPs;

  /** By partition: the mailbox to it, or null if this thread runs it. Null outside a window. */
  @Nullable Mailbox @Nullable [] outboxes;

  /** Pending events that keep a run going. Timers adjust it, since a stopped one stays queued. */
  long liveEvents;

  /** A scheduler that runs by itself, with no {@link Engine}. */
  public Scheduler() {
    index = 0;
    partitions = new Scheduler[] {this};
    lookaheadPs = 0;
  }

  Scheduler(int index, Scheduler[] partitions, long lookaheadPs) {
    this.index = index;
    this.partitions = partitions;
    this.lookaheadPs = lookaheadPs;
  }

  /** Its partition's number, by which other partitions address it. */
  public int index() {
    return index;
  }

  public long nowPs() {
    return nowPs;
  }

  /** The one object of this type in this partition, such as a pool that its nodes share. */
  public <T> T perPartition(Class<T> type, Supplier<T> create) {
    return type.cast(perPartition.computeIfAbsent(type, unused -> create.get()));
  }

  public long firedEvents() {
    return firedEvents;
  }

  /** Whether anything is still to happen, stopped timers aside. */
  boolean hasWork() {
    return liveEvents > 0;
  }

  /** Schedules an event of one node for that same node. */
  public void schedule(Event event, long timePs) {
    schedule(event, timePs, Event.LOCAL);
  }

  /**
   * Schedules an event at another node, which may be in this partition or another.
   *
   * @param rank from 0, and used by one sender only among those that send to that node
   */
  public void send(int partition, Event event, long timePs, int rank) {
    if (partition == index) {
      schedule(event, timePs, rank);
      return;
    }
    Mailbox outbox = outboxTo(partition, timePs);
    if (outbox == null) {
      partitions[partition].schedule(event, timePs, rank);
    } else {
      outbox.add(partition, event, timePs, rank);
    }
  }

  /** Tells a node of any partition that a value reaches it at {@code timePs}. */
  public void signal(int partition, Signal signal, long timePs, long value) {
    Mailbox outbox = partition == index ? null : outboxTo(partition, timePs);
    if (outbox == null) {
      signal.expect(timePs, value);
    } else {
      outbox.add(partition, signal, timePs, value);
    }
  }

  private @Nullable Mailbox outboxTo(int partition, long timePs) {
    if (timePs - nowPs < lookaheadPs) {
      throw new IllegalStateException(
          "partition " + partition + " is reached within the lookahead");
    }
    return outboxes == null ? null : outboxes[partition];
  }

  void schedule(Event event, long timePs, int rank) {
    if (timePs < nowPs || event.duePs != Event.IDLE) {
      throw refusal(event, timePs);
    }
    event.duePs = timePs;
    event.rank = rank;
    liveEvents++;
    insert(event, timePs);
  }

  /** Calls {@code action} with {@code argument}, from a pooled event. */
  public void schedule(LongConsumer action, long argument, long timePs) {
    schedule(action, argument, timePs, Event.LOCAL);
  }

  /** The same on behalf of another node, whose {@link Signal} asked for it. */
  public void schedule(LongConsumer action, long argument, long timePs, int rank) {
    Call call = spareCalls;
    if (call == null) {
      call = new Call(action);
    } else {
      spareCalls = call.nextSpare;
      call.action = action;
    }
    call.argument = argument;
    schedule(call, timePs, rank);
  }

  /** Makes the current {@link #runUntil} return no later than this time. */
  void endWindowBy(long timePs) {
    limitPs = Math.min(limitPs, timePs);
  }

  /** No event is due before this; {@link Time#NEVER} if there is no work. */
  @SuppressWarnings("NullAway") // An occupied slot has a head.
  long earliestPs() {
    if (liveEvents == 0) {
      return Time.NEVER;
    }
    int level = lowestOccupiedLevel();
    return heads[firstOccupied(level)].duePs & (-1L << (level * DIGIT_BITS));
  }

  /** Sets the clock forward, when nothing but stopped timers is due before that time. */
  void moveClockTo(long timePs) {
    if (timePs <= nowPs) {
      return;
    }
    liveEvents++;
    runUntil(timePs - 1);
    liveEvents--;
    int level = levelOf(timePs ^ nowPs);
    int slot = slotOf(timePs, level);
    Event newest = heads[slot];
    nowPs = timePs;
    if (level > 0 && newest != null) {
      heads[slot] = null;
      markEmpty(slot);
      reinsertOldestFirst(newest);
    }
  }

  /** Runs until nothing is left to happen. */
  @VisibleForTesting
  public void run() {
    runUntil(Time.NEVER);
  }

  /**
   * Fires every event up to and including {@code untilPs}. The clock ends at the limit if work is
   * left beyond it, and otherwise at the last event fired.
   */
  public void runUntil(long untilPs) {
    limitPs = untilPs;
    while (liveEvents > 0) {
      Event event = takeLoneEvent();
      if (event == null && (event = takeNext()) == null) {
        nowPs = Math.max(nowPs, limitPs);
        break;
      }
      nowPs = event.duePs;
      event.duePs = Event.IDLE;
      liveEvents--;
      firedEvents++;
      event.fire();
    }
  }

  private void insert(Event event, long timePs) {
    long difference = timePs ^ nowPs;
    if (difference < SLOTS) {
      int slot = (int) timePs & (SLOTS - 1);
      Event tail = levelZeroTails[slot];
      event.nextInSlot = null;
      levelZeroTails[slot] = event;
      if (tail != null) {
        tail.nextInSlot = event;
        if (event.rank < tail.rank) {
          markUnsorted(slot);
        }
      } else {
        heads[slot] = event;
        markOccupied(slot);
      }
      return;
    }
    // Most events lie at level 1, and a constant level makes the arithmetic shorter.
    push(
        event,
        difference < SLOTS * SLOTS ? slotOf(timePs, 1) : slotOf(timePs, levelOf(difference)));
  }

  private void push(Event event, int slot) {
    event.nextInSlot = heads[slot];
    heads[slot] = event;
    markOccupied(slot);
  }

  /**
   * What {@link #takeNext} would return, if it is alone in a slot of level 1 and needs no warming;
   * otherwise null. That is nearly every event of a small run.
   */
  @SuppressWarnings("NullAway") // An occupied slot has a head.
  private @Nullable Event takeLoneEvent() {
    if (isLikelyCold() || occupiedWords[0] != 0 || occupiedWords[1] == 0) {
      return null;
    }
    int slot = firstOccupied(1);
    Event event = heads[slot];
    if (event.nextInSlot != null || event.duePs > limitPs) {
      return null;
    }
    heads[slot] = null;
    markEmpty(slot);
    return event;
  }

  @SuppressWarnings("NullAway") // An occupied slot has a head.
  private @Nullable Event takeNext() {
    while (occupiedWords[0] == 0) {
      int level = lowestOccupiedLevel();
      if (level == LEVELS) {
        return null;
      }
      int slot = firstOccupied(level);
      Event newest = heads[slot];
      long slotStartPs = newest.duePs & (-1L << (level * DIGIT_BITS));
      if (slotStartPs > limitPs) {
        return null;
      }
      if (level == 1 && slotStartPs >= warmUntilPs && isLikelyCold()) {
        warmSlotsFrom(slot, slotStartPs);
      }
      heads[slot] = null;
      markEmpty(slot);
      if (newest.nextInSlot == null && newest.duePs <= limitPs) {
        return newest;
      }
      nowPs = slotStartPs;
      if (level == 1) {
        spreadOverLevelZero(newest);
      } else {
        reinsertOldestFirst(newest);
      }
    }
    int slot = firstOccupied(0);
    Event first = heads[slot];
    if (first.duePs > limitPs) {
      return null;
    }
    if (first.nextInSlot != null && (unsortedSlots[slot >>> 6] & (1L << slot)) != 0) {
      first = sortByRank(slot);
    }
    heads[slot] = first.nextInSlot;
    if (first.nextInSlot == null) {
      levelZeroTails[slot] = null;
      markEmpty(slot);
    }
    return first;
  }

  /** Other partitions have used the cache since this one ran, or its own events do not fit. */
  private boolean isLikelyCold() {
    return partitions.length > 1 || liveEvents > CROWD;
  }

  /**
   * Reads the events of the next occupied slots of level 1, as far as the end of the window, and
   * changes nothing. One list costs a cache miss an event, each after the last; walking many
   * abreast lets the processor overlap the misses.
   */
  @SuppressWarnings("NullAway") // An occupied slot has a head.
  private void warmSlotsFrom(int firstSlot, long startPs) {
    int endSlot = (int) Math.min(2 * SLOTS, firstSlot + (limitPs - startPs) / SLOTS + 1);
    int count = 0;
    int slot = firstSlot;
    for (; slot < endSlot && count < WARM_SLOTS; slot++) {
      if ((occupiedSlots[slot >>> 6] & (1L << slot)) != 0) {
        warming[count++] = heads[slot];
      }
    }
    warmUntilPs = startPs + (long) (slot - firstSlot) * SLOTS;
    long read = 0;
    for (int i = 0; i < count && count < warming.length; i++) {
      Event event = warming[i];
      read += event.rank;
      if (event.nextInSlot != null) {
        warming[count++] = event.nextInSlot;
        // An event that shares its slot will pass through level 0.
        int lowSlot = (int) event.duePs & (SLOTS - 1);
        read += heads[lowSlot] == levelZeroTails[lowSlot] ? 0 : 1;
      }
    }
    warmed = read;
  }

  /** Level 0 is empty here, so pushing newest first leaves each of its lists oldest first. */
  private void spreadOverLevelZero(Event newest) {
    Event event = newest;
    while (event != null) {
      Event older = event.nextInSlot;
      int slot = (int) event.duePs & (SLOTS - 1);
      event.nextInSlot = heads[slot];
      if (event.nextInSlot == null) {
        levelZeroTails[slot] = event;
        markOccupied(slot);
      } else if (event.rank > event.nextInSlot.rank) {
        markUnsorted(slot);
      }
      heads[slot] = event;
      event = older;
    }
  }

  private void reinsertOldestFirst(Event newest) {
    Event oldest = null;
    Event event = newest;
    while (event != null) {
      Event older = event.nextInSlot;
      event.nextInSlot = oldest;
      oldest = event;
      event = older;
    }
    while (oldest != null) {
      Event newer = oldest.nextInSlot;
      insert(oldest, oldest.duePs);
      oldest = newer;
    }
  }

  /** Returns the slot's new first event. The sort is stable. */
  private Event sortByRank(int slot) {
    for (Event event = heads[slot]; event != null; event = event.nextInSlot) {
      ties.add(event);
    }
    ties.sort(BY_RANK);
    Event first = ties.remove(ties.size() - 1);
    first.nextInSlot = null;
    levelZeroTails[slot] = first;
    while (!ties.isEmpty()) {
      Event earlier = ties.remove(ties.size() - 1);
      earlier.nextInSlot = first;
      first = earlier;
    }
    unsortedSlots[slot >>> 6] &= ~(1L << slot);
    return first;
  }

  private void markUnsorted(int slot) {
    unsortedSlots[slot >>> 6] |= 1L << slot;
  }

  /** The level of an event whose time differs from now in these bits, of which some are set. */
  private static int levelOf(long difference) {
    return (Long.SIZE - 1 - Long.numberOfLeadingZeros(difference)) / DIGIT_BITS;
  }

  private static int slotOf(long timePs, int level) {
    return level * SLOTS + ((int) (timePs >>> (level * DIGIT_BITS)) & (SLOTS - 1));
  }

  private int lowestOccupiedLevel() {
    int level = 0;
    while (level < LEVELS && occupiedWords[level] == 0) {
      level++;
    }
    return level;
  }

  private int firstOccupied(int level) {
    int word = level * Long.SIZE + Long.numberOfTrailingZeros(occupiedWords[level]);
    return word * Long.SIZE + Long.numberOfTrailingZeros(occupiedSlots[word]);
  }

  private void markOccupied(int slot) {
    occupiedSlots[slot >>> 6] |= 1L << slot;
    occupiedWords[slot >>> DIGIT_BITS] |= 1L << (slot >>> 6);
  }

  private void markEmpty(int slot) {
    if ((occupiedSlots[slot >>> 6] &= ~(1L << slot)) == 0) {
      occupiedWords[slot >>> DIGIT_BITS] &= ~(1L << (slot >>> 6));
    }
  }

  private IllegalStateException refusal(Event event, long timePs) {
    String name = event.getClass().getName();
    return new IllegalStateException(
        event.isPending()
            ? name + " is already pending"
            : name + " is due at " + timePs + " ps, in the past or overflowed; now is " + nowPs);
  }

  private final class Call extends Event {
    private LongConsumer action;
    private long argument;
    private @Nullable Call nextSpare;

    Call(LongConsumer action) {
      this.action = action;
    }

    @Override
    protected void fire() {
      nextSpare = spareCalls;
      spareCalls = this;
      action.accept(argument);
    }
  }
}
