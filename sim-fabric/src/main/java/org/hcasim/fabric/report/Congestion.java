package org.hcasim.fabric.report;

/**
 * The link at the root of what holds a flow back in the fabric. It is a limit only if it was busy
 * or blocked for most of the flow's time.
 *
 * @param ownLink whether it is the cable of the flow's own source
 * @param onPath false for a victim, which is paused because of a link that it does not use
 * @param shared whether other sources' traffic competes for it
 */
public record Congestion(
    LinkLoad root, Cause cause, boolean ownLink, boolean onPath, boolean shared) {
  /** Why the root link carries no more. */
  public enum Cause {
    /** Nothing held it back: if it is a limit, it is full. */
    BANDWIDTH,
    /** Its credits do not cover its round trip; {@code fabric.buffer} is the key. */
    CREDITS,
    /** The adapter at its end took packets more slowly than they came. */
    RECEIVER
  }
}
