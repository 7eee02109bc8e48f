package org.hcasim.fabric.report;

import org.hcasim.core.stat.Stat;

/** Packets lost, by cause. */
public record DropCounts(
    @Stat(doc = "Larger than the link's MTU.") long mtu,
    @Stat(doc = "Lost at random, as `fabric.loss` or a link's own `loss` asks.") long loss,
    @Stat(doc = "No room in a buffer.") long buffer,
    @Stat(doc = "The link was down.") long linkDown,
    @Stat(doc = "No route to the destination.") long noRoute) {
  public long total() {
    return mtu + loss + buffer + linkDown + noRoute;
  }
}
