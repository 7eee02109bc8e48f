package org.hcasim.lab.importer.read;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.hcasim.lab.importer.read.Subnet.CableEnd;
import org.hcasim.lab.importer.read.Subnet.NodeRole;
import org.hcasim.lab.importer.read.Subnet.SubnetCable;
import org.hcasim.lab.importer.read.Subnet.SubnetNode;
import org.jspecify.annotations.Nullable;

/** Reads ibnetdiscover: a block for each node or, with -p, a line for each port. */
final class SubnetReader {
  private static final int AGGREGATION_PART = 0xcf09;
  private static final String GUID = "(\\p{XDigit}{1,16})";
  private static final String ID = "[\"\u201c]([SHR])-" + GUID + "[\"\u201d]";
  private static final String PORT =
      "\\[(\\d{1,3})] *+(?:\\[ext \\d++] *+)?(?:\\(" + GUID + "\\) *+)?";
  private static final Pattern ATTRIBUTE = Pattern.compile("\\b(devid|sysimgguid)=0x" + GUID);
  private static final Pattern NODE =
      Pattern.compile("\\b(?:Switch|Ca|Hca|Rt) ++\\d++ ++" + ID + "(.*)");
  private static final Pattern CABLE = Pattern.compile(PORT + ID + PORT + "(.*)");
  private static final Pattern DESCRIPTION = Pattern.compile("[\"\u201c](.*)[\"\u201d]");

  // A word processor turns these into long dashes and curly quotes.
  private static final String DASH = "[-\u2013\u2014]";
  private static final String QUOTE = "['\u2018\u2019]";

  private static final String LISTED_END = "(SW|CA|RT) ++\\d++ ++(\\d{1,3}) ++0x" + GUID;
  private static final Pattern LISTED =
      Pattern.compile(
          "\\b" + LISTED_END + " ++(\\S++ ++\\S++)(?: ++" + DASH + " ++" + LISTED_END + ")?(.*)");
  private static final Pattern LISTED_NAMES =
      Pattern.compile("\\( *+%1$s(.*?)%1$s ++%2$s ++%1$s(.*)%1$s *+\\)".formatted(QUOTE, DASH));
  private static final Pattern DAMAGED =
      Pattern.compile(
          "^\\[\\d++].*\"[SHR]-|^(?:SW|CA) ++\\d++ ++\\d++ ++0x|^(?:Switch|Ca) ++\\d++ ++\"");

  private static final Pattern LINE_END =
      Pattern.compile(".*(?:\\dx[A-Z]{1,2}DR(?:10)?|' \\)|lmc \\d)|\\w{0,4}R(?:10)?|\\)");

  /** One end of a cable. Both forms give the port's GUID, so that is what identifies it. */
  private record SeenEnd(String nodeGuid, String portGuid, int port) {
    String key() {
      return portGuid + ":" + port;
    }
  }

  private record SeenCable(ToolLine line, SeenEnd a, SeenEnd b, @Nullable CableSpeed speed) {}

  private final Map<String, SubnetNode> nodes = new HashMap<>();
  private final List<SeenCable> cables = new ArrayList<>();
  private final Map<String, SeenCable> cableAt = new HashMap<>();
  private final Set<String> uncabled = new HashSet<>();
  private final List<String> unreadable = new ArrayList<>();
  private final Map<String, String> attributes = new HashMap<>();
  private @Nullable String blockGuid;
  private boolean found;

  /** Returns whether the lines hold any of ibnetdiscover's. */
  boolean read(List<ToolLine> lines) {
    boolean any = false;
    blockGuid = null;
    for (ToolLine line : lines) {
      any |= take(line);
    }
    found |= any;
    return any;
  }

  /** Whether the rest of a line, with a name or a cable's speed, is on the next. */
  static boolean continues(String start, String rest) {
    return (CABLE.matcher(start).find() || DAMAGED.matcher(start).find())
        && !rest.matches(".*\"[SHR]-.*|(?:SW|CA) ++\\d++ ++\\d++ ++0x.* - (?:SW|CA|RT) .*")
        && LINE_END.matcher(rest).matches();
  }

  private boolean take(ToolLine line) {
    // A port's number looks like the tag of an MPI rank, so the line is read with its prefix.
    String text = line.pasted().whole();
    Matcher cable = CABLE.matcher(text);
    if (cable.find()) {
      takeCable(cable, line);
      return true;
    }
    Matcher listed = LISTED.matcher(text);
    if (listed.find()) {
      takeListed(listed, line);
      return true;
    }
    Matcher node = NODE.matcher(text);
    if (node.find()) {
      blockGuid = guid(node.group(2));
      nodes.put(blockGuid, node(node.group(1), blockGuid, description(node.group(3)), attributes));
      attributes.clear();
      return true;
    }
    Matcher attribute = ATTRIBUTE.matcher(text);
    if (attribute.find()) {
      attributes.put(attribute.group(1), guid(attribute.group(2)));
      blockGuid = null;
    } else if (DAMAGED.matcher(text).find()) {
      unreadable.add(line.place() + ": cannot read " + Names.quote(text));
      blockGuid = text.startsWith("[") ? blockGuid : null;
    }
    return false;
  }

