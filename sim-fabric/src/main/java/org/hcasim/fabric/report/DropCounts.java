package org.hcasim.fabric.report;

/** Packets lost, by cause. */
public record DropCounts(long mtu, long loss, long buffer, long linkDown, long noRoute) {
  public long total() {
    return mtu + loss + buffer + linkDown + noRoute;
  }
}
