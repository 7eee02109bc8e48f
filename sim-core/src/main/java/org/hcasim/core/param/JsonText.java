package org.hcasim.core.param;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.PrettyPrinter;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.POJONode;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import org.hcasim.core.Format;
import org.jspecify.annotations.Nullable;

/**
 * Writes a JSON tree with Jackson's generator, the same on every machine. Numbers have no trailing
 * zeros, and one that is not finite is written as null. An {@code ObjectMapper} is not used,
 * because creating one adds 50 ms or more to a short run.
 */
public final class JsonText {
  private static final JsonFactory FACTORY = new JsonFactory();
  private static final Separators SEPARATORS =
      Separators.createDefaultInstance()
          .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
          .withObjectEmptySeparator("")
          .withArrayEmptySeparator("");
  private static final DefaultPrettyPrinter INDENTED =
      new DefaultPrettyPrinter(SEPARATORS)
          .withObjectIndenter(new DefaultIndenter("  ", "\n"))
          .withArrayIndenter(new DefaultIndenter("  ", "\n"));

  private JsonText() {}

  /** Indented, with a final newline. */
  public static String pretty(JsonNode json) {
    return write(json, INDENTED.createInstance()) + "\n";
  }

  /** On one line. */
  public static String compact(JsonNode json) {
    return write(json, null);
  }

  /** On one line, with a space after each colon and comma. */
  public static String spaced(JsonNode json) {
    Separators spaces =
        SEPARATORS
            .withObjectEntrySpacing(Separators.Spacing.AFTER)
            .withArrayValueSpacing(Separators.Spacing.AFTER);
    return write(
        json, new DefaultPrettyPrinter(spaces).withObjectIndenter(null).withArrayIndenter(null));
  }

  /** As {@link #compact}, but a string has no quotes. */
  public static String bare(JsonNode json) {
    return json.isTextual() ? json.asText() : compact(json);
  }

  /** A stand-in for {@code json} that {@link #pretty} writes on one line. */
  public static JsonNode oneLine(JsonNode json) {
    return new POJONode(compact(json));
  }

  private static String write(JsonNode json, @Nullable PrettyPrinter layout) {
    StringWriter text = new StringWriter();
    try (JsonParser in = json.traverse();
        JsonGenerator out = FACTORY.createGenerator(text).setPrettyPrinter(layout)) {
      while (in.nextToken() != null) {
        switch (in.currentToken()) {
          case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
              out.writeNumber(
                  Double.isFinite(in.getDoubleValue())
                      ? Format.plain(in.getDecimalValue())
                      : "null");
          case VALUE_EMBEDDED_OBJECT -> out.writeRawValue((String) in.getEmbeddedObject());
          case NOT_AVAILABLE -> out.writeNull();
          default -> out.copyCurrentEvent(in);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }
}
