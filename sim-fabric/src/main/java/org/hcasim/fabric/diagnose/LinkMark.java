package org.hcasim.fabric.diagnose;

import java.util.List;
import org.hcasim.core.Time;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.report.LinkLoad;

/** Every link's busy and blocked time at one moment, to be subtracted from a later reading. */
public final class LinkMark {
  /** The mark at time 0. */
  public static final LinkMark START = new LinkMark(List.of(), 0);

  private final List<Link> links;
  private final long[] busyPs;
  private final long[] blockedPs;

  public LinkMark(List<Link> links, long nowPs) {
    this.links = links;
    this.busyPs = links.stream().mapToLong(link -> link.busyPs(nowPs)).toArray();
    this.blockedPs = links.stream().mapToLong(link -> link.blockedPs(nowPs)).toArray();
  }

  /** The part of a link's time spent sending that came after the mark. */
  public long busyPsSince(LinkLoad now) {
    return since(now.link(), now.busyNs(), busyPs);
  }

  /** The same for a link itself, which needs no search by name. */
  public long busyPsSince(Link link, long nowPs) {
    long markedPs = links.isEmpty() ? 0 : busyPs[link.number()];
    return link.busyPs(nowPs) - markedPs;
  }

  /** Likewise, of its time spent paused or without credits. */
  public long blockedPsSince(LinkLoad now) {
    return since(now.link(), now.blockedNs(), blockedPs);
  }

  private long since(String link, double totalNs, long[] markedPs) {
    long totalPs = Math.round(totalNs * Time.NS);
    for (int i = 0; i < markedPs.length; i++) {
      if (markedPs[i] > 0 && links.get(i).name().equals(link)) {
        return totalPs - markedPs[i];
      }
    }
    return totalPs;
  }
}
