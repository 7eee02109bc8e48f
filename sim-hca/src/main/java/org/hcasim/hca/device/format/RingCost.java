package org.hcasim.hca.device.format;

/** Where a reader or writer declares the bus reads that its work takes. The device times them. */
public interface RingCost {
  /** Bytes of the ring. All those declared in one call to a reader travel as one read. */
  void read(int bytes);

  /** A read that must return before the next can be issued: a doorbell record, or a link. */
  void dependentRead(int bytes);

  /** A walk of this many dependent 8-byte table entries, to find a ring's next page. */
  void pageWalk(int levels);
}
