package org.hcasim.hca.device.format;

import java.util.function.IntConsumer;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.key.KeyTable;
import org.hcasim.hca.device.key.KeyView;
import org.hcasim.hca.host.bus.MmioPage;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.QpState;

/**
 * The set-up commands of an adapter. They take no simulated time, and may throw RefusedException.
 */
public interface Firmware {
  int NO_CQ = -1;

  Layer layer();

  int mtuBytes(int portIndex);

  MmioPage mapDoorbellPage();

  /** For set-up only: registering rings, and allocating keys. */
  KeyTable keys();

  /** Drops what the adapter has cached of a region that has been freed or changed. */
  default void dropCached(KeyView region) {}

  int newQpNumber();

  int newCqNumber();

  int newSrqNumber();

  /** Stores an address and returns its number, for families whose WQEs name one by number. */
  int createAddress(AddressAttributes attributes);

  /** {@code onInterrupt} runs when the CQ's event reaches the host. */
  void createCq(int cqn, CompletionWriter writer, Runnable onInterrupt);

  /** For the family's commands that change a CQ's ring. */
  CompletionWriter writerOf(int cqn);

  void moderateCq(int cqn, int count, long periodPs);

  /** {@code xrcCqn} is the CQ of an XRC SRQ, or {@link #NO_CQ}. */
  void createSrq(int srqn, ReceiveQueueReader reader, int xrcCqn);

  void armSrq(int srqn, int limit);

  int querySrqLimit(int srqn);

  /** Puts an SRQ in a protection domain and an XRC domain; see {@code Domains}. */
  void setSrqDomains(int srqn, int domain, int xrcDomain);

  void destroySrq(int srqn);

  void destroyCq(int cqn);

  void destroyAddress(int number);

  void createQp(QpContext context);

  void modifyQp(int qpn, QpMove move);

  QpState queryQp(int qpn);

  void destroyQp(int qpn);

  /**
   * A CQE that is crossing the bus when its QP is reset misses the driver's cleaning of the CQ. As
   * each such CQE lands, before any thread can poll it, {@code discard} is given the CQ's number.
   */
  default void onLateCqe(int qpn, IntConsumer discard) {}

  /** For the observer alone: the doorbell for so many more requests arrives at this time. */
  default void observePosted(int qpn, int requests, long doorbellArrivalPs) {}
}
