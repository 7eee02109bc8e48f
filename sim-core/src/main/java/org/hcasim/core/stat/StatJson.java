package org.hcasim.core.stat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.EnumNamingStrategies;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.jspecify.annotations.Nullable;

/**
 * Converts between JSON and the objects whose fields {@link Stat} declares. Jackson's {@code
 * ObjectMapper} reads them. It does not write them, because starting it would slow every short run.
 */
public final class StatJson {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  /** In a class of its own, so that only a command that reads a stored result builds the mapper. */
  private static final class Reader {
    static final ObjectMapper MAPPER =
        JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enumNamingStrategy(EnumNamingStrategies.SNAKE_CASE)

            // A later release may have added fields without changing the format.
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .addModule(
                new SimpleModule()
                    .addDeserializer(double.class, new NullAsNan(Double.NaN))
                    .addDeserializer(Double.class, new NullAsNan(null)))
            .build();
  }

  private StatJson() {}

  public static ObjectNode write(Object fields) {
    ObjectNode json = NODES.objectNode();
    putMembers(json, "", fields);
    return json;
  }

  /** The fields of an object that has only numbers, by name. */
  public static Map<String, Double> numbers(Object counters) {
    Map<String, Double> numbers = new LinkedHashMap<>();
    write(counters).forEachEntry((name, value) -> numbers.put(name, value.doubleValue()));
    return numbers;
  }

  /** Reads stored JSON that has passed {@link StatField#checkStored}. */
  public static <T> T read(Class<T> type, Input stored) {
    try {
      return Reader.MAPPER.treeToValue(stored.toJson(), type);
    } catch (JsonMappingException e) {
      String path =
          e.getPath().stream()
              .map(step -> step.getFieldName() == null ? "" + step.getIndex() : step.getFieldName())
              .collect(Collectors.joining("."));
      throw stored.error(
          Names.printable(path) + " holds a name or value that this hcasim does not write");
    } catch (JsonProcessingException e) {
      throw stored.error(e.getOriginalMessage());
    }
  }

  private static JsonNode tree(Object value) {
    if (value instanceof Double number && !Double.isFinite(number)) {
      return NODES.nullNode();
    } else if (value instanceof List<?> list) {
      return NODES.arrayNode().addAll(list.stream().map(StatJson::tree).toList());
    } else if (value instanceof Map<?, ?> map) {
      ObjectNode object = NODES.objectNode();
      map.forEach((key, item) -> object.set(tree(key).asText(), tree(item)));
      return object;
    }
    boolean plain = value instanceof Number || value instanceof String || value instanceof Enum;
    return plain || value instanceof JsonNode ? Params.toJson(value) : write(value);
  }

  private static void putMembers(ObjectNode json, String prefix, Object owner) {
    for (StatMember member : StatMember.allOf(owner.getClass())) {
      Object value = member.valueIn(owner);
      if (value != null && member.unwrapped() != null) {
        putMembers(json, prefix + member.unwrapped().prefix(), value);
      } else if (value != null) {
        json.set(prefix + member.name(), tree(value));
      }
    }
  }

  private static final class NullAsNan extends JsonDeserializer<Double> {
    private final @Nullable Double ifAbsent;

    NullAsNan(@Nullable Double ifAbsent) {
      this.ifAbsent = ifAbsent;
    }

    @Override
    public Double deserialize(JsonParser in, DeserializationContext unused) throws IOException {
      return in.getDoubleValue();
    }

    @Override
    public Double getNullValue(DeserializationContext unused) {
      return Double.NaN;
    }

    @Override
    public @Nullable Double getAbsentValue(DeserializationContext unused) {
      return ifAbsent;
    }
  }
}
