package org.hcasim.lab.importer.subnet;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.util.List;
import org.hcasim.lab.importer.draft.Remarks;
import org.hcasim.lab.importer.draft.ScenarioDraft;
import org.hcasim.lab.importer.read.Subnet.CableEnd;

/**
 * A machine, and its cabled ports in the order in which the scenario numbers them.
 *
 * @param name empty if its adapter does not tell
 */
record SubnetHost(String name, ImmutableList<CableEnd> ports) {
  private static final int MOST_PORTS_OF_A_CARD = 2;

  /** 2 if the ports come in pairs that each share a card, and so a bus; otherwise 1. */
  int portsPerAdapter() {
    boolean inPairs =
        ports.size() % MOST_PORTS_OF_A_CARD == 0
            && Lists.partition(ports, MOST_PORTS_OF_A_CARD).stream()
                .allMatch(SubnetHost::shareACard)
            && ports.stream().map(port -> port.node().systemGuid()).distinct().count()
                    * MOST_PORTS_OF_A_CARD
                >= ports.size();
    return inPairs ? MOST_PORTS_OF_A_CARD : 1;
  }

  /** Its entry of {@code labels}. A host without a name of its own is known by its GUID. */
  ObjectNode label() {
    CableEnd first = ports.get(0);
    String guid = "0x" + first.node().guid();
    String described = UsableSubnet.label(first);
    String unnamed = described.equals(guid) ? guid : described + " " + guid;
    ObjectNode label =
        ScenarioDraft.object().put("host", Remarks.plain(name.isEmpty() ? unnamed : name));
    if (ports.size() > 1) {
      ArrayNode names = label.putArray("ports");
      ports.forEach(port -> names.add(Remarks.plain(portName(port))));
    }
    return label;
  }

  private String portName(CableEnd end) {
    String device = name.isEmpty() ? "" : end.node().description().substring(name.length()).strip();
    return end.port() == 1 && !device.isEmpty() ? device : (device + " port " + end.port()).strip();
  }

  /** The form of -p has no system GUID, but gives the ports of one device one description. */
  private static boolean shareACard(List<CableEnd> pair) {
    CableEnd a = pair.get(0);
    CableEnd b = pair.get(1);
    return a.node().systemGuid().equals(b.node().systemGuid())
        || (a.port() != b.port() && a.node().description().equals(b.node().description()));
  }
}
