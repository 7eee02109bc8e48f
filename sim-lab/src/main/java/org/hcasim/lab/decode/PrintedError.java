package org.hcasim.lab.decode;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.hcasim.hca.verbs.Status;
import org.hcasim.lab.inspect.AnnotatedHex;
import org.hcasim.lab.output.Columns;
import org.jspecify.annotations.Nullable;

/** A failed completion that software has printed, with the lines that repeat it. */
final class PrintedError {
  /**
   * Lines with equal values here count as repeats, even if their QPs and peers differ.
   *
   * @param doubtfulCode the vendor code as printed, if the line does not show its base
   */
  record Identity(
      Printer printer,
      @Nullable String family,
      @Nullable Status status,
      @Nullable Long vendorCode,
      @Nullable PrintedNumber doubtfulCode) {}

  private static final int SHOWN_VALUES = 4;

  private final Identity identity;
  private final int line;
  private final Map<String, Object> facts;
  private final List<String> notes;
  private final Map<String, Set<Object>> allValues = new LinkedHashMap<>();
  private int count;

  PrintedError(Identity identity, int line, Map<String, Object> facts, List<String> notes) {
    this.identity = identity;
    this.line = line;
    this.facts = facts;
    this.notes = notes;
    count(facts);
  }

  Identity identity() {
    return identity;
  }

  int line() {
    return line;
  }

  void addRepeat(PrintedError repeat) {
    count(repeat.facts);
  }

  private void count(Map<String, Object> values) {
    count++;
    values.forEach(
        (key, value) -> allValues.computeIfAbsent(key, k -> new LinkedHashSet<>()).add(value));
  }

  /** Whether the line has only a status, and comes from no known program. */
  boolean isBare() {
    return identity.printer() == Printer.OTHER
        && identity.vendorCode() == null
        && identity.doubtfulCode() == null
        && allValues.isEmpty();
  }

  /** Whether everything that this line says agrees with the dumped CQE. */
  boolean describes(Descriptor dumped) {
    Map<String, Object> cqe = dumped.annotation().facts();
    Long vendorCode = identity.vendorCode();
    Object qpn = facts.get("qpn");
    return identity.status() != null
        && identity.status() == dumped.annotation().status()
        && (vendorCode == null || vendorCode.equals(cqe.get("vendor_err")))
        && (qpn == null || qpn.equals(cqe.get("qpn")));
  }

  ObjectNode json() {
    Status status = identity.status();
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("family", identity.family()).put("kind", "printed");
    json.put("status", status == null ? null : status.name());
    json.put("vendor_err", identity.vendorCode()).putNull("qpn");
    facts.forEach((key, value) -> json.set(key, node(value)));
    PrintedNumber doubtful = identity.doubtfulCode();
    if (doubtful != null) {
      json.putObject("vendor_err_readings")
          .put("decimal", doubtful.decimal())
          .put("hex", doubtful.hex());
    }
    json.put("meaning", status == null ? null : StatusMeanings.of(status));
    json.put("printer", identity.printer().title()).put("line", line).put("count", count);
    notes.forEach(json.putArray("notes")::add);
    json.putArray("problems");
    if (count > 1) {
      ObjectNode all = json.putObject("all");
      allValues.forEach(
          (key, values) ->
              all.putArray(key).addAll(values.stream().map(PrintedError::node).toList()));
    }
    return json;
  }

  private static JsonNode node(Object value) {
    return value instanceof Long number
        ? JsonNodeFactory.instance.numberNode(number.longValue())
        : JsonNodeFactory.instance.textNode(value.toString());
  }

  String text() {
    Status status = identity.status();
    Long vendorCode = identity.vendorCode();
    PrintedNumber doubtful = identity.doubtfulCode();
    Columns table = new Columns();
    table.add("", "status", status == null ? "unknown" : status.name());
    table.add(
        "",
        "vendor_err",
        vendorCode != null
            ? Descriptor.shown("vendor_err", vendorCode)
            : doubtful == null ? "not printed" : doubtful.digits() + " or 0x" + doubtful.digits());
    allValues.forEach((key, values) -> table.add("", key, shown(key, values)));
    StringBuilder text = new StringBuilder("Failed completion");
    text.append(identity.family() == null ? "" : " on " + identity.family());
    text.append(", printed by ")
        .append(identity.printer().title())
        .append(", from line ")
        .append(line);
    text.append(count > 1 ? ", " + count + " times\n" : "\n").append(table).append('\n');
    if (status != null) {
      text.append(AnnotatedHex.paragraph(StatusMeanings.of(status), ""));
    }
    notes.forEach(note -> text.append(AnnotatedHex.paragraph(note, "")));
    return text.toString();
  }

  private static String shown(String key, Set<Object> values) {
    String more =
        values.size() > SHOWN_VALUES ? " and " + (values.size() - SHOWN_VALUES) + " more" : "";
    return values.stream()
        .limit(SHOWN_VALUES)
        .map(value -> Descriptor.shown(key, value))
        .collect(Collectors.joining(", ", "", more));
  }
}
