package org.hcasim.hca.driver;

import org.hcasim.hca.host.cpu.SpinLock;
import org.hcasim.hca.host.cpu.Waiters;
import org.hcasim.hca.verbs.CompletionQueue;
import org.hcasim.hca.verbs.WorkCompletion;
import org.jspecify.annotations.Nullable;

/** The part of a CQ that all drivers share: locking, the CPU time of a poll, and waking threads. */
public abstract class BaseCompletionQueue implements CompletionQueue, ContextObject {
  protected final Platform platform;
  private final int cqn;
  private final SpinLock lock = new SpinLock();
  private final Waiters pollers = new Waiters();
  private final Waiters sleepers = new Waiters();
  private final Runnable wakePollers = pollers::noticeAll;
  private final Users users;
  private @Nullable Runnable eventListener;
  private int untakenEvents;

  protected BaseCompletionQueue(Platform platform, int cqn) {
    this.platform = platform;
    this.cqn = cqn;
    this.users = new Users("CQ", cqn);
  }

  /**
   * Reads CQEs, and tells the adapter how many were consumed. The caller charges the CPU time of
   * the poll.
   */
  protected abstract int readCompletions(WorkCompletion[] completions, int max);

  /** Makes the stores that arm the CQ, and charges their CPU time. */
  protected abstract void ringArm(boolean solicitedOnly);

  /** Checks the size, moves to a new ring, and tells the adapter; see {@link #checkRoom}. */
  protected abstract void replaceRing(int entries);

  /** Frees its rings and doorbell records, once the adapter has forgotten it. */
  protected abstract void freeMemory();

  protected static void checkRoom(int grantedEntries, long unpolled) {
    if (unpolled > grantedEntries) {
      throw Refusals.invalid(
          "a CQ of "
              + grantedEntries
              + " entries cannot take the "
              + unpolled
              + " that have not been polled");
    }
  }

  /** Called when the program has taken a completion event. */
  protected void eventTaken() {}

  /** Makes an adapter's write to this part of the ring wake the threads that poll it. */
  protected final void watchRing(long address, long lengthBytes) {
    platform.memory().watch(address, lengthBytes, wakePollers);
  }

  @Override
  public final Platform platform() {
    return platform;
  }

  /**
   * Wakes the polling threads for completions that the driver generates itself, since those change
   * no memory.
   */
  public final void wakePollers() {
    pollers.noticeAll();
  }

  /** The kernel's interrupt handler for this CQ. The driver passes it to the firmware. */
  public void interrupted() {
    if (users.isDestroyed()) {
      return;
    }
    untakenEvents++;
    if (eventListener == null) {
      sleepers.interruptAll();
    } else {
      eventListener.run();
    }
  }

  @Override
  public final Users users() {
    return users;
  }

  @Override
  public final void onEvent(Runnable listener) {
    eventListener = listener;
  }

  @Override
  public final void resize(int entries) {
    users.checkAlive();
    replaceRing(entries);
  }

  @Override
  public final void destroy() {
    users.destroy();
    untakenEvents = 0;
    platform.firmware().destroyCq(cqn);
    freeMemory();
  }

  @Override
  public final int number() {
    return cqn;
  }

  @Override
  public final int poll(WorkCompletion[] completions, int max) {
    pollers.add(platform.cpu().running());
    platform.cpu().lock(lock);
    int polled = users.isDestroyed() ? 0 : readCompletions(completions, max);
    platform.cpu().chargePoll(polled);
    platform.cpu().unlock(lock);
    return polled;
  }

  /**
   * Charges for a call that reads CQEs and removes none. Like a poll, it makes the thread a poller.
   */
  protected final void chargePeek(long scanPs, boolean foundAny) {
    pollers.add(platform.cpu().running());
    platform.cpu().lock(lock);
    platform.cpu().chargePeek(scanPs, foundAny);
    platform.cpu().unlock(lock);
  }

  @Override
  public final void arm(boolean solicitedOnly) {
    users.checkAlive();
    awaitEvents();
    ringArm(solicitedOnly);
  }

  /** Makes this CQ's events wake the running thread. */
  protected final void awaitEvents() {
    sleepers.add(platform.cpu().running());
  }

  @Override
  public final boolean takeEvent() {
    awaitEvents();
    if (untakenEvents == 0) {
      return false;
    }
    untakenEvents--;
    eventTaken();
    return true;
  }

  @Override
  public void moderate(int count, long periodPs) {
    platform.firmware().moderateCq(cqn, count, periodPs);
  }
}
