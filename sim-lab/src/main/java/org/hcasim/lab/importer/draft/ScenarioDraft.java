package org.hcasim.lab.importer.draft;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.hcasim.core.Format;
import org.hcasim.core.param.JsonText;

/** A scenario that is being put together, and its text: JSON for people to edit, with comments. */
public final class ScenarioDraft {
  private static final int COMMENT_COLUMNS = 110;

  public final Remarks remarks = new Remarks();
  public final ObjectNode hosts = object();
  public final ObjectNode fabric = object();
  public final ObjectNode workloads = object();
  private final List<String> links = new ArrayList<>();

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  /** Adds an entry to {@code fabric.links}. */
  public void link(ObjectNode link, String comment) {
    links.add("      " + JsonText.spaced(link) + ", // " + Remarks.plain(comment) + "\n");
  }

  public String text() {
    return "// Written by hcasim import.\n"
        + section("Read", remarks.read)
        + section("Looks wrong", remarks.warnings())
        + section("Assumed", remarks.assumed)
        + "{\n  \"format\": 1,\n  \"hosts\": {\n"
        + members(hosts)
        + "\n  },\n  \"workloads\": {\n"
        + members(workloads)
        + "\n  },\n  \"fabric\": "
        + fabricText()
        + "\n}\n";
  }

  private String fabricText() {
    if (links.isEmpty()) {
      return JsonText.spaced(fabric);
    }
    String last = links.get(links.size() - 1).replaceFirst("}, //", "} //");
    return "{\n"
        + members(fabric)
        + ",\n    \"links\": [\n"
        + String.join("", links.subList(0, links.size() - 1))
        + last
        + "    ]\n  }";
  }

  private static String section(String title, List<String> sentences) {
    if (sentences.isEmpty()) {
      return "";
    }
    return sentences.stream()
        .flatMap(sentence -> Format.wrap("- ", sentence, COMMENT_COLUMNS).lines())
        .map(line -> "//   " + line + "\n")
        .collect(Collectors.joining("", "//\n// " + title + ":\n", ""));
  }

  private static String members(ObjectNode object) {
    return object.properties().stream()
        .map(member -> "    \"" + member.getKey() + "\": " + value(member.getValue()))
        .collect(Collectors.joining(",\n"));
  }

  /** On one line, but for a group's labels, which come last and have a line each. */
  private static String value(JsonNode value) {
    if (!value.has("labels")) {
      return JsonText.spaced(value);
    }
    String others = JsonText.spaced(((ObjectNode) value).deepCopy().without("labels"));
    return Streams.stream(value.path("labels"))
        .map(label -> "      " + JsonText.spaced(label))
        .collect(
            Collectors.joining(
                ",\n", others.substring(0, others.length() - 1) + ", \"labels\": [\n", "\n    ]}"));
  }
}
