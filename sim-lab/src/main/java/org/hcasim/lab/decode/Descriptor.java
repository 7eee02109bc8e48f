package org.hcasim.lab.decode;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.hcasim.core.param.Names;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.verbs.Status;
import org.hcasim.lab.inspect.AnnotatedHex;
import org.hcasim.lab.output.Columns;

/** One decoded CQE or WQE, from the dump that starts on {@code line}. */
public record Descriptor(String family, Kind kind, int line, Annotation annotation) {
  /** What a dump can be. */
  public enum Kind {
    CQE("CQE"),
    SEND("send WQE"),
    RECV("receive WQE"),
    SRQ("SRQ WQE");

    private final String title;

    Kind(String title) {
      this.title = title;
    }
  }

  /** The JSON of every CQE has these keys. They are null if the CQE does not hold the value. */
  private static final List<String> CQE_KEYS = List.of("status", "vendor_err", "qpn");

  private static final List<String> SHOWN_IN_HEX = List.of("vendor_err", "qpn", "wqe_offset");

  /** A fact's value as text. */
  static String shown(String key, Object value) {
    return value instanceof Long number && SHOWN_IN_HEX.contains(key)
        ? number + " (" + Annotation.hex(number) + ")"
        : value.toString();
  }

  ObjectNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("family", family).put("kind", Names.of(kind));
    if (kind == Kind.CQE) {
      CQE_KEYS.forEach(json::putNull);
    }
    annotation
        .facts()
        .forEach(
            (key, value) -> {
              if (value instanceof Long number) {
                json.put(key, number);
              } else {
                json.put(key, value.toString());
              }
            });
    Status status = annotation.status();
    if (status != null) {
      json.put("meaning", StatusMeanings.of(status));
    }
    json.put("line", line);
    annotation.notes().forEach(json.putArray("notes")::add);
    annotation.problems().forEach(json.putArray("problems")::add);
    json.put("hex", annotation.bytesAsHex(0, annotation.lengthBytes()));
    ArrayNode fields = json.putArray("fields");
    for (Annotation.Field field : annotation.fields()) {
      fields
          .addObject()
          .put("offset", field.offset())
          .put("length", field.lengthBytes())
          .put("segment", field.segment())
          .put("name", field.name())
          .put("value", field.value());
    }
    return json;
  }

  /** {@code count} is how often the input has these bytes. */
  String text(int count) {
    StringBuilder text = new StringBuilder();
    text.append(family).append(' ').append(kind.title).append(" of ");
    text.append(annotation.lengthBytes()).append(" bytes, from line ").append(line);
    text.append(count > 1 ? ", " + count + " times\n" : "\n");
    Columns facts = new Columns();
    annotation.facts().forEach((key, value) -> facts.add("", key, shown(key, value)));
    text.append(facts);
    Status status = annotation.status();
    if (status != null && status != Status.SUCCESS) {
      text.append('\n').append(AnnotatedHex.paragraph(StatusMeanings.of(status), ""));
    }
    return text.append(AnnotatedHex.remarks(annotation, ""))
        .append('\n')
        .append(AnnotatedHex.fields(annotation))
        .toString();
  }
}
