package org.hcasim.lab.verdict;

import java.util.List;
import java.util.Optional;

/**
 * How long one resource was busy, or held a flow up, and which keys would relieve it.
 *
 * @param share that time as a share of the measured time, from 0 to 1
 * @param cause what was measured, as a sentence without its full stop
 * @param remedies alternatives, the surest first
 * @param trigger for a risk that only some remedies bring about
 */
public record Evidence(
    Resource resource,
    Role role,
    Where where,
    double share,
    String cause,
    List<Remedy> remedies,
    Optional<Trigger> trigger) {

  /** What the share means. The ranking looks at this, and never at which resource it is. */
  public enum Role {
    /** Traffic has stopped for good. This is the limit, whatever else was measured. */
    DEADLOCK,
    /** A thread, a part of an adapter, a bus or a link was in use. */
    BUSY,
    /**
     * A part of the receiver or a later link was in use, but the sender did not have to wait for
     * it.
     */
    UNFELT,
    /** Time was lost: to a wait before a retry, to sending packets again, or to a fault. */
    RETRYING,
    /** The send queue had work that a rule of the transport did not let it start. */
    BLOCKED,
    /** A buffer was full. Anything slow behind it fills it too, so it counts only as the limit. */
    BACKED_UP,
    /** Messages of an open loop were still falling due. */
    OFFERING,
    /** The send queue had nothing to send, because the program had posted no more. */
    STARVED,
    /** It holds nothing up now, but would at a higher rate. Its remedy joins those of the limit. */
    AT_RISK,
    /** Any change of pace may fail the run. Its remedy joins every other. */
    FRAGILE,
    /** A stage took this share of the mean latency. It is never the limit of the rate. */
    DELAY,
    /** Nothing was measured. This is the limit if no other evidence is strong enough. */
    FALLBACK
  }

  /**
   * A host, an adapter or a link.
   *
   * @param name such as {@code node[3]} or {@code edge0 -> node[0]}
   * @param path where the scenario has its keys, such as {@code hosts.node} or {@code fabric}
   */
  public record Where(String name, String path) {}

  public Evidence(
      Resource resource,
      Role role,
      Where where,
      double share,
      String cause,
      List<Remedy> remedies) {
    this(resource, role, where, share, cause, remedies, Optional.empty());
  }

  /** This resource as a risk, whose remedy joins those that pull the trigger. */
  public Evidence atRiskFrom(Trigger by) {
    return new Evidence(resource, Role.AT_RISK, where, 0, cause, remedies, Optional.of(by));
  }

  public Evidence as(Role other) {
    return new Evidence(resource, other, where, share, cause, remedies);
  }

  public static Evidence busy(
      Resource resource, Where where, double share, String cause, List<Remedy> remedies) {
    return new Evidence(resource, Role.BUSY, where, share, cause, remedies);
  }
}