  private void takeCable(Matcher cable, ToolLine line) {
    if (blockGuid == null) {
      unreadable.add(line.place() + ": this port has no Switch or Ca line above it");
      return;
    }
    String comment = cable.group(7);
    String far = guid(cable.group(4));
    nodes.computeIfAbsent(far, guid -> node(cable.group(3), guid, description(comment), Map.of()));
    add(
        new SeenCable(
            line,
            end(blockGuid, cable.group(2), cable.group(1)),
            end(far, cable.group(6), cable.group(5)),
            CableSpeed.in(comment.substring(Math.max(comment.lastIndexOf('"'), 0)))));
  }

  private void takeListed(Matcher listed, ToolLine line) {
    SeenEnd near = end(guid(listed.group(3)), null, listed.group(2));
    if (listed.group(5) == null) {
      if (listed.group(8).strip().matches(DASH + ".*")) {
        unreadable.add(line.place() + ": cannot read " + Names.quote(line.text()));
      } else {
        uncabled.add(near.key());
      }
      return;
    }
    SeenEnd far = end(guid(listed.group(7)), null, listed.group(6));
    Matcher names = LISTED_NAMES.matcher(listed.group(8));
    boolean named = names.find();
    nodes.computeIfAbsent(
        near.nodeGuid(),
        guid -> node(listed.group(1), guid, named ? names.group(1) : "", Map.of()));
    nodes.computeIfAbsent(
        far.nodeGuid(), guid -> node(listed.group(5), guid, named ? names.group(2) : "", Map.of()));
    add(new SeenCable(line, near, far, CableSpeed.in(listed.group(4))));
  }

  private void add(SeenCable cable) {
    SeenCable earlier = cableAt.getOrDefault(cable.a().key(), cableAt.get(cable.b().key()));
    if (earlier == null) {
      cables.add(cable);
      cableAt.put(cable.a().key(), cable);
      cableAt.put(cable.b().key(), cable);
    } else if (!ends(earlier).equals(ends(cable))) {
      throw secondCable(cable, earlier);
    }
  }

  private static BadInputException secondCable(SeenCable cable, SeenCable earlier) {
    return cable
        .line()
        .error(
            "a port of this cable has another cable at "
                + earlier.line().place()
                + "; give one scan of the subnet, with all of its Switch and Ca lines");
  }

  private static Set<String> ends(SeenCable cable) {
    return Set.copyOf(List.of(cable.a().key(), cable.b().key()));
  }

  private static SeenEnd end(String nodeGuid, @Nullable String portGuid, String port) {
    return new SeenEnd(
        nodeGuid, portGuid == null ? nodeGuid : guid(portGuid), Integer.parseInt(port));
  }

  /** ibnetdiscover pads a GUID with zeros in some places only. */
  private static String guid(String hex) {
    return Long.toHexString(Long.parseUnsignedLong(hex, 16));
  }

  private static String description(String comment) {
    Matcher quoted = DESCRIPTION.matcher(comment);
    return quoted.find() ? quoted.group(1) : "";
  }

  private static SubnetNode node(
      String type, String guid, String description, Map<String, String> attributes) {
    int part = (int) Long.parseUnsignedLong(attributes.getOrDefault("devid", "0"), 16);
    NodeRole role =
        switch (type.charAt(0)) {
          case 'S' -> NodeRole.SWITCH;
          case 'R' -> NodeRole.ROUTER;
          default ->
              part == AGGREGATION_PART || description.contains("Aggregation Node")
                  ? NodeRole.AGGREGATION
                  : NodeRole.ADAPTER;
        };
    AdapterProduct product = AdapterProduct.withPartId(part);
    String systemGuid = attributes.getOrDefault("sysimgguid", "0");
    return new SubnetNode(
        role,
        guid,
        systemGuid.equals("0") ? guid : systemGuid,
        // A node's own description has at most 64 bytes; a name map may give it a longer one.
        Ascii.truncate(Names.printable(description).strip(), 128, "..."),
        product == null && description.contains("Mellanox")
            ? AdapterProduct.namedIn(description)
            : product);
  }

  @Nullable Subnet subnet() {
    if (!found) {
      return null;
    }
    // Where a Ca line is lost, ports with two GUIDs have the same adapter and number.
    Map<CableEnd, SeenCable> byEnd = new HashMap<>();
    for (SeenCable cable : cables) {
      for (SeenEnd end : List.of(cable.a(), cable.b())) {
        SeenCable earlier = byEnd.put(resolve(end), cable);
        if (earlier != null && !earlier.equals(cable)) {
          throw secondCable(cable, earlier);
        }
      }
    }
    return new Subnet(
        cables.stream()
            .map(cable -> new SubnetCable(resolve(cable.a()), resolve(cable.b()), cable.speed()))
            .toList(),
        uncabled.size());
  }

  private CableEnd resolve(SeenEnd end) {
    return new CableEnd(Objects.requireNonNull(nodes.get(end.nodeGuid())), end.port());
  }

  List<String> unreadable() {
    return unreadable;
  }
}
