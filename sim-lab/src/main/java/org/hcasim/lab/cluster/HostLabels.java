package org.hcasim.lab.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.hcasim.core.param.Names;

/**
 * Adds what their owner calls hosts and ports to sentences about them. The scenario's own names
 * stay, since those are what keys such as {@code from} and {@code faults} take.
 */
public final class HostLabels {
  private static final String NOT_IN_A_PATH_BEFORE = "(?<![\\w.\"`-])";

  /** A lone host is known by its group's name, which may be a common word: receiver, link or a. */
  private static final String NOT_A_COMMON_WORD =
      "(?!(?<=\\b(?i:the|an?|each|every|its|this|one) )[a-z]++(?![\\w\\[-]|:\\d))"
          + "(?!(?i:an?) (?!adapter \\d)[\\w])";

  private static final String NOT_IN_A_PATH_AFTER = "(?![\\w\\[-]|\\.\\w)";

  /** By the name of a host, of an adapter or of a port. */
  private final Map<String, String> labels = new LinkedHashMap<>();

  private final StringBuilder listing = new StringBuilder();

  /** Its groups are the whole name, the host's part of it, and a bracket that opens after it. */
  private final Pattern mention;

  /** Reads a scenario with its defaults filled in, as a result has it. */
  public HostLabels(JsonNode scenario) {
    scenario.path("hosts").properties().forEach(group -> add(group.getKey(), group.getValue()));
    String groups =
        scenario.path("hosts").properties().stream()
            .filter(group -> group.getValue().has("labels"))
            .map(group -> Pattern.quote(group.getKey()))
            .collect(Collectors.joining("|"));
    mention =
        Pattern.compile(
            NOT_IN_A_PATH_BEFORE
                + NOT_A_COMMON_WORD
                + "(((?:"
                + groups
                + ")(?:\\[\\d++])?+)(?::\\d++| adapter \\d++)?)"
                + NOT_IN_A_PATH_AFTER
                + "( \\()?");
  }

  private void add(String group, JsonNode keys) {
    int portsPerAdapter = keys.path("ports_per_adapter").asInt(1);
    int index = 0;
    for (JsonNode entry : keys.path("labels")) {
      String name = HostSelector.hostName(group, index++, keys.path("count").asInt(1));
      String host = Names.printable(entry.path("host").asText());
      labels.put(name, host);
      listing.append(name).append(": ").append(host);
      int port = 0;
      for (JsonNode each : entry.path("ports")) {
        String own = Names.printable(each.asText());
        labels.put(name + ":" + port, host + " " + own);
        labels.putIfAbsent(name + " adapter " + port / portsPerAdapter, host + " " + own);
        listing.append(port == 0 ? "; " : ", ").append(':').append(port++).append(' ').append(own);
      }
      listing.append('\n');
    }
  }

  /** Turns {@code node[3]:1} into {@code node[3]:1 (gpu07 mlx5_2)}. */
  public String addedTo(String sentence) {
    return labels.isEmpty() ? sentence : mention.matcher(sentence).replaceAll(this::labelled);
  }

  /** A line for each host that has a label. */
  public String listing() {
    return listing.toString();
  }

  private String labelled(MatchResult found) {
    String label = labels.getOrDefault(found.group(1), labels.get(found.group(2)));
    return Matcher.quoteReplacement(
        label == null
            ? found.group()
            : found.group(1) + " (" + label + (found.group(3) == null ? ")" : ", "));
  }
}
