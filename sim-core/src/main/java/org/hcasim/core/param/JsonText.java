package org.hcasim.core.param;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Map;

/**
 * Writes a JSON tree, the same on every machine. {@code JsonNode.toString} would build an {@code
 * ObjectMapper}, which takes longer than a short run.
 */
public final class JsonText {
  private static final JsonFactory FACTORY = new JsonFactory();

  private JsonText() {}

  /** Indented, with a final newline. */
  public static String pretty(JsonNode json) {
    return write(json, true) + "\n";
  }

  /** On one line. */
  public static String compact(JsonNode json) {
    return write(json, false);
  }

  /** As {@link #compact}, but a string has no quotes. */
  public static String bare(JsonNode json) {
    return json.isTextual() ? json.asText() : compact(json);
  }

  private static String write(JsonNode json, boolean indented) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      if (indented) {
        Separators separators =
            Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator("")
                .withArrayEmptySeparator("");
        DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
        out.setPrettyPrinter(
            new DefaultPrettyPrinter(separators)
                .withObjectIndenter(indenter)
                .withArrayIndenter(indenter));
      }
      write(json, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(JsonNode json, JsonGenerator out) throws IOException {
    if (json.isObject()) {
      out.writeStartObject();
      for (Map.Entry<String, JsonNode> member : json.properties()) {
        out.writeFieldName(member.getKey());
        write(member.getValue(), out);
      }
      out.writeEndObject();
    } else if (json.isArray()) {
      out.writeStartArray();
      for (JsonNode item : json) {
        write(item, out);
      }
      out.writeEndArray();
    } else if (json.isNumber() && Double.isFinite(json.doubleValue())) {
      out.writeNumber(Unit.NONE.format(json.decimalValue()));
    } else if (json.isBoolean()) {
      out.writeBoolean(json.booleanValue());
    } else if (json.isTextual()) {
      out.writeString(json.textValue());
    } else {
      out.writeNull();
    }
  }
}
