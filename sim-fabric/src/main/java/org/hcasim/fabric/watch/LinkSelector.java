package org.hcasim.fabric.watch;

import java.util.List;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.topology.Cable;
import org.hcasim.fabric.topology.CableNames;
import org.hcasim.fabric.topology.FabricGraph;

/** Finds the links that a user names to be watched or captured. */
public final class LinkSelector {
  private final List<Link> links;
  private final CableNames names;

  /** The links are two for each of the graph's cables in turn. */
  public LinkSelector(FabricGraph graph, List<Link> links) {
    this.links = links;
    names = new CableNames(graph);
  }

  /**
   * {@code a -> b} is one link. {@code a <-> b}, a switch or hosts mean both links of each cable.
   *
   * @throws BadKeyException at {@code key}, if the name fits no link
   */
  public List<Link> find(String name, String key) {
    String text = name.strip();
    List<Cable> ofSwitch = names.ofSwitch(text);
    try {
      List<Cable> cables = ofSwitch.isEmpty() ? names.find(text) : ofSwitch;
      String sender = names.senderIn(text);
      return cables.stream()
          .flatMap(cable -> Link.ofCable(links, cable).stream())
          .filter(link -> sender == null || link.from().vertex().name().equals(sender))
          .toList();
    } catch (BadKeyException unknown) {
      throw new BadKeyException(key, unknown.problem());
    }
  }
}
